// The status bar item: what the server is doing, and the device that search runs on.

import * as vscode from "vscode";
import { errorText } from "./errors";
import type { Status } from "./protocol";
import type { Phase, Progress, Server } from "./server";

export const MENU_COMMAND = "cqs-lsp.menu";

/** The server reports no progress while it loads the model, or embeds only a little. */
const RECHECK_MS = 3000;

function isSettled({ model, device, search }: Status): boolean {
  if (search.pendingFiles) return false;
  return !model || search.problem !== null || (device !== null && !search.pendingVectors);
}

function textOf({ device, problems, search }: Status): string {
  const icon = search.problem !== null || problems.length ? "warning" : "check";
  return `$(${icon}) cqs${device ? `: ${device}` : ""}`;
}

function tooltipOf({ files, indexed, skipped, problems, model, search }: Status): string {
  return [
    `${indexed} of ${files} files indexed, ${skipped.length} skipped`,
    model
      ? `${search.vectors} of ${search.vectors + search.pendingVectors} blocks embedded by ${model}`
      : "No model is set, so search ranks by words",
    ...(search.problem ? [search.problem] : []),
    ...problems,
  ].join("\n");
}

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Right,
  );
  private activity = "";
  /** Counts what was shown, so that a slow status answer cannot replace a newer state. */
  private shown = 0;
  private recheck?: NodeJS.Timeout;

  constructor(private readonly server: Server) {
    this.item.name = "cqs-lsp";
    this.item.command = MENU_COMMAND;
    this.showPhase("starting");
    this.item.show();
    server.onPhase(this.showPhase.bind(this));
    server.onProgress(this.showProgress.bind(this));
  }

  dispose(): void {
    clearTimeout(this.recheck);
    this.item.dispose();
  }

  async refresh(): Promise<void> {
    const before = this.shown;
    try {
      const status = await this.server.run("cqs.status", {});
      if (this.shown !== before) return;
      this.show(textOf(status), tooltipOf(status));
      if (!isSettled(status)) this.recheck = setTimeout(() => void this.refresh(), RECHECK_MS);
    } catch (error) {
      if (this.shown === before) this.show("$(warning) cqs", errorText(error));
    }
  }

  private showPhase(phase: Phase): void {
    if (phase === "running") void this.refresh();
    else if (phase === "starting")
      this.show("$(sync~spin) cqs: starting", "The server is starting");
    else this.show("$(circle-slash) cqs: stopped", "The server is not running");
  }

  private showProgress(progress: Progress): void {
    if (progress.kind === "end") {
      void this.refresh();
      return;
    }
    if (progress.kind === "begin") this.activity = progress.title;
    const share = progress.percentage === undefined ? "" : ` ${progress.percentage}%`;
    this.show(`$(sync~spin) cqs: ${this.activity}${share}`, progress.message ?? this.activity);
  }

  private show(text: string, tooltip: string): void {
    clearTimeout(this.recheck);
    this.shown += 1;
    this.item.text = text;
    this.item.tooltip = tooltip;
  }
}

export async function showMenu(): Promise<void> {
  const choice = await vscode.window.showQuickPick(
    [
      { label: "$(search) Search Code", command: "cqs-lsp.search" },
      { label: "$(database) Reindex Workspace", command: "cqs-lsp.reindex" },
      { label: "$(debug-restart) Restart Server", command: "cqs-lsp.restart" },
      { label: "$(output) Show Log", command: "cqs-lsp.showLog" },
    ],
    { title: "cqs-lsp" },
  );
  if (choice) await vscode.commands.executeCommand(choice.command);
}
