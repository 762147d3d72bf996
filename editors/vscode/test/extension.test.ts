// Uses the packaged extension in a real editor. The steps share one window, and run in order.

import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import * as net from "node:net";
import * as os from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Editor, SCREENSHOTS } from "./editor";
import { CPH_FILE, FILES, FROM_COMPANION, MARKUP, STATEMENT, SUM } from "./problems";
import { startServer, type Server } from "./server";

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "crosscheck-editor-")));
const workspace = path.join(home, "대회 연습 folder");
const read = (file: string) => fs.readFileSync(path.join(workspace, file), "utf8");
const write = (file: string, text: string) => fs.writeFileSync(path.join(workspace, file), text);
const list = (folder: string) => fs.readdirSync(path.join(workspace, folder)).sort();

let server: Server | undefined;
let editor: Editor;
let companionPort: number;
let hasFailed = false;

async function freePort(): Promise<number> {
  const listener = net.createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as net.AddressInfo;
  await once(listener.close(), "close");
  return port;
}

/** The ids of the processes that run the installed binary. */
function runningBinaries(): string[] {
  const isOurs = (id: string) => {
    try {
      return fs.readlinkSync(`/proc/${id}/exe`).startsWith(path.join(home, "extensions"));
    } catch {
      return false;
    }
  };
  return fs.readdirSync("/proc").filter(isOurs);
}

async function waitUntil(what: string, isSo: () => boolean): Promise<void> {
  for (let tries = 0; !isSo(); tries++) {
    assert.ok(tries < 400, `waited in vain until ${what}`);
    await sleep(50);
  }
}

function step(name: string, work: () => Promise<void>): void {
  void test(name, async (context) => {
    if (hasFailed) {
      context.skip("an earlier step failed");
      return;
    }
    try {
      await work();
    } catch (error) {
      hasFailed = true;
      await editor.screenshot("failed");
      throw error;
    }
  });
}

async function startSearch(other: string, seconds: number): Promise<void> {
  await editor.panel.getByLabel("A solution that you trust").selectOption(other);
  await editor.panel.getByLabel("Seconds").fill(String(seconds));
  await editor.press("Search");
}

function shownText(title: string): Promise<string | null> {
  const caption = editor.panel.getByText(title, { exact: true });
  return editor.panel.locator("figure").filter({ has: caption }).locator("pre").textContent();
}

before(async () => {
  fs.rmSync(SCREENSHOTS, { recursive: true, force: true });
  for (const [file, text] of Object.entries(FILES)) {
    fs.mkdirSync(path.dirname(path.join(workspace, file)), { recursive: true });
    write(file, text);
  }
  companionPort = await freePort();
  server = await startServer(home, {
    "crosscheck.companion.port": companionPort,
    "crosscheck.companion.extension": "py",
    "security.workspace.trust.startupPrompt": "always",
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": true,
    "editor.minimap.enabled": false,
    "files.autoSave": "off",
    "files.watcherExclude": { "**/unwatched/**": true },
    "git.enabled": false,
  });
  editor = await Editor.start(server.address);
  await editor.openFolder(workspace);
});

