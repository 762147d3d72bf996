// crosscheck reads the disk, so what is typed must get there first.

import * as path from "node:path";
import * as vscode from "vscode";

export type FileFilter = (file: vscode.Uri) => boolean;

const beingSaved = new Set<vscode.TextDocument>();

export function unsaved(isNeeded: FileFilter): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter((it) => it.isDirty && isNeeded(it.uri));
}

/** Rejects if a file cannot be saved, since its old text would be judged. */
export async function saveEdits(isNeeded: FileFilter): Promise<void> {
  for (const document of unsaved(isNeeded)) {
    beingSaved.add(document);
    try {
      // It also gives false for a file that was saved in the meantime.
      if (!(await document.save()) && document.isDirty) {
        throw new Error(`${path.basename(document.fileName)} could not be saved, so nothing was run.`);
      }
    } finally {
      beingSaved.delete(document);
    }
  }
}

/** For a listener to saves: whether this one comes from `saveEdits`, and not from the user. */
export function isOwnSave(document: vscode.TextDocument): boolean {
  return beingSaved.has(document);
}
