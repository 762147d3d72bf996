// Follows the solution that was last in front, and keeps the list of its cases up to date.

import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { Binary } from "./binary";
import { showError } from "./notices";
import type { Listing } from "./protocol";
import { isSameFile, Source } from "./source";

/** A case is two files, and a contest is many, so changes come in bursts. */
const QUIET_MS = 200;

const MAY_BE_CASE = /\.(in|out|ans|prob|txt)$/;

/** The editor's ids of languages. They decide what a solution is only when crosscheck cannot say. */
const LANGUAGES = new Set(
  "c cpp csharp d go haskell java javascript kotlin ocaml pascal python ruby rust swift typescript".split(" "),
);

export interface Listed extends Listing {
  source: Source;
  /** Why its cases cannot be listed. */
  error?: string;
}

export class OpenFile implements vscode.Disposable {
  current: Listed | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** Lists are made one at a time, so that a slow one cannot replace a later one. */
  private queue = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private readonly shownErrors = new Set<string>();
  private readonly parts: { dispose(): unknown }[];

  constructor(private readonly binary: Binary) {
    const files = vscode.workspace.createFileSystemWatcher("**/*");
    const refreshSoon = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.refresh(), QUIET_MS);
    };
    const onFile = (uri: vscode.Uri) => {
      if (this.current && (MAY_BE_CASE.test(uri.path) || filesOf(this.current).some((it) => isSameFile(it, uri)))) {
        refreshSoon();
      }
    };
    this.parts = [
      files,
      files.onDidCreate(onFile),
      files.onDidChange(onFile),
      files.onDidDelete(onFile),
      vscode.workspace.onDidDeleteFiles(refreshSoon),
      vscode.window.onDidChangeActiveTextEditor(() => void this.follow()),
      this.changed,
    ];
    void this.follow();
  }

  /** Turns to this file if it is a solution. Any other file, such as a case, leaves the last one. */
  follow(uri = vscode.window.activeTextEditor?.document.uri): Promise<Listed | undefined> {
    return this.update(async () => (uri?.scheme === "file" && (await this.list(new Source(uri)))) || this.current);
  }

  refresh(): Promise<Listed | undefined> {
    return this.update(async () => this.current && (await this.list(this.current.source)));
  }

  private async update(find: () => Promise<Listed | undefined>): Promise<Listed | undefined> {
    this.queue = this.queue.then(async () => {
      this.current = await find();
      this.changed.fire();
    });
    await this.queue;
    return this.current;
  }

  private async list(source: Source): Promise<Listed | undefined> {
    if (!existsSync(source.uri.fsPath)) {
      return undefined;
    }
    const { problems, error } = await this.binary.run<Listing>(source.folder, ["run", source.target, "--list"]);
    if (error === undefined) {
      return problems[0] && { ...problems[0], source };
    }
    if (!this.shownErrors.has(error)) {
      this.shownErrors.add(error);
      showError(error);
    }
    return this.looksLikeSolution(source) ? { cases: [], other_sources: [], warnings: [], source, error } : undefined;
  }

  private looksLikeSolution({ uri }: Source): boolean {
    const isCurrent = this.current !== undefined && isSameFile(this.current.source.uri, uri);
    const document = vscode.workspace.textDocuments.find((it) => isSameFile(it.uri, uri));
    return isCurrent || LANGUAGES.has(document?.languageId ?? "");
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.parts).dispose();
  }
}

type SourceAndCases = Pick<Listed, "source" | "cases">;

/** The source, and those of its cases' files that can be edited. */
export function filesOf({ source, cases }: SourceAndCases): vscode.Uri[] {
  const files = cases.flatMap((it) => [it.input.file, it.answer?.file]);
  return [source.uri, ...files.flatMap((file) => (file ? [source.locate(file)] : []))];
}

/** Whether a run of these cases may depend on the file. */
export function isReadBy(listed: SourceAndCases, file: vscode.Uri): boolean {
  return listed.source.mayBeBuiltFrom(file) || filesOf(listed).some((it) => isSameFile(it, file));
}
