// Does in the editor what a user does, through a browser.

import * as path from "node:path";
import { chromium, type Browser, type FrameLocator, type Locator, type Page } from "playwright-core";
import { findProgram } from "./server";

export const SCREENSHOTS = path.resolve(__dirname, "..", "..", "screenshots");
/** Only a failing test waits so long. It allows for compiling on a busy machine. */
const PATIENCE_MS = 60_000;

export class Editor {
  private constructor(
    private readonly browser: Browser,
    readonly page: Page,
    private readonly address: string,
  ) {}

  static async start(address: string): Promise<Editor> {
    const browser = await chromium.launch({
      executablePath: findProgram(["chromium", "chromium-browser"], "install Chromium"),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(PATIENCE_MS);
    return new Editor(browser, page, address);
  }

  async stop(): Promise<void> {
    await this.browser.close();
  }

  async openFolder(folder: string): Promise<void> {
    await this.page.goto(`${this.address}/?folder=${encodeURIComponent(folder)}`);
    await this.page.locator(".monaco-workbench .statusbar").waitFor();
  }

  /** Types into the box of Ctrl-P, and gives the rows that it then offers. */
  async ask(text: string): Promise<Locator> {
    // Keys would not reach the editor from inside a panel.
    await this.page.locator(".command-center-quick-pick").click();
    await this.page.locator(".quick-input-box input").fill(text);
    return this.page.locator(".quick-input-list .monaco-list-row");
  }

  async pick(label: string): Promise<void> {
    const name = this.page.locator(".label-name").getByText(label, { exact: true });
    await this.page.locator(".quick-input-list .monaco-list-row").filter({ has: name }).first().click();
  }

  async command(name: string): Promise<void> {
    await this.ask(`>${name}`);
    await this.pick(name);
  }

  /** Opens the file with nothing beside it. */
  async open(file: string): Promise<void> {
    await this.command("View: Close All Editor Groups");
    await this.ask(file);
    await this.pick(path.basename(file));
    await this.editorOf(path.basename(file)).waitFor();
  }

  editorOf(name: string): Locator {
    return this.page.locator(`.editor-instance > .monaco-editor[data-uri$="/${encodeURIComponent(name)}"]`);
  }

  async retype(name: string, text: string): Promise<void> {
    await this.editorOf(name).locator(".view-lines").first().click();
    await this.page.keyboard.press("Control+A");
    await this.page.keyboard.insertText(text);
  }

  async retypeAndSave(name: string, text: string): Promise<void> {
    await this.retype(name, text);
    await this.page.keyboard.press("Control+S");
  }

  /** The row of the Testing view. Its state is such as "Passed". */
  caseRow(name: string, state = ""): Locator {
    const rows = this.page.locator(`.test-explorer .monaco-list-row[aria-label*="(${state}"]`);
    return rows.filter({ hasText: new RegExp(`^${name}`) });
  }

  /** A row that passed, and that the editor has dimmed since. */
  staleRow(name: string): Locator {
    return this.caseRow(name, "Passed").and(this.page.locator('[aria-label*="outdated"]'));
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-list-item-message").filter({ hasText: text });
  }

  get panel(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  async press(label: string): Promise<void> {
    await this.panel.getByRole("button", { name: label, exact: true }).click();
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: path.join(SCREENSHOTS, `${name}.png`) });
  }
}
