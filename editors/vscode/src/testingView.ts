// Shows the open file's cases in the Testing view, and runs them.

import * as vscode from "vscode";
import type { Binary } from "./binary";
import { isPass, log, showResult } from "./caseResults";
import type { CrashLines } from "./crashLines";
import { isOwnSave, saveEdits } from "./edits";
import { Freshness } from "./freshness";
import type { KnownSolutions } from "./knownSolutions";
import { showError } from "./notices";
import { filesOf, isReadBy, type Listed, type OpenFile } from "./openFile";
import type { Event, ListedCase, Report, RunProblem } from "./protocol";
import { isSameFile, type Source } from "./source";
import { describeCrash, describeError, describeVerdict } from "./wording";

export class TestingView implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("crosscheck", "crosscheck");
  private readonly profile: vscode.TestRunProfile;
  private readonly parts: { dispose(): unknown }[];
  private latestRun: vscode.CancellationTokenSource | undefined;
  private readonly freshness = new Freshness();

  constructor(
    private readonly binary: Binary,
    private readonly openFile: OpenFile,
    private readonly crashLines: CrashLines,
    private readonly solutions: KnownSolutions,
  ) {
    const run = (request: vscode.TestRunRequest) => this.run(request);
    this.profile = this.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, run, true);
    this.controller.refreshHandler = async () => {
      await openFile.refresh();
    };
    this.parts = [
      this.controller,
      openFile.onDidChange(() => this.showCases()),
      vscode.workspace.onDidSaveTextDocument((document) => this.onSave(document)),
      vscode.workspace.onDidChangeTextDocument((change) => this.onEdit(change)),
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
      if (!controller.items.get(idOf(listed.source, name))) {
        // The editor brings back its old verdict, but nobody saw what was typed while it was away.
        this.freshness.forget(name);
      }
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
    this.markStale();
  }

  private markStale(): void {
    const listed = this.openFile.current;
    if (!listed) {
      return;
    }
    const { source, cases } = listed;
    const stale = cases.filter((it) => !this.freshness.isFresh(source, it));
    const items = stale.flatMap(({ name }) => this.controller.items.get(idOf(source, name)) ?? []);
    // The editor dims an old mark only a little, so a verdict gives way to words.
    for (const item of items.filter((it) => it.description !== source.name)) {
      item.description = `${source.name} out of date`;
    }
    if (items.length > 0) {
      this.controller.invalidateTestResults(items);
    }
  }

  private onEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const listed = this.openFile.current;
    if (listed && contentChanges.length > 0 && this.freshness.noteEdit(listed.source, listed.cases, document.uri)) {
      this.markStale();
    }
  }

  private async onSave(document: vscode.TextDocument): Promise<void> {
    if (isOwnSave(document)) {
      return;
    }
    const { uri } = document;
    const before = this.latestRun;
    const listed = await this.openFile.refresh();
    // A run that has begun since has the saved text, as when several files are saved at once.
    if (!listed || listed.cases.length === 0 || this.latestRun !== before) {
      return;
    }
    const isWanted = vscode.workspace.getConfiguration("crosscheck", uri).get<boolean>("runOnSave", true);
    if (isWanted && this.solutions.has(listed) && filesOf(listed).some((file) => isSameFile(file, uri))) {
      await this.runAll();
    }
  }

  /** Saves what is typed, and lists the cases as they are now. Gives nothing if the run cannot go on. */
  private async prepare(source: Source): Promise<Listed | undefined> {
    const relist = async () => {
      const listed = await this.openFile.refresh();
      return listed && isSameFile(listed.source.uri, source.uri) ? listed : undefined;
    };
    const listed = await relist();
    if (!listed) {
      return undefined;
    }
    try {
      await saveEdits((file) => isReadBy(listed, file));
    } catch (cause) {
      showError(describeError(cause));
      return undefined;
    }
    return relist();
  }

  private async run(request: vscode.TestRunRequest): Promise<void> {
    const source = this.openFile.current?.source;
    if (!source) {
      return;
    }
    this.latestRun?.cancel();
    const cancelling = (this.latestRun = new vscode.CancellationTokenSource());
    this.solutions.add(source.uri);
    const listed = await this.prepare(source);
    if (!listed || this.latestRun !== cancelling) {
      return;
    }

    const waiting = new Map<string, vscode.TestItem>();
    for (const [id, item] of this.controller.items) {
      const isItem = (it: vscode.TestItem) => it.id === id;
      if ((request.include?.some(isItem) ?? true) && !request.exclude?.some(isItem)) {
        waiting.set(this.caseOf(item)?.name ?? "", item);
      }
    }
    if (waiting.size === 0) {
      return;
    }
    listed.cases.filter((it) => waiting.has(it.name)).forEach((it) => this.freshness.record(source, it));
    const rows = new Map(waiting);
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
        this.markStale();
      }
    };
    const words = ["run", source.target, "--details", ...choice];
    const report = await this.binary.run<RunProblem>(source.folder, words, { onEvent, token: cancelling.token });

    const [problem] = report.problems;
    if (cancelling.token.isCancellationRequested) {
      waiting.forEach((item) => run.skipped(item));
    } else if (problem) {
      waiting.forEach((item) => run.skipped(item));
      withdrawPasses(run, source, rows, report);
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
    this.markStale();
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

/** A run that did not pass must not look all green, even if no row is to blame. */
function withdrawPasses(
  run: vscode.TestRun,
  source: Source,
  rows: Map<string, vscode.TestItem>,
  { status, error, problems: [problem] }: Report<RunProblem>,
): void {
  const results = problem?.results ?? [];
  const failures = results.filter((it) => !isPass(it) && it.verdict !== "RAN");
  if (status === "passed" || failures.some((it) => rows.has(it.case))) {
    return;
  }
  const [unlisted] = failures.map((it) => `${it.case}: ${describeVerdict(it)}`);
  const broken = problem?.solutions[0]?.broken_promises?.map((it) => `${source.name} ${it}`)[0];
  const why = unlisted ?? error ?? problem?.errors[0] ?? broken ?? `Its status is ${status}.`;
  const text = `The run as a whole did not pass. ${why}`;
  log(run, text);
  for (const item of results.filter(isPass).flatMap((it) => rows.get(it.case) ?? [])) {
    item.description = `${source.name} ${status}: ${why}`;
    run.errored(item, Object.assign(new vscode.TestMessage(text), { location: source.end }));
  }
}

function idOf(source: Source, name: string): string {
  return JSON.stringify([source.uri.fsPath, name]);
}
