// The impact view: the risk and its reasons, callers by depth, tests, and the chain behind each.

import * as vscode from "vscode";
import { pathAndLine, stepsToChange } from "./items";
import type { Affected, Impact } from "./protocol";
import { groupBy, groupRow, itemRow, type Row } from "./tree";

/** Longer groups start folded, so that the tests below them stay in sight. */
const LONGEST_OPEN_GROUP = 10;

function affectedRow(affected: Affected): Row {
  const doubt = affected.certainty === "resolved" ? "" : `${affected.certainty} · `;
  const why = stepsToChange(affected).map((step) => ({
    ...itemRow(step),
    iconPath: new vscode.ThemeIcon("arrow-right"),
  }));
  return itemRow(affected, doubt + pathAndLine(affected), why);
}

export function impactRows({ risk, callers, tests }: Impact): Row[] {
  const reasons = risk.reasons.map((label) => ({ label }));
  const byDepth = groupBy(callers, ({ depth }) => depth).sort(([a], [b]) => a - b);
  return [
    { ...groupRow(`Risk: ${risk.level}`, reasons), description: undefined },
    ...byDepth.map(([depth, group]) =>
      groupRow(
        depth === 1 ? "Direct callers" : `Callers at depth ${depth}`,
        group.map(affectedRow),
        depth === 1 || group.length <= LONGEST_OPEN_GROUP,
      ),
    ),
    groupRow("Tests", tests.map(affectedRow)),
  ];
}
