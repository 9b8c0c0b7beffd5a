// The server's workspace commands, as far as the extension reads them.

import type { Position, Range } from "vscode-languageclient/node";

export interface Item {
  name: string;
  kind: string;
  container: string | null;
  uri: string;
  range: Range;
  selectionRange: Range;
}

export interface Hit extends Item {
  code: string;
}

export interface Affected extends Item {
  depth: number;
  certainty: string;
  /** The chain from this item to the changed code. */
  via: Item[];
}

export interface Hits {
  results: Hit[];
  /** Why the answer may be short of the best. */
  notices?: string[];
}

export interface Impact {
  changed: (Item & { change: string })[];
  callers: Affected[];
  tests: Affected[];
  untested: Item[];
  risk: { level: string; reasons: string[] };
  notes: { title: string; body: string; uri: string }[];
  warnings: string[];
}

export interface Dead extends Item {
  confidence: string;
  reason: string;
}

export interface DeadCode {
  results: Dead[];
  warnings: string[];
}

export interface Status {
  files: number;
  indexed: number;
  skipped: unknown[];
  problems: string[];
  model: string | null;
  /** Null until the model is loaded. */
  device: string | null;
  search: { pendingFiles: number; vectors: number; pendingVectors: number; problem: string | null };
}

export interface Target {
  textDocument: { uri: string };
  position: Position;
}

type NoArguments = Record<string, never>;

export interface Commands {
  "cqs.status": { argument: NoArguments; result: Status };
  "cqs.reindex": { argument: NoArguments; result: Status };
  "cqs.search": { argument: { query: string; limit: number }; result: Hits };
  "cqs.similar": { argument: Target & { limit: number }; result: Hits };
  "cqs.impact": { argument: Target | NoArguments; result: Impact };
  "cqs.deadCode": { argument: NoArguments; result: DeadCode };
}
