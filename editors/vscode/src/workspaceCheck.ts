import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import * as vscode from "vscode";
import { WorkDoneProgress } from "vscode-languageclient/node";
import { checkRequest, type Report, type ReportDiagnostic } from "./protocol";
import type { Server } from "./server";

function convert(found: ReportDiagnostic): vscode.Diagnostic {
  const start = new vscode.Position(found.line - 1, found.column - 1);
  const severity = found.severity === "error" ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  const diagnostic = new vscode.Diagnostic(new vscode.Range(start, start), found.message, severity);
  diagnostic.source = "shadergauge";
  diagnostic.code = found.code;
  return diagnostic;
}

/** Checks every shader of the workspace, and lists in Problems what it finds in those that are not open. */
export class WorkspaceCheck implements vscode.Disposable {
  private readonly problems = vscode.languages.createDiagnosticCollection("shadergauge check");
  // An open file has the server's own, newer diagnostics.
  private readonly opening = vscode.workspace.onDidOpenTextDocument((document) => this.problems.delete(document.uri));

  constructor(private readonly server: Server) {}

  async run(): Promise<void> {
    const options = { location: vscode.ProgressLocation.Notification, title: "Checking shaders", cancellable: true };
    const report = await vscode.window.withProgress(options, (progress, token) => this.request(progress, token));
    if (report) {
      this.show(report);
      void vscode.window.showInformationMessage(`shadergauge: ${report.summary}.`);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.problems, this.opening).dispose();
  }

  private async request(
    progress: vscode.Progress<{ message?: string; increment?: number }>,
    token: vscode.CancellationToken,
  ): Promise<Report | undefined> {
    const client = await this.server.connection();
    const workDoneToken = randomUUID();
    let shown = 0;
    const listening = client.onProgress(WorkDoneProgress.type, workDoneToken, (value) => {
      if (value.kind === "report") {
        progress.report({ message: value.message, increment: (value.percentage ?? shown) - shown });
        shown = value.percentage ?? shown;
      }
    });
    try {
      return await client.sendRequest(checkRequest, { workDoneToken }, token);
    } catch (error) {
      if (token.isCancellationRequested) {
        return undefined;
      }
      throw error;
    } finally {
      listening.dispose();
    }
  }

  private show(report: Report): void {
    const open = new Set(vscode.workspace.textDocuments.map((document) => document.fileName));
    // A compile error is the same on every target.
    const distinct = new Map(
      report.results.flatMap((result) => result.diagnostics).map((found) => [JSON.stringify(found), found]),
    );
    const entries: [vscode.Uri, vscode.Diagnostic[]][] = [];
    for (const found of distinct.values()) {
      const path = resolve(report.root, found.file);
      if (found.severity !== "information" && !open.has(path)) {
        entries.push([vscode.Uri.file(path), [convert(found)]]);
      }
    }
    this.problems.clear();
    this.problems.set(entries);
    if (entries.length > 0) {
      void vscode.commands.executeCommand("workbench.panel.markers.view.focus");
    }
  }
}
