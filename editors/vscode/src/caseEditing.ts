// Adds a case through a form, and edits one in its own files.

import * as vscode from "vscode";
import type { CaseDraft, FromCaseForm, ToCaseForm } from "../webview/messages";
import { addCase } from "./addCase";
import type { Binary } from "./binary";
import { showError } from "./notices";
import { Panel } from "./panel";
import type { ListedCase } from "./protocol";
import type { Source } from "./source";

export class CaseEditing {
  constructor(
    private readonly home: vscode.Uri,
    private readonly binary: Binary,
    private readonly onSaved: (source: Source) => Promise<void>,
  ) {}

  add(source: Source): void {
    this.openForm(source, "Leave the expected output empty if you do not know it.", { input: "", answer: "" });
  }

  async edit(source: Source, { name, input, answer }: ListedCase): Promise<void> {
    if (input.file !== null && answer?.file) {
      await openBeside([source.locate(input.file), source.locate(answer.file)]);
    } else if (input.text !== null && answer?.text !== null) {
      const note =
        input.file === null
          ? `${name} is in another tool's file, which crosscheck does not change. Change the input to save a new case.`
          : `Type the expected output of ${name}. If you change the input, it is saved as a new case.`;
      this.openForm(source, note, { input: input.text, answer: answer?.text ?? "" });
    } else if (input.file !== null) {
      await openBeside([source.locate(input.file)]);
    } else {
      showError(`${name} is too long to show, and is inside another tool's file. Edit it with that tool.`);
    }
  }

  private openForm(source: Source, note: string, draft: CaseDraft): void {
    const title = `Case for ${source.name}`;
    const form = new Panel<ToCaseForm>(this.home, "caseForm", title, async ({ input, answer }: FromCaseForm) => {
      const added = await addCase(this.binary, source, { input, answer: answer.trim() === "" ? undefined : answer });
      if ("error" in added) {
        form.send({ kind: "refused", why: added.error });
      } else if (!added.isNew) {
        form.send({ kind: "refused", why: `You have this case already, as ${added.name}.` });
      } else {
        form.close();
        await this.onSaved(source);
      }
    });
    form.send({ kind: "fill", heading: title, note, ...draft });
  }
}

/** Each file gets a column of its own, to the right of the solution. */
async function openBeside(files: vscode.Uri[]): Promise<void> {
  const columns = [vscode.ViewColumn.Two, vscode.ViewColumn.Three];
  for (const file of files) {
    await vscode.window.showTextDocument(file, { viewColumn: columns.shift() });
  }
}
