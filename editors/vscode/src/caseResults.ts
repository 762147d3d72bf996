// Turns the result of one case into what the Testing view shows of it.

import * as vscode from "vscode";
import type { CaseResult, Clip } from "./protocol";
import { count, describeCrash, describeVerdict } from "./wording";

/** One long text must not push the other cases out of the log. */
const MOST_LINES = 100;

export function isPass({ verdict }: CaseResult): boolean {
  return verdict === "AC" || verdict === "AGREE";
}

/** A click on a failed case opens its first message at `location`. Without one, the click does nothing. */
export function showResult(
  run: vscode.TestRun,
  item: vscode.TestItem,
  result: CaseResult,
  location: vscode.Location,
): void {
  const { verdict, cpu_ms } = result;
  const [title, account] = [`${result.case}: ${describeVerdict(result)}`, accountOf(result)];
  log(run, `${title}\n${account}\n`, item);
  const diff = diffOf(title, result);
  const first = Object.assign(diff ?? new vscode.TestMessage(`${title}\n${account}`), { location });
  const messages = diff ? [first, new vscode.TestMessage(account)] : [first];
  if (isPass(result)) {
    run.passed(item, cpu_ms);
  } else if (verdict === "RAN") {
    // Nothing was checked, so it must not look like a pass.
    run.skipped(item);
  } else if (verdict === "CE" || verdict === "SKIP" || verdict === "JE") {
    run.errored(item, messages);
  } else {
    run.failed(item, messages, cpu_ms);
  }
}

/** The log is a terminal, which would obey the control characters that a solution prints. */
export function log(run: vscode.TestRun, text: string, item?: vscode.TestItem): void {
  const escape = (control: string) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`;
  const lines = `${text}\n`.split(/\r?\n/).map((line) => line.replace(/[^\P{Cc}\t]/gu, escape));
  run.appendOutput(lines.join("\r\n"), undefined, item);
}

function diffOf(title: string, result: CaseResult): vscode.TestMessage | undefined {
  const { details } = result;
  if (result.verdict !== "WA" || !details) {
    return undefined;
  }
  const [answer, output] = [details.case?.answer, details.output];
  if (answer?.is_whole && output?.is_whole) {
    return vscode.TestMessage.diff(title, answer.text, output.text);
  }
  // The starts of two long texts may well be the same.
  const { difference } = details.evidence;
  if (!difference) {
    return undefined;
  }
  const { expected, actual } = difference;
  const part = `${title} (only a part is shown, from line ${expected.first_line})`;
  return vscode.TestMessage.diff(part, expected.lines.join("\n"), actual.lines.join("\n"));
}

function accountOf(result: CaseResult): string {
  const { details } = result;
  const evidence = details?.evidence ?? result.evidence;
  const answer = details?.case?.answer;
  const parts = [
    evidence?.explanation && describeCrash(evidence.explanation),
    ...(evidence?.notes ?? []),
    section("Input", details?.case?.input),
    !isPass(result) && section("Expected output", answer),
    section("Your output", details?.output ?? answer),
    evidence?.stderr && `${details ? "Stderr" : "Messages"}:\n${evidence.stderr}`,
  ];
  return parts.filter(Boolean).join("\n");
}

function section(title: string, clip: Clip | null | undefined): string | undefined {
  if (!clip) {
    return undefined;
  }
  const lines = clip.text.replace(/\n$/, "").split("\n");
  const size = clip.is_whole && lines.length <= MOST_LINES ? "" : ` (the start of ${count(clip.bytes, "byte")})`;
  return `${title}${size}:\n${lines.slice(0, MOST_LINES).join("\n") || "(nothing)"}`;
}
