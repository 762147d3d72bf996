// A solution's file, and how to name it to crosscheck.

import * as path from "node:path";
import * as vscode from "vscode";

export class Source {
  readonly name: string;
  /** Commands run here, so the paths in their reports start here too. */
  readonly folder: string;
  /** A bare name could be taken for a flag, a command or a problem. */
  readonly target: string;

  constructor(readonly uri: vscode.Uri) {
    this.name = path.basename(uri.fsPath);
    this.folder = path.dirname(uri.fsPath);
    this.target = `.${path.sep}${this.name}`;
  }

  /** The place for a message that is about no line in particular. */
  get end(): vscode.Location {
    const document = vscode.workspace.textDocuments.find((it) => isSameFile(it.uri, this.uri));
    return new vscode.Location(this.uri, new vscode.Position((document?.lineCount ?? 1) - 1, 0));
  }

  /** For a path from a report. */
  locate(file: string): vscode.Uri {
    return vscode.Uri.file(path.resolve(this.folder, file));
  }
}

export function isSameFile(one: vscode.Uri, other: vscode.Uri): boolean {
  return one.toString() === other.toString();
}

/** crosscheck reads the disk, so what is typed must get there first. */
export async function saveEdits(files: vscode.Uri[]): Promise<void> {
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && files.some((file) => isSameFile(file, document.uri))) {
      await document.save();
    }
  }
}
