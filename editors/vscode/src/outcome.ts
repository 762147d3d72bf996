// Puts the report of a search into words.

import type { Find, Outcome, TitledText } from "../webview/messages";
import type { Failure, Fault, Report, StressProblem } from "./protocol";
import { count, describeCrash, describeVerdict } from "./wording";

/** In characters. A longer text would make the panel slow, and nobody reads it. */
const LONGEST_SHOWN = 20_000;

const NEEDS_SAMPLE = "If this problem has no sample yet, add a case or paste the statement.";

const LEGALITY: Record<Failure["legality"], string> = {
  checked: "The input is legal, as far as your cases, spec, generator or validator can tell.",
  likely: "The input is probably legal. Its format was guessed, so check it against the statement.",
  doubtful: "This is a counterexample only if all of this is true:",
};

/** The surest failure, or else what a solution that is alone is suspected of. */
export function failureIn({ problems: [problem] }: Report<StressProblem>): Failure | undefined {
  return problem?.failures[0] ?? problem?.alone?.suspicion ?? undefined;
}

export function outcomeOf(report: Report<StressProblem>): Outcome {
  const [problem] = report.problems;
  const failure = failureIn(report);
  const isCancelled = report.status === "interrupted";
  const errors = [...(problem?.errors ?? []), ...(report.error === undefined ? [] : [report.error])];
  const notices = {
    warnings: problem?.warnings ?? [],
    errors: isCancelled ? [] : errors,
    inferredSpec: problem?.inferred?.spec,
  };
  if (failure) {
    return { ...notices, ...describeFailure(failure, problem?.failures.length === 0) };
  }
  if (isCancelled) {
    const sentences = problem ? [`Nothing had failed after ${count(problem.inputs, "input")}.`] : [];
    return { ...notices, headline: "The search was cancelled", sentences, texts: [] };
  }
  if (!problem || problem.inputs === 0) {
    const sentences = problem && !problem.inferred ? [NEEDS_SAMPLE] : [];
    return { ...notices, headline: "The search could not run", sentences, texts: [] };
  }
  const clean = describeCleanSearch(problem);
  if (report.status === "passed") {
    return { ...notices, ...clean };
  }
  const why = problem.is_unchecked ? "no output was checked" : (errors[0] ?? "the search did not finish");
  return {
    ...notices,
    ...clean,
    headline: `Nothing was proven: ${why}`,
    errors: errors.filter((it) => it !== why),
    sentences: [`The search tried ${count(problem.inputs, "input")}.`, ...clean.sentences],
  };
}

type Account = Pick<Outcome, "headline" | "sentences" | "texts" | "find">;

function describeCleanSearch({ inputs, alone, guessed_bounds = [] }: StressProblem): Account {
  const examples = alone?.examples ?? [];
  const sentences = [
    guessed_bounds.length > 0 && `These bounds were only guessed: ${guessed_bounds.join(", ")}.`,
    examples.length > 0 && "You can check these small examples by hand.",
  ];
  return {
    headline: `No counterexample in ${count(inputs, "input")}`,
    sentences: sentences.filter((it) => typeof it === "string"),
    texts: examples.map(({ input, output }, place) => [
      titled(`Example ${place + 1}`, input),
      titled("Your output", output),
    ]),
  };
}

function describeFailure(failure: Failure, isSuspicion: boolean): Account {
  const sentences = failure.faults.flatMap(sentencesOf);
  const texts = failure.faults.flatMap(({ program, evidence: { stderr } }) =>
    stderr === "" ? [] : [[titled(`Messages from ${program}`, stderr)]],
  );
  if (Object.keys(failure.outputs).length === 0) {
    return { headline: "The search could not run", sentences, texts };
  }
  let headline = isSuspicion ? "Found something suspicious" : "Found a counterexample";
  if (failure.case !== undefined) {
    headline = `The case ${failure.case} fails already`;
  } else if (failure.saved !== null) {
    headline = "A counterexample that you kept still fails";
    sentences.push(`It is in ${failure.saved}. If it is not legal, delete it.`);
  }
  return { headline, sentences, texts, find: findOf(failure) };
}

function sentencesOf(fault: Fault): string[] {
  const { explanation, notes } = fault.evidence;
  const hints = explanation ? [describeCrash(explanation)] : [];
  const what = fault.message.startsWith("differs") ? ` ${fault.message}` : `: ${describeVerdict(fault)}`;
  return [fault.program + what, ...hints, ...notes];
}

function findOf(failure: Failure): Find {
  const outputs = Object.entries(failure.outputs);
  const isWhole = !failure.truncated && Buffer.byteLength(failure.input) === failure.input_bytes;
  const isNew = failure.case === undefined && failure.saved === null;
  return {
    texts: [titled("Input", failure.input), ...outputs.map(([name, text]) => titled(`Output of ${name}`, text))],
    legality: LEGALITY[failure.legality],
    assumptions: failure.assumptions,
    canKeep: isNew && isWhole,
    canRuleOut: failure.case === undefined,
    canCompare: outputs.length > 1,
  };
}

function titled(title: string, text: string): TitledText {
  return text.length > LONGEST_SHOWN
    ? { title: `${title} (only its start)`, text: text.slice(0, LONGEST_SHOWN) }
    : { title, text };
}
