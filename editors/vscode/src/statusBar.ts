import * as vscode from "vscode";
import { type Entry, resultsRequest, targetsRequest } from "./protocol";
import type { Choice, Server } from "./server";

async function resultsOf(
  server: Server,
  editor: vscode.TextEditor | undefined,
): Promise<{ entries: Entry[]; variants: string[] } | undefined> {
  return editor && server.about(editor.document, (client, params) => client.sendRequest(resultsRequest, params));
}

/** The entry point that the cursor is in or below, or else the first, on the first target. */
function entryAt(entries: Entry[], line: number): Entry | undefined {
  const start = Math.max(...entries.map((entry) => entry.line).filter((entryLine) => entryLine <= line));
  return entries.find((entry) => entry.line === start) ?? entries[0];
}

export async function entryAtCursor(server: Server, editor: vscode.TextEditor): Promise<Entry | undefined> {
  return entryAt((await resultsOf(server, editor))?.entries ?? [], editor.selection.active.line);
}

/** `$(name)` would be drawn as an icon. */
function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

export function showStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("shadergauge.figures", vscode.StatusBarAlignment.Left);
  item.name = "shadergauge";
  item.command = "shadergauge.pick";
  item.tooltip = "shadergauge: pick a target or a variant";
  let entries: Entry[] | undefined;

  function draw(): void {
    const editor = vscode.window.activeTextEditor;
    if (!editor || !entries) {
      item.hide();
      return;
    }
    const entry = entryAt(entries, editor.selection.active.line);
    item.text = `$(dashboard) ${entry ? withoutIcons(entry.label) : "no figures"}`;
    item.backgroundColor = entry?.overBudget ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    item.show();
  }

  async function update(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const results = await resultsOf(server, editor);
    if (editor === vscode.window.activeTextEditor) {
      entries = results?.entries;
      draw();
    }
  }

  return vscode.Disposable.from(
    item,
    server.onUpdate(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeTextEditorSelection(draw),
  );
}

interface Pick extends vscode.QuickPickItem {
  change?: Choice;
}

async function picksFor(server: Server): Promise<Pick[]> {
  const variants = (await resultsOf(server, vscode.window.activeTextEditor))?.variants ?? [];
  const { targets } = await (await server.connection()).sendRequest(targetsRequest);
  const heading = (label: string): Pick => ({ label, kind: vscode.QuickPickItemKind.Separator });
  const pick = (label: string, isChosen: boolean, change: Choice, description?: string): Pick => ({
    label: `$(${isChosen ? "check" : "blank"}) ${withoutIcons(label)}`,
    description,
    change,
  });
  const chosen = server.choice;
  const variantPicks = [
    heading("Variant"),
    pick("All variants", !chosen.variant, { variant: undefined }, "The hint shows the worst"),
    ...variants.map((variant) => pick(variant, variant === chosen.variant, { variant })),
  ];
  return [
    ...(variants.length > 0 ? variantPicks : []),
    heading("Target"),
    pick("The project's targets", !chosen.targets, { targets: undefined }, "From shadergauge.toml or your settings"),
    ...targets
      .filter(({ available }) => available)
      .map(({ target, description }) =>
        pick(target, target === chosen.targets?.[0], { targets: [target] }, description),
      ),
  ];
}

export async function pickTargetOrVariant(server: Server): Promise<void> {
  const options = { placeHolder: "Show figures for which target or variant?", matchOnDescription: true };
  const picked = await vscode.window.showQuickPick(picksFor(server), options);
  if (picked?.change) {
    await server.choose(picked.change);
  }
}
