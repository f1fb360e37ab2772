import * as vscode from "vscode";
import type { ProvideInlayHintsSignature } from "vscode-languageclient/node";

const firstReminderMs = 100;
const lastReminderMs = 6400;

/**
 * VS Code drops a request to refresh hints that comes while it waits for hints, and would then show old figures until
 * the next edit. So the request is repeated until it has asked about each document that changed.
 */
export class Hints implements vscode.Disposable {
  private readonly reminders = new Map<string, NodeJS.Timeout>();

  constructor(private readonly refresh: (document: vscode.TextDocument) => void) {}

  noticeUpdate(uri: string, delayMs = firstReminderMs): void {
    this.forget(uri);
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
    // It never asks if hints are switched off.
    if (editor && delayMs <= lastReminderMs) {
      const remind = (): void => {
        this.refresh(editor.document);
        this.noticeUpdate(uri, 2 * delayMs);
      };
      this.reminders.set(uri, setTimeout(remind, delayMs));
    }
  }

  async provide(
    document: vscode.TextDocument,
    range: vscode.Range,
    token: vscode.CancellationToken,
    next: ProvideInlayHintsSignature,
  ): Promise<vscode.InlayHint[]> {
    this.forget(document.uri.toString());
    const hints = (await next(document, range, token)) ?? [];
    // VS Code cuts a long label after 50 characters and pads the cut, even inside a word.
    for (const hint of hints) {
      if (typeof hint.label === "string") {
        hint.label = hint.label.split(/(?<= )/).map((word) => new vscode.InlayHintLabelPart(word));
      }
    }
    return hints;
  }

  dispose(): void {
    this.reminders.forEach(clearTimeout);
  }

  private forget(uri: string): void {
    clearTimeout(this.reminders.get(uri));
    this.reminders.delete(uri);
  }
}
