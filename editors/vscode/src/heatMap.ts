import * as vscode from "vscode";
import { type LinePressure, type Pressure, pressureRequest } from "./protocol";
import type { Server } from "./server";

const levels = 8;

/** The count of live registers, on a colour that stays green until the last quarter of the scale. */
function decorationFor(registers: number, level: number): vscode.TextEditorDecorationType {
  const hue = Math.min(130, (4 * 130 * (levels - level)) / levels / 1.5);
  const colour = `hsl(${Math.round(hue)}, 65%, 62%)`;
  const box = `<rect y="1" width="18" height="16" rx="2" fill="${colour}" fill-opacity="${level > levels / 2 ? 1 : 0.7}"/>`;
  const text = `<text x="9" y="13" font-family="sans-serif" font-size="${registers > 99 ? 9 : 11}" text-anchor="middle">${registers}</text>`;
  const picture = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 18 18">${box}${text}</svg>`;
  return vscode.window.createTextEditorDecorationType({
    gutterIconPath: vscode.Uri.parse(`data:image/svg+xml;base64,${Buffer.from(picture).toString("base64")}`),
    gutterIconSize: "contain",
    overviewRulerColor: level >= levels - 1 ? colour : undefined,
    overviewRulerLane: vscode.OverviewRulerLane.Left,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

function levelOf(line: LinePressure, pressure: Pressure): number {
  return line.spills > 0 ? levels : Math.min(levels, Math.floor((levels * line.liveRegisters) / pressure.fullScale));
}

/** Register pressure by line, in the gutter and the overview ruler. */
export function showHeatMap(server: Server): vscode.Disposable {
  const decorations = new Map<string, vscode.TextEditorDecorationType>();
  const drawn = new WeakMap<vscode.TextEditor, vscode.TextEditorDecorationType[]>();

  function marksOf(pressure: Pressure): Map<vscode.TextEditorDecorationType, vscode.Range[]> {
    const marks = new Map<vscode.TextEditorDecorationType, vscode.Range[]>();
    for (const line of pressure.lines.filter(({ line }) => line >= 0)) {
      const level = levelOf(line, pressure);
      const key = `${line.liveRegisters} ${level}`;
      const decoration = decorations.get(key) ?? decorationFor(line.liveRegisters, level);
      decorations.set(key, decoration);
      marks.set(decoration, [...(marks.get(decoration) ?? []), new vscode.Range(line.line, 0, line.line, 0)]);
    }
    return marks;
  }

  async function draw(editor: vscode.TextEditor): Promise<void> {
    const pressure = vscode.workspace.getConfiguration("shadergauge").get("heatMap")
      ? await server.about(editor.document, (client, params) => client.sendRequest(pressureRequest, params))
      : undefined;
    if (pressure && pressure.version !== editor.document.version) {
      return; // The editor has moved the marks with the text, and another update is on its way.
    }
    const marks = pressure && marksOf(pressure);
    for (const decoration of new Set([...(drawn.get(editor) ?? []), ...(marks?.keys() ?? [])])) {
      editor.setDecorations(decoration, marks?.get(decoration) ?? []);
    }
    drawn.set(editor, [...(marks?.keys() ?? [])]);
  }

  function drawAll(uri?: string): void {
    for (const editor of vscode.window.visibleTextEditors) {
      if (uri === undefined || editor.document.uri.toString() === uri) {
        void draw(editor);
      }
    }
  }

  return vscode.Disposable.from(
    { dispose: () => decorations.forEach((decoration) => decoration.dispose()) },
    server.onUpdate(drawAll),
    vscode.window.onDidChangeVisibleTextEditors(() => drawAll()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("shadergauge") && drawAll()),
  );
}
