// Notifications. They may quote a compiler or a web page, so nothing in them may become a link.

import * as vscode from "vscode";

function plain(text: string): string {
  return `crosscheck: ${text.replaceAll("](", "] (")}`;
}

/** Gives the button that was pressed, if any. */
export function ask(error: string, button: string): Thenable<string | undefined> {
  return vscode.window.showErrorMessage(plain(error), button);
}

export function showError(text: string): void {
  void vscode.window.showErrorMessage(plain(text));
}

export function showWarning(text: string): void {
  void vscode.window.showWarningMessage(plain(text));
}

export function showNews(text: string): void {
  void vscode.window.showInformationMessage(plain(text));
}
