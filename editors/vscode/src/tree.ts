// A side bar view that shows one result as a tree of rows.

import * as vscode from "vscode";
import { fullName, icon, OPEN_COMMAND, pathAndLine } from "./items";
import type { Item } from "./protocol";

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

type Shown = "label" | "description" | "tooltip" | "iconPath" | "command" | "collapsibleState";

export interface Row extends Pick<vscode.TreeItem, Shown> {
  children?: Row[];
}

export function itemRow(item: Item, description = pathAndLine(item), children: Row[] = []): Row {
  return {
    label: fullName(item),
    description,
    tooltip: `${fullName(item)}\n${description}`,
    iconPath: icon(item),
    command: { title: "Open", command: OPEN_COMMAND, arguments: [item] },
    collapsibleState: children.length ? Collapsed : None,
    children,
  };
}

/** The tooltip holds what a narrow view cuts off. */
export function remarkRow(text: string, icon: "info" | "warning"): Row {
  return { label: text, tooltip: text, iconPath: new vscode.ThemeIcon(icon) };
}

export function groupRow(label: string, children: Row[], expanded = true): Row {
  const collapsibleState = children.length ? (expanded ? Expanded : Collapsed) : None;
  return { label, description: `(${children.length})`, collapsibleState, children };
}

export function groupBy<T, Key>(values: T[], keyOf: (value: T) => Key): [Key, T[]][] {
  const groups = new Map<Key, T[]>();
  for (const value of values) {
    const group = groups.get(keyOf(value)) ?? [];
    group.push(value);
    groups.set(keyOf(value), group);
  }
  return [...groups];
}

export class ResultTree implements vscode.Disposable {
  private rows: Row[] = [];
  private readonly changed = new vscode.EventEmitter<undefined>();
  private readonly view: vscode.TreeView<Row>;

  constructor(id: string) {
    this.view = vscode.window.createTreeView<Row>(id, {
      showCollapseAll: true,
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (row) => Object.assign(new vscode.TreeItem(""), row),
        getChildren: (row) => (row ? row.children : this.rows),
        getParent: () => undefined, // only top rows are ever revealed
      },
    });
  }

  async show(description: string, rows: Row[]): Promise<void> {
    this.rows = rows;
    this.view.description = description;
    this.changed.fire(undefined);
    if (rows[0]) await this.view.reveal(rows[0], { focus: true, select: false });
  }

  dispose(): void {
    this.view.dispose();
  }
}
