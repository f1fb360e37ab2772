import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { plain } from "./messages";
import type { Server } from "./server";

const template = `# Every key is optional. Paths and patterns are relative to this file.
targets = ["radv:gfx1201"]  # Also "steam-deck", "nvk:sm86", "turnip:a750", "honeykrisp:m1" and more.
# include_dirs = ["include"]
# defines = { QUALITY = 2 }

[budget]  # A broken budget warns on save, and fails \`shadergauge check\`.
registers = 96
spills = 0
# min_occupancy = 50

# [[shader]]
# files = "post/*.hlsl"
# budget.registers = 32
`;

/** The nearest file replaces those above it whole, so a new one starts as a copy of the one that applied. */
function firstText(folder: string): string {
  for (let above = dirname(folder); above !== dirname(above); above = dirname(above)) {
    const parent = join(above, "shadergauge.toml");
    if (existsSync(parent)) {
      const advice = `# Copied from ${relative(folder, parent)}, which no longer applies here. Check its paths and patterns.`;
      return `${advice}\n${readFileSync(parent, "utf8").replace(/^\uFEFF/, "")}`;
    }
  }
  return template;
}

/** Opens the folder's shadergauge.toml, first making it if there is none. */
export async function createConfiguration(): Promise<void> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    throw new Error("open a folder first.");
  }
  const folder = folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick();
  if (folder) {
    const uri = vscode.Uri.joinPath(folder.uri, "shadergauge.toml");
    const edit = new vscode.WorkspaceEdit();
    edit.createFile(uri, { ignoreIfExists: true, contents: Buffer.from(firstText(folder.uri.fsPath)) });
    await vscode.workspace.applyEdit(edit);
    await vscode.window.showTextDocument(uri);
  }
}

export async function installRuntime(server: Server): Promise<void> {
  const folder = vscode.workspace.getConfiguration("shadergauge").get("runtimePath", "");
  const { stdout } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Installing shadergauge's GPU compilers" },
    () => promisify(execFile)(server.program, ["runtime", "install", ...(folder ? ["--runtime", folder] : [])]),
  );
  void vscode.window.showInformationMessage(plain(stdout));
  await server.restart();
}