after(async () => {
  // It is not set if the editor could not start.
  await (editor as Editor | undefined)?.stop();
  await server?.stop();
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

step("an untrusted folder runs nothing", async () => {
  const { page } = editor;
  await page.getByRole("button", { name: /^No, I don't trust/ }).click();
  await editor.open("sum/sum.py");
  const edited = "print(eval(input().replace(' ', '*')))\n";
  await editor.retypeAndSave("sum.py", edited);
  await waitUntil("the file is saved", () => read("sum/sum.py") === edited);
  const rows = await editor.ask(">Run All Cases");
  await rows.first().waitFor();
  assert.equal(await rows.filter({ hasText: "crosscheck" }).count(), 0);
  await editor.screenshot("untrusted");
  await page.keyboard.press("Escape");

  await editor.command("Workspaces: Manage Workspace Trust");
  assert.ok(!fs.existsSync(path.join(home, "cache")), "a run would have made the cache");
  await page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await page.getByText("You trust this folder").waitFor();
  await page.getByRole("button", { name: /^Close Modal Editor/ }).click();
});

step("the Testing view lists the cases, and shows a failure as a diff", async () => {
  const { page } = editor;
  await editor.open("sum/sum.py");
  await page.getByRole("button", { name: /^Run All Cases/ }).click();
  await editor.caseRow("1", "Passed").waitFor();
  assert.ok(fs.existsSync(path.join(home, "cache")));
  await editor.caseRow("2", "Failed").click();
  await page.locator(".monaco-diff-editor .original .view-lines").getByText("7", { exact: true }).first().waitFor();
  await page.locator(".monaco-diff-editor .modified .view-lines").getByText("12", { exact: true }).first().waitFor();
  await editor.screenshot("diff");
});

step("a save runs the cases again", async () => {
  await editor.open("sum/sum.py");
  await editor.retypeAndSave("sum.py", SUM);
  await editor.caseRow("2", "Passed").waitFor();
});

step("a case is added in a form, and edited in its files", async () => {
  await editor.page.getByRole("button", { name: "Add a Case" }).click();
  await editor.panel.getByLabel("Input").fill("2 2");
  await editor.panel.getByLabel("Expected output").fill("5");
  await editor.press("Save and run");
  await editor.panel.getByText("1.out holds a different answer").waitFor();
  assert.equal(read("sum/1.out"), "4\n");
  await editor.screenshot("add");
  await editor.panel.getByLabel("Input").fill("-1 5");
  await editor.press("Save and run");
  const row = editor.caseRow("added-1", "Failed");
  await row.hover();
  assert.deepEqual([read("sum/added-1.in"), read("sum/added-1.out")], ["-1 5\n", "5\n"]);

  await row.getByRole("button", { name: "Edit a Case" }).click();
  await editor.editorOf("added-1.in").waitFor();
  await editor.retypeAndSave("added-1.out", "4\n");
  await editor.caseRow("added-1", "Passed").waitFor();
  await editor.screenshot("edit");
});

step("a pass goes stale when its case changes, or when the source is typed in", async () => {
  await editor.open("sum/sum.py");
  await editor.caseRow("2", "Passed").getByText("sum.py AC").waitFor();
  write("sum/2.out", "8\n");
  await editor.staleRow("2").getByText("sum.py out of date").waitFor();
  assert.equal(await editor.staleRow("1").count(), 0);
  await editor.retype("sum.py", "print(0)");
  await editor.staleRow("1").getByText("sum.py out of date").waitFor();
  await editor.screenshot("stale");
  await editor.page.keyboard.press("Control+Alt+B");
  await editor.caseRow("1", "Failed").waitFor();
  assert.equal(read("sum/sum.py"), "print(0)");
});

step("a save runs a script only after the user has run it", async () => {
  await editor.open("project/deploy.py");
  await editor.caseRow("parse").waitFor();
  await editor.retypeAndSave("deploy.py", "print(1)");
  await waitUntil("the file is saved", () => read("project/deploy.py") === "print(1)");
  // Nothing tells that a run will not start.
  await sleep(3000);
  assert.equal(await editor.caseRow("parse", "Not yet run").count(), 1);
  await editor.page.keyboard.press("Control+Alt+B");
  await editor.caseRow("parse", "Passed").waitFor();
  await editor.retypeAndSave("deploy.py", "print(2)");
  await editor.caseRow("parse", "Failed").waitFor();
});

step("a run finds a case that was added behind the editor's back", async () => {
  await editor.open("unwatched/late.py");
  await editor.caseRow("input1").hover();
  write("unwatched/input2.txt", "2 2\n");
  write("unwatched/output2.txt", "5\n");
  // Unlike the extension's command, the editor's own does not look at the open file first.
  await editor.command("Test: Run All Tests");
  await editor.caseRow("input2", "Failed").waitFor();
  await editor.caseRow("input1", "Passed").waitFor();
});

step("a run that fails as a whole shows no pass", async () => {
  await editor.open("filed/solutions/wrong_answer/lucky.py");
  await editor.command("crosscheck: Run All Cases");
  await editor.caseRow("easy", "Errored").getByText("is meant to get WA").waitFor();
  await editor.screenshot("filed");
});

step("files that are not taken for a case are named", async () => {
  await editor.open("misnamed/lone.py");
  await editor.command("crosscheck: Run All Cases");
  await editor.notification("not run: input.txt").waitFor();
  await editor.panel.getByLabel("Input").waitFor();
  await editor.screenshot("misnamed");
  await editor.command("Notifications: Clear All Notifications");
});

step("the line of a crash is a diagnostic", async () => {
  await editor.open("crash/divide.c");
  await editor.command("crosscheck: Run All Cases");
  await editor.caseRow("zero", "Failed").waitFor();
  await editor.editorOf("divide.c").locator(".squiggly-error").waitFor();
  await editor.command("Problems: Focus on Problems View");
  const problem = editor.page.locator(".markers-panel .monaco-list-row").filter({ hasText: "division by zero" });
  assert.match(await problem.innerText(), /Ln 6,/);
  await editor.screenshot("crash");
});

step("a compiler's complaint is shown", async () => {
  await editor.retypeAndSave("divide.c", "int main(void) { return nowhere; }");
  await editor.caseRow("zero", "Errored").click();
  await editor.page.locator(".test-output-peek").getByText(/nowhere.*undeclared|undeclared.*nowhere/).first().waitFor();
  assert.equal(await editor.page.locator(".squiggly-error").count(), 0);
  await editor.screenshot("compiler");
});

step("one case runs alone, and a case with no answer is no pass until it gets one", async () => {
  await editor.open("unanswered/double.py");
  await editor.caseRow("open").hover();
  await editor.caseRow("open").getByRole("button", { name: "Run Test" }).click();
  await editor.caseRow("open", "Skipped").getByText("has no expected output").waitFor();
  assert.equal(await editor.caseRow("long", "Not yet run").count(), 1);
  await editor.caseRow("open").hover();
  await editor.caseRow("open").getByRole("button", { name: "Edit a Case" }).click();
  await editor.panel.getByLabel("Expected output").fill("0\n2");
  await editor.press("Save and run");
  await editor.caseRow("open", "Passed").waitFor();
});

step("the diff of a long output shows the place where it differs", async () => {
  await editor.caseRow("long", "Failed").click();
  await editor.page.locator(".monaco-diff-editor .original .view-lines").getByText("last").first().waitFor();
  await editor.screenshot("long");
});

step("the cases that cph saved appear, and stay as they are", async () => {
  await editor.open("cph/Two_Sum.py");
  await editor.caseRow("cph/2").waitFor();
  await editor.page.keyboard.press("Control+Alt+B");
  await editor.caseRow("cph/1", "Passed").waitFor();
  await editor.caseRow("cph/2", "Failed").waitFor();
  await editor.command("crosscheck: Edit a Case");
  await editor.pick("cph/2");
  assert.equal(await editor.panel.getByLabel("Input").inputValue(), "5 5\n");
  await editor.screenshot("cph");
  await editor.panel.getByLabel("Input").fill("5 6");
  await editor.press("Save and run");
  await editor.caseRow("added-1", "Passed").waitFor();
  await editor.caseRow("cph/1", "Passed").waitFor();
  assert.equal(read(CPH_FILE), FILES[CPH_FILE]);
});

step("a missing interpreter is named", async () => {
  await editor.open("missing/answer.odd");
  await editor.command("crosscheck: Run All Cases");
  await editor.caseRow("only", "Errored").waitFor();
  await editor.notification("no-such-interpreter").waitFor();
  await editor.screenshot("missing");
  await editor.command("Notifications: Clear All Notifications");
});

step("a counterexample is found from a pasted statement, refused, and kept", async () => {
  const { panel } = editor;
  await editor.open("largest/mine.py");
  await editor.command("View: Toggle Panel Visibility");
  await editor.page.getByRole("button", { name: "Find a Counterexample" }).click();
  await panel.getByLabel("The statement").fill(STATEMENT);
  await startSearch("theirs.py", 30);
  await panel.getByText("Found a counterexample").waitFor();
  const shown = await Promise.all(["Input", "Output of mine.py", "Output of theirs.py"].map(shownText));
  assert.deepEqual(shown, ["1\n-1\n", "0\n", "-1\n"]);
  assert.deepEqual(list("largest"), ["mine.py", "theirs.py"]);
  await editor.screenshot("counterexample");

  // It assumes nothing, so only this input is left out.
  await editor.press("That is not legal");
  await panel.getByText("leave out the 1 input").waitFor();
  assert.notEqual(await shownText("Input"), "1\n-1\n");
  await panel.getByLabel("The rule that it breaks").fill("rows >= 3");
  await editor.press("That is not legal");
  await panel.getByText("unknown name `rows`").waitFor();
  await panel.getByLabel("The rule that it breaks").fill("n >= 3");
  await editor.press("That is not legal");
  await panel.getByText("leave out the 2 inputs").waitFor();
  assert.equal(await shownText("Input"), "3\n-1 -1 -1\n");

  await editor.press("Keep as a case");
  const name = /found\/\w+/.exec(await panel.getByText("Kept as the case").innerText())?.[0] ?? "";
  await editor.caseRow(name, "Failed").waitFor();
  assert.deepEqual([read(`largest/${name}.in`), read(`largest/${name}.out`)], ["3\n-1 -1 -1\n", "-1\n"]);
  await editor.screenshot("kept");
  await editor.press("Compare the outputs");
  await editor.page.locator(".editor-instance .monaco-diff-editor .original").getByText("-1").first().waitFor();
});

step("a doubtful counterexample says what it assumes, and markup in an output stays text", async () => {
  const { panel } = editor;
  await editor.open("doubt/markup.py");
  await editor.command("crosscheck: Find a Counterexample");
  await startSearch("total.py", 10);
  await panel.getByRole("listitem").getByText("may be negative").waitFor();
  assert.equal(await shownText("Output of markup.py"), `${MARKUP}\n`);
  assert.equal(await panel.locator("img, b, a").count(), 0);
  await editor.screenshot("doubtful");
});

step("after an assumption is refused, the search shows its progress and can be cancelled", async () => {
  const { panel } = editor;
  await panel.getByLabel("Seconds").fill("600");
  await editor.press("That is not legal");
  await panel.getByText(/Searching: [\d,]{3,} inputs tried/).waitFor();
  assert.notDeepEqual(runningBinaries(), []);
  await editor.screenshot("progress");
  await editor.press("Cancel");
  // A search that had to be killed could not say this.
  await panel.getByText(/Nothing had failed after [\d,]+ inputs/).waitFor();
  await panel.getByRole("listitem").getByText("min(a) >= 0").waitFor();
  await waitUntil("crosscheck has ended", () => runningBinaries().length === 0);
  await editor.screenshot("cancelled");
});

step("a search with no other solution says that it proved nothing", async () => {
  await startSearch("None", 2);
  await editor.panel.getByText("its outputs were not checked").waitFor();
  assert.equal(await editor.panel.locator("section h2").innerText(), "Nothing was proven: no output was checked");
  await editor.screenshot("alone");
});

step("a problem from Competitive Companion is opened with its samples", async () => {
  await editor.command("View: Close All Editor Groups");
  await editor.command("crosscheck: Receive Problems from Competitive Companion");
  const status = editor.page.getByText(`Receiving problems on port ${companionPort}`);
  await status.waitFor();
  const reply = await fetch(`http://127.0.0.1:${companionPort}/`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(FROM_COMPANION),
  });
  assert.equal(reply.status, 200);
  await editor.caseRow("sample-1").waitFor();
  await editor.retypeAndSave("a.py", SUM);
  await editor.caseRow("sample-1", "Passed").waitFor();
  await editor.screenshot("companion");
  await status.click();
  await waitUntil("crosscheck has ended", () => runningBinaries().length === 0);
});
