// Keeps `crosscheck listen` running, and opens a source for each problem that it receives.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Binary } from "./binary";
import type { KnownSolutions } from "./knownSolutions";
import { ask, showError, showNews, showWarning } from "./notices";
import type { Arrival, Event } from "./protocol";

/** The folder that this window receives into. It is remembered, so that receiving goes on after a restart. */
const FOLDER = "companion.folder";

export class Companion implements vscode.Disposable {
  private readonly status = vscode.window.createStatusBarItem("crosscheck.companion", vscode.StatusBarAlignment.Left);
  private listening: vscode.CancellationTokenSource | undefined;
  private ended: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly binary: Binary,
    private readonly memory: vscode.Memento,
    private readonly solutions: KnownSolutions,
  ) {
    this.status.name = "crosscheck";
    this.status.command = "crosscheck.stopReceiving";
    const folder = memory.get<string>(FOLDER);
    if (folder !== undefined) {
      void this.listen(folder);
    }
  }

  async start(): Promise<void> {
    const open = vscode.workspace.workspaceFolders ?? [];
    const folder =
      open.length === 0
        ? await askForFolder(undefined)
        : (open.length === 1 ? open[0] : await vscode.window.showWorkspaceFolderPick())?.uri.fsPath;
    if (folder !== undefined) {
      void this.listen(folder);
    }
  }

  async stop(): Promise<void> {
    this.listening?.cancel();
    this.status.hide();
    await this.memory.update(FOLDER, undefined);
  }

  private async listen(folder: string): Promise<void> {
    this.listening?.cancel();
    const { token } = (this.listening = new vscode.CancellationTokenSource());
    // The last one must give up its port first.
    await this.ended;
    const settings = vscode.workspace.getConfiguration("crosscheck.companion");
    const port = settings.get<number | null>("port", null);
    const words = ["listen", `--blank=${settings.get("extension", "cpp")}`, ...(port ? [`--port=${port}`] : [])];
    const onEvent = (event: Event) => token.isCancellationRequested || this.hear(folder, event);
    const report = this.binary.run(folder, words, { onEvent, token });
    this.ended = report;
    const { error } = await report;
    if (token.isCancellationRequested) {
      return;
    }
    await this.stop();
    if (await ask(`Cannot receive problems: ${error ?? "it was interrupted"}`, "Choose Another Folder")) {
      const other = await askForFolder(vscode.Uri.file(folder));
      if (other !== undefined) {
        await this.listen(other);
      }
    }
  }

  private hear(folder: string, event: Event): void {
    if (event.event === "listening") {
      this.status.text = `$(radio-tower) Receiving problems on port ${event.port}`;
      this.status.tooltip = `Competitive Companion's problems go to ${folder}. Click to stop.`;
      this.status.show();
      void this.memory.update(FOLDER, folder);
    } else if (event.event === "arrived") {
      welcome(folder, event, this.solutions);
    } else if (event.event === "lost") {
      showError(event.why);
    } else if (event.event === "refused") {
      showWarning(`Refused a request: ${event.why}`);
    }
  }

  dispose(): void {
    this.listening?.cancel();
    this.status.dispose();
  }
}

function welcome(folder: string, arrival: Arrival, solutions: KnownSolutions): void {
  const { title, source, solutions_folder, warnings } = arrival;
  warnings.forEach((warning) => showWarning(`${title}: ${warning}`));
  if (source === null) {
    showNews(`Received ${title}. Put your solution in ${solutions_folder}.`);
  } else {
    const file = vscode.Uri.file(path.resolve(folder, source));
    solutions.add(file);
    void vscode.window.showTextDocument(file, { preview: false, viewColumn: vscode.ViewColumn.One });
  }
}

async function askForFolder(defaultUri: vscode.Uri | undefined): Promise<string | undefined> {
  const title = "An empty folder for the problems";
  const options = { defaultUri, title, canSelectFiles: false, canSelectFolders: true };
  const chosen = await vscode.window.showOpenDialog(options);
  return chosen?.[0]?.fsPath;
}
