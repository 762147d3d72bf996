// Starts crosscheck and reads its events. No other file starts a program.

import { spawn } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import type { Event, Report } from "./protocol";

/** How long a cancelled command may take to give its last report. */
const GRACE_MS = 5000;
const LONGEST_STDERR = 4000;

export interface Watcher {
  onEvent?: (event: Event) => void;
  token?: vscode.CancellationToken;
}

export class Binary {
  private readonly own: string;

  constructor(extensionFolder: string) {
    this.own = path.join(extensionFolder, "bin", process.platform === "win32" ? "crosscheck.exe" : "crosscheck");
    try {
      fs.accessSync(this.own, fs.constants.X_OK);
    } catch {
      // A package that was made on Windows has no permissions. If this fails too, `run` says so.
      fs.chmod(this.own, 0o755, () => undefined);
    }
  }

  /** Never rejects: whatever goes wrong is the report's `error`. */
  run<Problem>(folder: string, words: string[], { onEvent, token }: Watcher = {}): Promise<Report<Problem>> {
    const chosen = vscode.workspace.getConfiguration("crosscheck").get<string>("path", "");
    const failure = (error: string): Report<Problem> => ({ status: "unproven", error, problems: [] });
    if (chosen !== "" && !path.isAbsolute(chosen)) {
      // It would be looked for in the solution's folder.
      return Promise.resolve(failure("The setting crosscheck.path must be a full path. Correct it, or clear it."));
    }
    const program = chosen || this.own;
    const cannotStart = (cause: unknown) => {
      const fix = chosen ? "Correct the setting crosscheck.path." : "Install the .vsix that is made for this system.";
      const hasFolder = fs.existsSync(folder);
      return failure(hasFolder ? `Cannot start ${program} (${String(cause)}). ${fix}` : `${folder} no longer exists.`);
    };

    return new Promise<Report<Problem>>((resolve) => {
      const child = spawn(program, [...words, "--format", "jsonl", "--color", "never"], {
        cwd: folder,
        // Windows has no signal that asks a program to stop. This also stops it if the editor dies.
        env: { ...process.env, CROSSCHECK_STOP_WITH_STDIN: "1" },
        shell: false,
        windowsHide: true,
      });
      let report: Report<Problem> | undefined;
      let stderr = "";
      let deadline: NodeJS.Timeout | undefined;
      const cancelling = token?.onCancellationRequested(() => {
        child.stdin.destroy();
        deadline = setTimeout(() => child.kill("SIGKILL"), GRACE_MS);
      });
      child.on("error", (cause) => resolve(cannotStart(cause)));
      child.on("close", (code, signal) => {
        clearTimeout(deadline);
        cancelling?.dispose();
        if (report === undefined && token?.isCancellationRequested) {
          report = { status: "interrupted", problems: [] };
        }
        resolve(report ?? failure(`${program} ended with no report (${signal ?? `code ${code ?? "?"}`}). ${stderr}`));
      });
      child.stderr.setEncoding("utf8").on("data", (text: string) => {
        stderr = (stderr + text).slice(-LONGEST_STDERR);
      });
      createInterface(child.stdout).on("line", (line) => {
        const event = parse(line);
        if (event?.event === "report") {
          report = event.report as Report<Problem>;
        } else if (event) {
          onEvent?.(event);
        }
      });
    }).catch(cannotStart);
  }
}

/** A command that is killed may leave half a line. */
function parse(line: string): Event | undefined {
  try {
    return JSON.parse(line) as Event;
  } catch {
    return undefined;
  }
}
