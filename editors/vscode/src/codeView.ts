import { posix } from "node:path";
import * as vscode from "vscode";
import { reasonOf } from "./messages";
import { type CodeParams, codeRequest } from "./protocol";
import { type Server, shaders } from "./server";
import { entryAtCursor } from "./statusBar";

const scheme = "shadergauge";

/** The disassembly, or the IR, as a read-only document that follows the shader's edits. */
export class CodeView implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly lastGood = new Map<string, string>();
  private readonly renamed = new Map<string, string>();
  private readonly subscriptions: vscode.Disposable;

  readonly onDidChange = this.changes.event;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      this.changes,
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.workspace.onDidCloseTextDocument((document) => this.lastGood.delete(document.uri.toString())),
      vscode.workspace.onDidRenameFiles(({ files }) => this.noticeRenames(files)),
      server.onCodeRequest((params) => this.open(params)),
      server.onUpdate((source) => this.follow(source)),
      vscode.window.onDidChangeVisibleTextEditors(() => this.follow()),
    );
  }

  async openAtCursor(kind: "isa" | "ir"): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor || vscode.languages.match(shaders, editor.document) === 0) {
      throw new Error("open a shader first.");
    }
    const entry = (await entryAtCursor(this.server, editor))?.entry;
    await this.open({ textDocument: { uri: editor.document.uri.toString() }, kind, entry });
  }

  async provideTextDocumentContent(uri: vscode.Uri, token: vscode.CancellationToken): Promise<string> {
    try {
      const { text } = await (await this.server.connection()).sendRequest(codeRequest, this.paramsOf(uri), token);
      this.lastGood.set(uri.toString(), text);
      return text;
    } catch (error) {
      const last = this.lastGood.get(uri.toString());
      return `; ${last ? "Out of date" : "No code"}: ${reasonOf(error)}\n${last ?? ""}`;
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async open(params: CodeParams): Promise<void> {
    const name = posix.basename(vscode.Uri.parse(params.textDocument.uri).path);
    const entry = params.entry === "main" ? undefined : params.entry;
    const title = [name, entry, params.target, params.kind === "ir" ? "(IR)" : "(ISA)"].filter(Boolean).join(" ");
    const uri = vscode.Uri.from({ scheme, path: `/${title}`, query: JSON.stringify(params) });
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.languages.setTextDocumentLanguage(document, "shadergauge-isa");
    await vscode.window.showTextDocument(uri, {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
      preview: false,
    });
  }

  private paramsOf(uri: vscode.Uri): CodeParams {
    const params = JSON.parse(uri.query) as CodeParams;
    return { ...params, textDocument: { uri: this.renamed.get(params.textDocument.uri) ?? params.textDocument.uri } };
  }

  private noticeRenames(files: vscode.FileRenameEvent["files"]): void {
    for (const { oldUri, newUri } of files) {
      const earlier = [...this.renamed].filter(([, now]) => now === oldUri.toString()).map(([first]) => first);
      [...earlier, oldUri.toString()].forEach((first) => this.renamed.set(first, newUri.toString()));
      this.renamed.delete(newUri.toString());
    }
    this.follow();
  }

  /** Only what is in sight is worth a compile. */
  private follow(source?: string): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      if (document.uri.scheme === scheme && (!source || this.paramsOf(document.uri).textDocument.uri === source)) {
        this.changes.fire(document.uri);
      }
    }
  }
}
