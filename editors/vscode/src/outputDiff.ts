// Opens two solutions' outputs in the editor's own diff.

import * as vscode from "vscode";
import type { Failure } from "./protocol";

const SCHEME = "crosscheck-output";

export class OutputDiff implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private opened = 0;
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.path),
  });

  /** The output of the solution at fault is on the right, as in the Testing view. */
  async open({ outputs, faults, trusted_output }: Failure): Promise<void> {
    const names = Object.keys(outputs);
    const right = faults[0]?.program ?? "";
    const left = [trusted_output, ...names].find((name) => name !== undefined && name !== right) ?? "";
    this.texts.clear();
    const uris = [left, right].map((name) => {
      // The editor remembers the text of an address, so each gets a new one.
      const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${++this.opened}/output.txt` });
      this.texts.set(uri.path, outputs[name] ?? "");
      return uri;
    });
    await vscode.commands.executeCommand("vscode.diff", ...uris, `Outputs: ${left} ↔ ${right}`);
  }

  dispose(): void {
    this.provider.dispose();
  }
}
