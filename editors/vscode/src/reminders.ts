import * as vscode from "vscode";

const firstReminderMs = 100;
const lastReminderMs = 6400;

/**
 * VS Code drops a request to refresh hints that comes while it waits for hints, and one for lenses when the editor loses
 * the focus. It would then show old figures, so the request is repeated until it has asked about each changed document.
 */
export class Reminders implements vscode.Disposable {
  private readonly reminders = new Map<string, NodeJS.Timeout>();

  constructor(private readonly refresh: (document: vscode.TextDocument) => void) {}

  noticeUpdate(uri: string, delayMs = firstReminderMs): void {
    this.forget(uri);
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
    // It never asks if they are switched off.
    if (editor && delayMs <= lastReminderMs) {
      const remind = (): void => {
        this.refresh(editor.document);
        this.noticeUpdate(uri, 2 * delayMs);
      };
      this.reminders.set(uri, setTimeout(remind, delayMs));
    }
  }

  dispose(): void {
    this.reminders.forEach(clearTimeout);
  }

  forget(uri: string): void {
    clearTimeout(this.reminders.get(uri));
    this.reminders.delete(uri);
  }
}
