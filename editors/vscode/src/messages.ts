import * as vscode from "vscode";

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A notification turns `[text](command:...)` into a link, and a file's name can hold that. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (");
}

/** Shows an error with a button for each remedy. A remedy is a command and its arguments. */
export async function showError(message: string, remedies: Record<string, [string, ...unknown[]]> = {}): Promise<void> {
  const chosen = await vscode.window.showErrorMessage(plain(message), ...Object.keys(remedies));
  const remedy = remedies[chosen ?? ""];
  if (remedy) {
    await vscode.commands.executeCommand(...remedy);
  }
}
