// The words that the Testing view and the search have in common.

import type { Explanation, Verdict } from "./protocol";

const VERDICTS: Record<Verdict, string> = {
  AC: "Accepted",
  AGREE: "Agrees",
  RAN: "Ran, with no expected output to compare",
  SKIP: "Not run",
  WA: "Wrong answer",
  DIFFER: "Different output",
  RE: "Runtime error",
  TLE: "Time limit exceeded",
  MLE: "Memory limit exceeded",
  OLE: "Output limit exceeded",
  CE: "Compilation error",
  JE: "A judging program failed",
};

export function describeVerdict({ verdict, message }: { verdict: Verdict; message: string }): string {
  return message === "" ? VERDICTS[verdict] : `${VERDICTS[verdict]}: ${message}`;
}

export function describeCrash({ cause, file, line }: Explanation): string {
  return file === undefined || line === undefined ? cause : `${file}:${line}: ${cause}`;
}

export function describeError(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
