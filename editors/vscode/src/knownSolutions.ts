// Remembers which files are solutions. Any project may have files that look like cases, and its scripts
// must not start because they were saved.

import type * as vscode from "vscode";
import type { Listed } from "./openFile";

export class KnownSolutions {
  constructor(private readonly memory: vscode.Memento) {}

  add(file: vscode.Uri): void {
    void this.memory.update(keyOf(file), true);
  }

  has({ source, cases }: Listed): boolean {
    // A case in a folder that is merely named cph has a file of its own.
    const hasCphTests = cases.some(({ name, input }) => name.startsWith("cph/") && input.file === null);
    return hasCphTests || this.memory.get(keyOf(source.uri), false);
  }
}

function keyOf(file: vscode.Uri): string {
  return `solution ${file.toString()}`;
}
