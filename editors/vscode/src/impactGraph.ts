// Chooses the part of an impact that fits in a picture, and lays it out.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { fullName, identity, stepsToChange } from "./items";
import type { Affected, Impact, Item } from "./protocol";

const MOST_NODES = 40;
const NODE_HEIGHT = 40;
const CHARACTER_WIDTH = 7.3;

export interface Node extends NodeLabel {
  item: Item;
  role: "changed" | "caller" | "test";
  possible: boolean;
}

export type ImpactGraph = Graph<GraphLabel, Node, EdgeLabel>;

/** Alternates the likeliest tests with the nearest callers, so that neither crowds the other out. */
function byImportance({ callers, tests }: Impact): Affected[] {
  const ranked = (list: Affected[]) => list.map((affected, rank) => ({ affected, rank }));
  return [...ranked(callers.toSorted((a, b) => a.depth - b.depth)), ...ranked(tests)]
    .sort((a, b) => a.rank - b.rank)
    .map(({ affected }) => affected);
}

/** Edges run from a caller to what it calls. A chain is drawn whole or not at all. */
export function layOut(impact: Impact): ImpactGraph {
  const graph: ImpactGraph = new Graph();
  graph.setGraph({ rankdir: "RL", nodesep: 8, ranksep: 36, edgesep: 4 });
  graph.setDefaultEdgeLabel(() => ({}));
  const all = byImportance(impact);
  const tests = new Set(impact.tests.map(identity));
  const changed = new Set(all.map((each) => identity(stepsToChange(each).at(-1) ?? each)));
  const possible = new Set(all.filter((each) => each.certainty !== "resolved").map(identity));

  for (const affected of all) {
    const chain = [affected, ...stepsToChange(affected)];
    const unseen = chain.filter((item) => !graph.hasNode(identity(item)));
    if (graph.nodeCount() + unseen.length > MOST_NODES) continue;
    for (const item of unseen) {
      const id = identity(item);
      graph.setNode(id, {
        item,
        role: changed.has(id) ? "changed" : tests.has(id) ? "test" : "caller",
        possible: possible.has(id),
        width: Math.min(Math.max(fullName(item).length, 16), 34) * CHARACTER_WIDTH + 24,
        height: NODE_HEIGHT,
      });
    }
    graph.setPath(chain.map(identity));
  }
  if (graph.nodeCount()) layout(graph);
  return graph;
}
