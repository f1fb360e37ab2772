import * as vscode from "vscode";
import { type LinePressure, type Pressure, pressureRequest } from "./protocol";
import type { Server } from "./server";

const levels = 8;
/** Below this many registers no GPU loses a wave, so a small shader's own peak is not drawn as hot. */
const leastFullScale = 48;

function decorationFor(level: number): vscode.TextEditorDecorationType {
  const colour = `hsl(${Math.round(130 * (1 - level / levels))}, 70%, 50%)`;
  const bar = `<rect width="${(16 * level) / levels}" height="16" fill="${colour}"/>`;
  const picture = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">${bar}</svg>`;
  return vscode.window.createTextEditorDecorationType({
    gutterIconPath: vscode.Uri.parse(`data:image/svg+xml;base64,${Buffer.from(picture).toString("base64")}`),
    gutterIconSize: "contain",
    overviewRulerColor: level > levels / 2 ? colour : undefined,
    overviewRulerLane: vscode.OverviewRulerLane.Left,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

function levelOf(line: LinePressure, pressure: Pressure): number {
  const share = line.liveRegisters / Math.max(pressure.peakRegisters, leastFullScale);
  return line.spills > 0 ? levels : Math.ceil(levels * share);
}

/** Register pressure by line, in the gutter and the overview ruler. */
export function showHeatMap(server: Server): vscode.Disposable {
  const decorations = Array.from({ length: levels }, (_, index) => decorationFor(index + 1));

  async function draw(editor: vscode.TextEditor): Promise<void> {
    const pressure = vscode.workspace.getConfiguration("shadergauge").get("heatMap")
      ? await server.about(editor.document, (client, params) => client.sendRequest(pressureRequest, params))
      : undefined;
    if (pressure && pressure.version !== editor.document.version) {
      return; // The editor has moved the marks with the text, and another update is on its way.
    }
    decorations.forEach((decoration, index) => {
      const lines = pressure?.lines.filter((line) => levelOf(line, pressure) === index + 1) ?? [];
      editor.setDecorations(
        decoration,
        lines.map(({ line }) => new vscode.Range(line, 0, line, 0)),
      );
    });
  }

  function drawAll(uri?: string): void {
    for (const editor of vscode.window.visibleTextEditors) {
      if (uri === undefined || editor.document.uri.toString() === uri) {
        void draw(editor);
      }
    }
  }

  return vscode.Disposable.from(
    ...decorations,
    server.onUpdate(drawAll),
    vscode.window.onDidChangeVisibleTextEditors(() => drawAll()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("shadergauge") && drawAll()),
  );
}
