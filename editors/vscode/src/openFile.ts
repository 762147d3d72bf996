// Follows the solution that was last in front, and keeps the list of its cases up to date.

import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { Binary } from "./binary";
import type { Listing } from "./protocol";
import { Source } from "./source";

/** A case is two files, and a contest is many, so changes come in bursts. */
const QUIET_MS = 200;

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
  private readonly parts: { dispose(): unknown }[];

  constructor(private readonly binary: Binary) {
    const cases = vscode.workspace.createFileSystemWatcher("**/*.{in,out,ans,prob}");
    const refreshSoon = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.refresh(), QUIET_MS);
    };
    this.parts = [
      cases,
      cases.onDidCreate(refreshSoon),
      cases.onDidChange(refreshSoon),
      cases.onDidDelete(refreshSoon),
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
    return error === undefined
      ? problems[0] && { ...problems[0], source }
      : { cases: [], other_sources: [], source, error };
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.parts).dispose();
  }
}

/** The source, and those of its cases' files that can be edited. */
export function filesOf({ source, cases }: Listed): vscode.Uri[] {
  const files = cases.flatMap((it) => [it.input.file, it.answer?.file]);
  return [source.uri, ...files.flatMap((file) => (file ? [source.locate(file)] : []))];
}
