// A solution's file, and how to name it to crosscheck.

import * as path from "node:path";
import * as vscode from "vscode";

const C_FAMILY = /^\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inc|inl|ipp|tpp)$/i;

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

  /** The source itself, and what it may include: the files of its language in and below its folder. */
  mayBeBuiltFrom(file: vscode.Uri): boolean {
    const way = path.relative(this.folder, file.fsPath);
    const isInside = file.scheme === "file" && !path.isAbsolute(way) && way.split(path.sep)[0] !== "..";
    return isInside && familyOf(way) === familyOf(this.name);
  }

  /** For a path from a report. */
  locate(file: string): vscode.Uri {
    return vscode.Uri.file(path.resolve(this.folder, file));
  }
}

function familyOf(file: string): string {
  const extension = path.extname(file);
  return C_FAMILY.test(extension) ? ".c" : extension;
}

export function isSameFile(one: vscode.Uri, other: vscode.Uri): boolean {
  return one.toString() === other.toString();
}
