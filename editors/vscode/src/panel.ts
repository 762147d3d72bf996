// A panel beside the editor. Its page is fixed, and all that it shows comes later, as messages.

import * as vscode from "vscode";
import { showError } from "./notices";

export class Panel<To> {
  private readonly panel: vscode.WebviewPanel;
  private readonly isReady: Promise<void>;
  private isClosed = false;

  /** `script` names a file of `webview/`. */
  constructor(home: vscode.Uri, script: string, title: string, onMessage: (message: never) => Promise<void>) {
    const files = vscode.Uri.joinPath(home, "out", "webview");
    this.panel = vscode.window.createWebviewPanel(`crosscheck.${script}`, title, vscode.ViewColumn.Beside, {
      enableScripts: true,
      retainContextWhenHidden: true,
      localResourceRoots: [files],
    });
    this.panel.onDidDispose(() => (this.isClosed = true));
    const { webview } = this.panel;
    this.isReady = new Promise((resolve) => {
      webview.onDidReceiveMessage((message: unknown) => {
        if (message === "ready") {
          resolve();
        } else {
          onMessage(message as never).catch((cause: unknown) => showError(String(cause)));
        }
      });
    });
    const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(files, name)).toString();
    const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
    webview.html = `<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="${policy}">
          <link rel="stylesheet" href="${address("style.css")}">
        </head>
        <body><script type="module" src="${address(`${script}.js`)}"></script></body>
      </html>`;
  }

  send(message: To): void {
    void this.isReady.then(() => this.isClosed || this.panel.webview.postMessage(message));
  }

  onClose(listener: () => void): void {
    this.panel.onDidDispose(listener);
  }

  reveal(): void {
    this.panel.reveal();
  }

  close(): void {
    this.panel.dispose();
  }
}
