// Search and "find similar" in a quick pick that previews the selected hit.

import * as vscode from "vscode";
import { errorText } from "./errors";
import { fullName, icon, open, pathAndLine } from "./items";
import type { Hit, Hits, Target } from "./protocol";
import type { Server } from "./server";

const LIMIT = 30;
const TYPING_PAUSE_MS = 80;

interface Choice extends vscode.QuickPickItem {
  hit?: Hit;
}

/** A quick pick draws `$(name)` as an icon unless it is escaped. */
function literal(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}

function choice(hit: Hit): Choice {
  return {
    hit,
    iconPath: icon(hit),
    label: literal(fullName(hit)),
    description: literal(pathAndLine(hit)),
    detail: literal(hit.code.slice(0, 400).replace(/\s+/g, " ").trim()),
  };
}

function choices({ results, notices = [] }: Hits): Choice[] {
  return [
    ...(results.length ? results.map(choice) : [{ label: "No results" }]),
    ...notices.map((notice) => ({ label: `$(info) ${literal(notice)}` })),
  ];
}

/** A picker that opens the accepted hit, or returns to where the user was. */
function previewingPicker(title: string): vscode.QuickPick<Choice> {
  const picker = vscode.window.createQuickPick<Choice>();
  picker.title = title;
  // Keeps the server's ranking; otherwise labels that resemble the query move to the top.
  Object.assign(picker, { sortByLabel: false });

  const origin = vscode.window.activeTextEditor;
  const originSelection = origin?.selection;
  const highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
  });
  let previewed = false;
  let accepted: Hit | undefined;

  async function preview(hit: Hit): Promise<void> {
    previewed = true;
    const editor = await open(hit, { preview: true, preserveFocus: true });
    const { start, end } = hit.range;
    editor.setDecorations(highlight, [new vscode.Range(start.line, 0, end.line, 0)]);
  }

  picker.onDidChangeActive(([active]) => {
    if (active?.hit) void preview(active.hit);
  });
  picker.onDidAccept(() => {
    accepted = picker.activeItems[0]?.hit;
    if (accepted) picker.hide();
  });
  picker.onDidHide(() => {
    highlight.dispose();
    picker.dispose();
    if (accepted) {
      void open(accepted, { preview: false });
    } else if (previewed && origin) {
      const { document, viewColumn } = origin;
      void vscode.window.showTextDocument(document, { viewColumn, selection: originSelection });
    }
  });
  return picker;
}

export function search(server: Server): void {
  const picker = previewingPicker("Search Code");
  picker.placeholder = "A question, keywords or part of a name";
  let pause: NodeJS.Timeout | undefined;
  let request: vscode.CancellationTokenSource | undefined;

  function abandon(): void {
    clearTimeout(pause);
    request?.cancel();
  }

  async function choicesFor(query: string, token: vscode.CancellationToken): Promise<Choice[]> {
    if (!query) return [];
    try {
      return choices(await server.run("cqs.search", { query, limit: LIMIT }, token));
    } catch (error) {
      return [{ label: `$(error) ${literal(errorText(error))}` }];
    }
  }

  async function update(): Promise<void> {
    request = new vscode.CancellationTokenSource();
    const { token } = request;
    const found = await choicesFor(picker.value.trim(), token);
    if (token.isCancellationRequested) return;
    picker.items = found.map((each) => ({ ...each, alwaysShow: true }));
    picker.busy = false;
  }

  picker.onDidChangeValue(() => {
    abandon();
    picker.busy = true;
    pause = setTimeout(() => void update(), TYPING_PAUSE_MS);
  });
  picker.onDidHide(abandon);
  picker.show();
}

export async function findSimilar(
  server: Server,
  target: Target,
  token: vscode.CancellationToken,
): Promise<void> {
  const hits = await server.run("cqs.similar", { ...target, limit: LIMIT }, token);
  const picker = previewingPicker("Similar Code");
  picker.placeholder = "Filter by name or path";
  picker.matchOnDescription = true;
  picker.items = choices(hits);
  picker.show();
}
