// Has crosscheck save a case.

import type { Binary } from "./binary";
import { showWarning } from "./notices";
import type { Addition } from "./protocol";
import { withScratchFiles } from "./scratch";
import type { Source } from "./source";

export interface NewCase {
  input: string;
  answer: string | undefined;
  isCounterexample?: boolean;
}

export type Added = { name: string; isNew: boolean } | { error: string };

export async function addCase(binary: Binary, source: Source, newCase: NewCase): Promise<Added> {
  const report = await withScratchFiles(async (fileFlag) =>
    binary.run<Addition>(source.folder, [
      "add",
      source.target,
      await fileFlag("input", newCase.input),
      ...(newCase.answer === undefined ? [] : [await fileFlag("answer", newCase.answer)]),
      ...(newCase.isCounterexample ? ["--found"] : []),
    ]),
  );
  const [added] = report.problems;
  if (added?.invalid) {
    const { line, message } = added.invalid;
    return { error: `The input is not legal for this problem${line > 0 ? `, on line ${line}` : ""}: ${message}` };
  }
  if (!added?.case || added.errors.length > 0) {
    return { error: added?.errors[0] ?? report.error ?? "The case was not saved. Try again." };
  }
  added.warnings.forEach(showWarning);
  return { name: added.case, isNew: added.written.length > 0 };
}
