// How the server's items are named, drawn and opened.

import * as vscode from "vscode";
import type { Affected, Item } from "./protocol";

export const OPEN_COMMAND = "cqs-lsp.open";

export type Place = Pick<Item, "uri" | "selectionRange">;

const ICONS: Record<string, string> = {
  class: "symbol-class",
  constant: "symbol-constant",
  constructor: "symbol-constructor",
  enum: "symbol-enum",
  field: "symbol-field",
  file: "symbol-file",
  function: "symbol-function",
  interface: "symbol-interface",
  method: "symbol-method",
  module: "symbol-module",
  property: "symbol-property",
  section: "book",
  struct: "symbol-struct",
  variable: "symbol-variable",
};

export function icon(item: Item): vscode.ThemeIcon {
  return new vscode.ThemeIcon(ICONS[item.kind] ?? "symbol-misc");
}

export function fullName(item: Item): string {
  return item.container ? `${item.container}.${item.name}` : item.name;
}

export function relativePath(item: Place): string {
  return vscode.workspace.asRelativePath(vscode.Uri.parse(item.uri));
}

export function pathAndLine(item: Place): string {
  return `${relativePath(item)}:${item.selectionRange.start.line + 1}`;
}

export function identity({ uri, selectionRange: { start } }: Place): string {
  return `${uri}#${start.line}:${start.character}`;
}

/** The steps after `affected` on its way to the changed code, which is the last. */
export function stepsToChange(affected: Affected): Item[] {
  return affected.via.filter((step) => identity(step) !== identity(affected));
}

export function open(item: Place, options?: vscode.TextDocumentShowOptions) {
  const { line, character } = item.selectionRange.start;
  const selection = new vscode.Range(line, character, line, character);
  return vscode.window.showTextDocument(vscode.Uri.parse(item.uri), { selection, ...options });
}
