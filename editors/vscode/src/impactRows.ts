// The impact view: the risk and its reasons, callers by depth, tests, and the chain behind each.

import * as vscode from "vscode";
import { pathAndLine, stepsToChange } from "./items";
import type { Affected, Impact } from "./protocol";
import { groupBy, groupRow, itemRow, remarkRow, type Row } from "./tree";

/** Longer and deeper groups start folded, so that the tests below them stay in sight. */
const LONGEST_OPEN_GROUP = 10;

function affectedRow(affected: Affected): Row {
  const doubt = affected.certainty === "resolved" ? "" : `${affected.certainty} · `;
  const why = stepsToChange(affected).map((step) => ({
    ...itemRow(step),
    iconPath: new vscode.ThemeIcon("arrow-right"),
  }));
  return itemRow(affected, doubt + pathAndLine(affected), why);
}

function noteRow({ title, body, uri }: Impact["notes"][number]): Row {
  return {
    label: title,
    tooltip: body,
    iconPath: new vscode.ThemeIcon("note"),
    command: { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(uri)] },
  };
}

function groupIfAny(label: string, rows: Row[]): Row[] {
  return rows.length ? [groupRow(label, rows, rows.length <= LONGEST_OPEN_GROUP)] : [];
}

export function impactRows(impact: Impact): Row[] {
  const { risk, callers, tests, untested, notes, warnings } = impact;
  const reasons = [...new Set([...risk.reasons, ...warnings])].map((text) =>
    remarkRow(text, warnings.includes(text) ? "warning" : "info"),
  );
  const changed = impact.changed
    .filter(({ change }) => change !== "target")
    .map((item) => itemRow(item, `${item.change} · ${pathAndLine(item)}`));
  const byDepth = groupBy(callers, ({ depth }) => depth).sort(([a], [b]) => a - b);
  return [
    { ...groupRow(`Risk: ${risk.level}`, reasons), description: undefined },
    ...groupIfAny("Changed", changed),
    ...byDepth.map(([depth, group]) =>
      groupRow(
        depth === 1 ? "Direct callers" : `Callers at depth ${depth}`,
        group.map(affectedRow),
        depth === 1 || (depth === 2 && group.length <= LONGEST_OPEN_GROUP),
      ),
    ),
    groupRow("Tests", tests.map(affectedRow)),
    ...groupIfAny(
      "Reached by no test",
      untested.map((item) => itemRow(item)),
    ),
    ...groupIfAny("Notes", notes.map(noteRow)),
  ];
}
