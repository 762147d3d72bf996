// Knows whether the verdict of a case is still about the files as they are now.

import { statSync } from "node:fs";
import type * as vscode from "vscode";
import { unsaved } from "./edits";
import { filesOf, isReadBy } from "./openFile";
import type { ListedCase } from "./protocol";
import type { Source } from "./source";

export class Freshness {
  /** By the name of the case. They are all of one source. */
  private readonly stamps = new Map<string, string>();

  /** For the moment before the case is run. */
  record(source: Source, listedCase: ListedCase): void {
    if (unsaved((file) => isReadBy({ source, cases: [listedCase] }, file)).length === 0) {
      this.stamps.set(listedCase.name, stampOf(source, listedCase));
    } else {
      this.forget(listedCase.name);
    }
  }

  forget(name: string): void {
    this.stamps.delete(name);
  }

  /** Says whether that made any verdict stale. */
  noteEdit(source: Source, cases: ListedCase[], file: vscode.Uri): boolean {
    const hit = cases.filter((it) => this.stamps.has(it.name) && isReadBy({ source, cases: [it] }, file));
    hit.forEach((it) => this.forget(it.name));
    return hit.length > 0;
  }

  isFresh(source: Source, listedCase: ListedCase): boolean {
    const stamp = this.stamps.get(listedCase.name);
    return stamp !== undefined && stamp === stampOf(source, listedCase);
  }
}

/** News of a change may come after the run that it started, so the files themselves are compared. */
function stampOf(source: Source, listedCase: ListedCase): string {
  return JSON.stringify([source.uri.fsPath, listedCase, filesOf({ source, cases: [listedCase] }).map(versionOf)]);
}

function versionOf(file: vscode.Uri): number[] {
  try {
    const { mtimeMs, size } = statSync(file.fsPath);
    return [mtimeMs, size];
  } catch {
    return [];
  }
}
