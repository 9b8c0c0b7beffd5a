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

export interface Impact {
  callers: Affected[];
  tests: Affected[];
  risk: { level: string; reasons: string[] };
}

export interface Dead extends Item {
  confidence: string;
  reason: string;
}

export interface Status {
  files: number;
  indexed: number;
  skipped: unknown[];
  search: { model: string; device: string | null; chunks: number; embedded: number };
}

export interface Target {
  textDocument: { uri: string };
  position: Position;
}

type NoArguments = Record<string, never>;

export interface Commands {
  "cqs.status": { argument: NoArguments; result: Status };
  "cqs.reindex": { argument: NoArguments; result: Status };
  "cqs.search": { argument: { query: string; limit: number }; result: { results: Hit[] } };
  "cqs.similar": { argument: Target & { limit: number }; result: { results: Hit[] } };
  "cqs.impact": { argument: Target | NoArguments; result: Impact };
  "cqs.deadCode": { argument: NoArguments; result: { results: Dead[] } };
}
