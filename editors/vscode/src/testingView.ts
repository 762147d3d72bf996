// Shows the open file's cases in the Testing view, and runs them.

import * as vscode from "vscode";
import type { Binary } from "./binary";
import { isPass, log, showResult } from "./caseResults";
import type { CrashLines } from "./crashLines";
import { showError } from "./notices";
import { filesOf, type OpenFile } from "./openFile";
import type { Event, ListedCase, RunProblem } from "./protocol";
import { isSameFile, saveEdits, type Source } from "./source";
import { describeCrash } from "./wording";

export class TestingView implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("crosscheck", "crosscheck");
  private readonly profile: vscode.TestRunProfile;
  private readonly parts: { dispose(): unknown }[];
  private latestRun: vscode.CancellationTokenSource | undefined;
  /** The sources that were run in this window. */
  private readonly everRun = new Set<string>();

  constructor(
    private readonly binary: Binary,
    private readonly openFile: OpenFile,
    private readonly crashLines: CrashLines,
  ) {
    const run = (request: vscode.TestRunRequest) => this.run(request);
    this.profile = this.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, run, true);
    this.controller.refreshHandler = async () => {
      await openFile.refresh();
    };
    this.parts = [
      this.controller,
      openFile.onDidChange(() => this.showCases()),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => this.onSave(uri)),
    ];
  }

  caseOf(item: vscode.TestItem): ListedCase | undefined {
    const listed = this.openFile.current;
    return listed?.cases.find((it) => idOf(listed.source, it.name) === item.id);
  }

  /** With `showsLog`, the editor opens the panel that has each case's input and output. */
  async runAll({ showsLog = false } = {}): Promise<void> {
    await this.run(new vscode.TestRunRequest(undefined, undefined, this.profile, false, !showsLog));
  }

  private showCases(): void {
    const { controller } = this;
    const listed = this.openFile.current;
    if (!listed) {
      controller.items.replace([]);
      return;
    }
    // An item that stays keeps its verdict.
    const itemOf = (name: string, label: string) => {
      const id = idOf(listed.source, name);
      const item = controller.items.get(id) ?? controller.createTestItem(id, label, listed.source.uri);
      item.description ??= listed.source.name;
      return item;
    };
    const items = listed.cases.map(({ name }, place) => {
      const item = itemOf(name, name);
      item.sortText = String(place).padStart(6, "0");
      return item;
    });
    if (listed.error !== undefined) {
      const item = itemOf("", listed.source.name);
      item.error = item.description = listed.error;
      items.push(item);
    }
    controller.items.replace(items);
  }

  private async onSave(uri: vscode.Uri): Promise<void> {
    const before = this.latestRun;
    const listed = await this.openFile.refresh();
    // The save may have been the first step of a run that the user asked for.
    if (!listed || listed.cases.length === 0 || this.latestRun !== before) {
      return;
    }
    // Any project may have a file such as MANIFEST.in, and its scripts must not start by themselves.
    const isSolution = listed.cases.some((it) => it.answer) || this.everRun.has(listed.source.uri.fsPath);
    const isWanted = vscode.workspace.getConfiguration("crosscheck", uri).get<boolean>("runOnSave", true);
    if (isSolution && isWanted && filesOf(listed).some((file) => isSameFile(file, uri))) {
      await this.runAll();
    }
  }

  private async run(request: vscode.TestRunRequest): Promise<void> {
    const listed = this.openFile.current;
    if (!listed) {
      return;
    }
    const { source } = listed;
    this.latestRun?.cancel();
    const cancelling = (this.latestRun = new vscode.CancellationTokenSource());
    this.everRun.add(source.uri.fsPath);

    const waiting = new Map<string, vscode.TestItem>();
    for (const item of request.include ?? [...this.controller.items].map(([, it]) => it)) {
      if (!request.exclude?.includes(item)) {
        waiting.set(this.caseOf(item)?.name ?? "", item);
      }
    }
    const isPart = waiting.size < listed.cases.length;
    const choice = isPart ? [...waiting.keys()].map((name) => `--case=${name}`) : [];
    const run = this.controller.createTestRun(request, source.name, false);
    run.token.onCancellationRequested(() => cancelling.cancel());
    for (const item of waiting.values()) {
      item.description = source.name;
      run.started(item);
    }
    this.crashLines.clear();

    const showLines = ({ results }: RunProblem) =>
      this.crashLines.show(source, results.flatMap((it) => [it.evidence, it.details?.evidence]));
    const onEvent = (event: Event) => {
      if (cancelling.token.isCancellationRequested) {
        return;
      }
      if (event.event === "result" && isPass(event)) {
        // A pass can be shown at once. The texts of a failure come with the whole problem.
        const item = waiting.get(event.case);
        if (item) {
          run.passed(item, event.cpu_ms);
        }
      } else if (event.event === "judged") {
        showVerdicts(run, source, waiting, event);
        showLines(event);
      }
    };
    await saveEdits(filesOf(listed));
    const words = ["run", source.target, "--details", ...choice];
    const report = await this.binary.run<RunProblem>(source.folder, words, { onEvent, token: cancelling.token });

    const [problem] = report.problems;
    if (cancelling.token.isCancellationRequested) {
      waiting.forEach((item) => run.skipped(item));
    } else if (problem) {
      // A checked build finds its lines after the verdicts.
      showLines(problem);
      for (const { case: name, evidence, details } of problem.results) {
        if (evidence?.explanation && !details?.evidence.explanation) {
          log(run, `Hint for ${name}: ${describeCrash(evidence.explanation)}`);
        }
      }
    } else {
      const error = report.error ?? "The run was interrupted.";
      const message = Object.assign(new vscode.TestMessage(error), { location: source.end });
      waiting.forEach((item) => run.errored(item, message));
      showError(error);
    }
    run.end();
  }

  dispose(): void {
    this.latestRun?.cancel();
    vscode.Disposable.from(...this.parts).dispose();
  }
}

/** Takes each case that it shows out of `waiting`. */
function showVerdicts(
  run: vscode.TestRun,
  source: Source,
  waiting: Map<string, vscode.TestItem>,
  problem: RunProblem,
): void {
  // Only one result has what the compiler said.
  const compiler = problem.results.find((it) => it.verdict === "CE" && it.evidence)?.evidence;
  for (const result of problem.results) {
    const item = waiting.get(result.case);
    if (item) {
      const verdict = result.verdict === "RAN" ? "ran, but has no expected output" : result.verdict;
      item.description = `${source.name} ${verdict}`;
      showResult(run, item, { evidence: compiler, ...result }, source.end);
      waiting.delete(result.case);
    }
  }
  problem.warnings.forEach((warning) => log(run, `Warning: ${warning}`));
  problem.errors.forEach((error) => log(run, `Error: ${error}`));
  // A skipped result says which compiler to install.
  const error = problem.results.find((it) => it.verdict === "SKIP")?.message ?? problem.errors[0];
  if (error !== undefined) {
    showError(error);
  }
}

function idOf(source: Source, name: string): string {
  return JSON.stringify([source.uri.fsPath, name]);
}
