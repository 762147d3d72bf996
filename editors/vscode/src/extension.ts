// Joins the parts, and gives each command its work. The manifest keeps all of it from starting in an
// untrusted workspace.

import * as vscode from "vscode";
import { Binary } from "./binary";
import { CaseEditing } from "./caseEditing";
import { Companion } from "./companion";
import { CrashLines } from "./crashLines";
import { KnownSolutions } from "./knownSolutions";
import { showError, showNews, showWarning } from "./notices";
import { OpenFile, type Listed } from "./openFile";
import { OutputDiff } from "./outputDiff";
import { Search } from "./search";
import type { Source } from "./source";
import { TestingView } from "./testingView";

export function activate(context: vscode.ExtensionContext): void {
  const home = context.extensionUri;
  const binary = new Binary(context.extensionPath);
  const openFile = new OpenFile(binary);
  const crashLines = new CrashLines();
  const outputDiff = new OutputDiff();
  const solutions = new KnownSolutions(context.workspaceState);
  const testingView = new TestingView(binary, openFile, crashLines, solutions);
  const companion = new Companion(binary, context.workspaceState, solutions);
  const onSaved = async (source: Source) => {
    solutions.add(source.uri);
    await openFile.follow(source.uri);
    await testingView.runAll();
  };
  const caseEditing = new CaseEditing(home, binary, onSaved);
  const searches = new Map<string, Search>();

  /** A button above an editor passes that editor's file. */
  const onSource = (work: (listed: Listed) => void | Promise<void>) => async (from: unknown) => {
    const listed = await openFile.follow(from instanceof vscode.Uri ? from : undefined);
    if (listed) {
      if (listed.cases.length === 0) {
        // They say why the files that the user meant as cases are none.
        listed.warnings.forEach(showWarning);
      }
      await work(listed);
    } else {
      showError("Open a solution first. It must be saved as a file, such as a.cpp or a.py.");
    }
  };

  const run = async ({ source, cases, error }: Listed) => {
    if (cases.length === 0 && error === undefined) {
      caseEditing.add(source);
    } else {
      await vscode.commands.executeCommand("workbench.view.extension.test");
      await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
      await testingView.runAll({ showsLog: true });
    }
  };

  const pickAndEdit = async ({ source, cases }: Listed) => {
    if (cases.length === 0) {
      showNews(`${source.name} has no case yet. Use "Add a Case".`);
      return;
    }
    const choices = cases.map((it) => ({ label: it.name, description: it.input.text?.slice(0, 60), case: it }));
    const picked = await vscode.window.showQuickPick(choices, { placeHolder: "Which case do you want to edit?" });
    if (picked) {
      await caseEditing.edit(source, picked.case);
    }
  };

  const editCase = async (item?: vscode.TestItem) => {
    const [listed, clicked] = [openFile.current, item && testingView.caseOf(item)];
    await (listed && clicked ? caseEditing.edit(listed.source, clicked) : onSource(pickAndEdit)(undefined));
  };

  const findCounterexample = (listed: Listed) => {
    const file = listed.source.uri.fsPath;
    const known = searches.get(file);
    if (known) {
      known.offer(listed.other_sources);
      known.panel.reveal();
      return;
    }
    const search = new Search({ home, binary, crashLines, outputDiff, onSaved }, listed);
    searches.set(file, search);
    search.panel.onClose(() => searches.delete(file));
  };

  const showMenus = () => {
    const listed = openFile.current;
    const facts = {
      sources: listed ? [listed.source.name] : [],
      hasSource: listed !== undefined,
      hasCases: listed !== undefined && listed.cases.length > 0,
    };
    for (const [name, value] of Object.entries(facts)) {
      void vscode.commands.executeCommand("setContext", `crosscheck.${name}`, value);
    }
  };

  const { registerCommand } = vscode.commands;
  context.subscriptions.push(
    openFile,
    crashLines,
    outputDiff,
    testingView,
    companion,
    openFile.onDidChange(showMenus),
    registerCommand("crosscheck.run", onSource(run)),
    registerCommand("crosscheck.addCase", onSource(({ source }) => caseEditing.add(source))),
    registerCommand("crosscheck.editCase", editCase),
    registerCommand("crosscheck.findCounterexample", onSource(findCounterexample)),
    registerCommand("crosscheck.startReceiving", () => companion.start()),
    registerCommand("crosscheck.stopReceiving", () => companion.stop()),
  );
}
