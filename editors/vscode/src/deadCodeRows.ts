// The dead code view: definitions by confidence, then by file, each with its reason.

import * as vscode from "vscode";
import { relativePath } from "./items";
import type { Dead, DeadCode } from "./protocol";
import { groupBy, groupRow, itemRow, remarkRow, type Row } from "./tree";

const CONFIDENCE_ORDER = ["high", "medium", "low"];

function fileRows(results: Dead[]): Row[] {
  return groupBy(results, relativePath).map(([path, group]) => ({
    ...groupRow(
      path,
      group.map((dead) => itemRow(dead, dead.reason)),
    ),
    iconPath: new vscode.ThemeIcon("file"),
  }));
}

function confidenceRows(results: Dead[]): Row[] {
  if (!results.length) return [{ label: "No dead code was found" }];
  return groupBy(results, ({ confidence }) => confidence)
    .sort(([a], [b]) => CONFIDENCE_ORDER.indexOf(a) - CONFIDENCE_ORDER.indexOf(b))
    .map(([confidence, group]) => ({
      ...groupRow(`Confidence: ${confidence}`, fileRows(group)),
      description: `(${group.length})`,
    }));
}

export function deadCodeRows({ results, warnings }: DeadCode): Row[] {
  return [...warnings.map((text) => remarkRow(text, "warning")), ...confidenceRows(results)];
}
