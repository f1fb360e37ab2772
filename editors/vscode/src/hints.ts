import * as vscode from "vscode";

/** VS Code cuts a long label after 50 characters and pads the cut, even inside a word. */
export function splitIntoWords(hints: vscode.InlayHint[]): vscode.InlayHint[] {
  for (const hint of hints) {
    if (typeof hint.label === "string") {
      hint.label = hint.label.split(/(?<= )/).map((word) => new vscode.InlayHintLabelPart(word));
    }
  }
  return hints;
}
