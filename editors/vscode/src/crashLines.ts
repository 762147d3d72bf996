// Underlines the lines at which crosscheck says that a solution went wrong.

import * as vscode from "vscode";
import type { Evidence, Place } from "./protocol";
import type { Source } from "./source";

/** Further than any line goes. The editor stops at the line's end. */
const LINE_END = 10_000;

export class CrashLines implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection("crosscheck");

  /** Replaces all that was shown before. */
  show(source: Source, evidence: (Evidence | undefined)[]): void {
    const locate = ({ file, line }: Place) =>
      new vscode.Location(source.locate(file), new vscode.Range(line - 1, 0, line - 1, LINE_END));
    // Many cases may fail at one line, and the first speaks for them.
    const byPlace = new Map<string, [vscode.Uri, vscode.Diagnostic[]]>();
    for (const { cause, file, line, callers } of evidence.flatMap((it) => it?.explanation ?? [])) {
      if (file === undefined || line === undefined || byPlace.has(`${line} ${file}`)) {
        continue;
      }
      const { uri, range } = locate({ file, line });
      const diagnostic = new vscode.Diagnostic(range, cause, vscode.DiagnosticSeverity.Error);
      diagnostic.source = "crosscheck";
      diagnostic.relatedInformation = callers.map(
        (caller) => new vscode.DiagnosticRelatedInformation(locate(caller), "called from here"),
      );
      byPlace.set(`${line} ${file}`, [uri, [diagnostic]]);
    }
    this.collection.clear();
    this.collection.set([...byPlace.values()]);
  }

  clear(): void {
    this.collection.clear();
  }

  dispose(): void {
    this.collection.dispose();
  }
}
