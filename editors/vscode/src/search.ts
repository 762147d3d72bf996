// "Find a Counterexample" for one source: runs `stress`, and does what the panel's buttons ask.

import * as path from "node:path";
import * as vscode from "vscode";
import type { FromSearch, Outcome, SearchChoices, ToSearch } from "../webview/messages";
import { addCase } from "./addCase";
import type { Binary } from "./binary";
import type { CrashLines } from "./crashLines";
import { saveEdits } from "./edits";
import type { Listed } from "./openFile";
import { failureIn, outcomeOf } from "./outcome";
import type { OutputDiff } from "./outputDiff";
import { Panel } from "./panel";
import type { Event, Failure, Report, StressProblem } from "./protocol";
import { withScratchFiles } from "./scratch";
import { Source } from "./source";
import { count, describeError } from "./wording";

export interface SearchTools {
  home: vscode.Uri;
  binary: Binary;
  crashLines: CrashLines;
  outputDiff: OutputDiff;
  onSaved: (source: Source) => Promise<void>;
}

/** An input that the user called not legal, and the flags that keep the search from others like it. */
interface RuledOut {
  input: string;
  flags: string[];
}

export class Search {
  readonly panel: Panel<ToSearch>;
  private readonly source: Source;
  /** Paths from the source's folder. They only grow, as the panel refers to them by index. */
  private readonly others: string[] = [];
  private ruledOut: RuledOut[] = [];
  private shown: { failure: Failure | undefined; outcome: Outcome } | undefined;
  private running: vscode.CancellationTokenSource | undefined;

  constructor(
    private readonly tools: SearchTools,
    listed: Listed,
  ) {
    this.source = listed.source;
    const title = `Counterexample for ${this.source.name}`;
    this.panel = new Panel(tools.home, "search", title, (message: FromSearch) => this.obey(message));
    this.panel.onClose(() => this.running?.cancel());
    this.offer(listed.other_sources);
  }

  offer(others: string[], chosen?: string): void {
    this.others.push(...others.filter((it) => !this.others.includes(it)));
    this.panel.send({
      kind: "solutions",
      source: this.source.name,
      others: this.others,
      chosen: chosen === undefined ? undefined : this.others.indexOf(chosen),
    });
  }

  private async obey(message: FromSearch): Promise<void> {
    const failure = this.shown?.failure;
    switch (message.kind) {
      case "search":
        return this.search(message.choices);
      case "notLegal":
        return failure && this.search(message.choices, ruleOut(failure, message.rule));
      case "keep":
        return failure && this.keep(failure);
      case "compare":
        return failure && this.tools.outputDiff.open(failure);
      case "browse":
        return this.browse();
      case "cancel":
        this.running?.cancel();
        break;
      case "forget":
        this.setRuledOut([]);
    }
  }

  private async browse(): Promise<void> {
    const defaultUri = vscode.Uri.file(this.source.folder);
    const [file] = (await vscode.window.showOpenDialog({ defaultUri, title: "The other solution" })) ?? [];
    if (file) {
      const chosen = path.relative(this.source.folder, file.fsPath);
      this.offer([chosen], chosen);
    }
  }

  private async search(choices: SearchChoices, more?: RuledOut): Promise<void> {
    if (this.running) {
      return;
    }
    this.running = new vscode.CancellationTokenSource();
    const ruledOut = more ? [...this.ruledOut, more] : this.ruledOut;
    const report = await this.stress(choices, ruledOut, this.running.token).catch(
      (cause: unknown): Report<StressProblem> => ({ status: "unproven", error: describeError(cause), problems: [] }),
    );
    this.running = undefined;
    if (more && this.shown && report.problems.length === 0 && report.error !== undefined) {
      // The rule was probably mistyped, so the input stays in view for another try.
      this.panel.send({ kind: "outcome", outcome: { ...this.shown.outcome, errors: [report.error] } });
      return;
    }
    this.setRuledOut(ruledOut);
    this.shown = { failure: failureIn(report), outcome: outcomeOf(report) };
    this.tools.crashLines.show(this.source, this.shown.failure?.faults.map((it) => it.evidence) ?? []);
    this.panel.send({ kind: "outcome", outcome: this.shown.outcome });
  }

  private async stress(
    { other, statement, seconds }: SearchChoices,
    ruledOut: RuledOut[],
    token: vscode.CancellationToken,
  ): Promise<Report<StressProblem>> {
    const { source } = this;
    const otherFile = this.others[other];
    const references = otherFile === undefined ? [] : [source.locate(otherFile)];
    this.panel.send({ kind: "progress", text: "Reading the samples and the solutions…" });
    const solutions = [source, ...references.map((uri) => new Source(uri))];
    await saveEdits((file) => solutions.some((it) => it.mayBeBuiltFrom(file)));
    return withScratchFiles(async (fileFlag) => {
      const words = ["stress", source.target, "--no-save", `--time=${seconds}s`];
      words.push(...references.map((uri) => `--reference=${uri.fsPath}`));
      if (statement.trim() !== "") {
        words.push(await fileFlag("statement", statement));
      }
      for (const { input, flags } of ruledOut) {
        words.push(await fileFlag("illegal", input), ...flags);
      }
      const onEvent = (event: Event) => {
        const text = progressOf(event);
        if (text !== undefined) {
          this.panel.send({ kind: "progress", text });
        }
      };
      return this.tools.binary.run<StressProblem>(source.folder, words, { onEvent, token });
    });
  }

  private setRuledOut(all: RuledOut[]): void {
    this.ruledOut = all;
    const conditions = all.map((it) => it.flags.join(" ").replace(/^--require[ =]/, "")).filter(Boolean);
    const rules = [
      ...conditions.map((it) => (it === "--likely" ? "try only inputs that are probably legal" : it)),
      ...(all.length > 0 ? [`leave out the ${count(all.length, "input")} that you called not legal`] : []),
    ];
    this.panel.send({ kind: "ruledOut", rules });
  }

  private async keep({ input, outputs, trusted_output }: Failure): Promise<void> {
    const answer = trusted_output === undefined ? undefined : outputs[trusted_output];
    const added = await addCase(this.tools.binary, this.source, { input, answer, isCounterexample: true });
    if ("error" in added) {
      this.panel.send({ kind: "kept", text: added.error, isKept: false });
      return;
    }
    const origin =
      trusted_output === undefined ? "no expected output" : `the output of ${trusted_output} as its answer`;
    this.panel.send({ kind: "kept", text: `Kept as the case ${added.name}, with ${origin}.`, isKept: true });
    await this.tools.onSaved(this.source);
  }
}

/** The user's own rule is better than crosscheck's guess at which assumption is false. */
function ruleOut({ input, rule_out_flags = [] }: Failure, rule: string): RuledOut {
  return { input, flags: rule.trim() === "" ? rule_out_flags : [`--require=${rule.trim()}`] };
}

function progressOf(event: Event): string | undefined {
  switch (event.event) {
    case "building":
      return "Compiling…";
    case "searched":
      return `Searching: ${count(event.inputs, "input")} tried`;
    case "shrinking":
      return `Found one, and making it smaller: ${count(event.bytes, "byte")}`;
    case "explaining":
      return "Looking for the line that fails…";
    default:
      return undefined;
  }
}
