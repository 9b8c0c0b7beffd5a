// The status bar item: what the server is doing, and the device that search runs on.

import * as vscode from "vscode";
import { errorText } from "./errors";
import type { Phase, Progress, Server } from "./server";

export const MENU_COMMAND = "cqs-lsp.menu";

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Right,
  );
  private activity = "";
  /** Counts what was shown, so that a slow status answer cannot replace a newer state. */
  private shown = 0;

  constructor(private readonly server: Server) {
    this.item.name = "cqs-lsp";
    this.item.command = MENU_COMMAND;
    this.showPhase("starting");
    this.item.show();
    server.onPhase(this.showPhase.bind(this));
    server.onProgress(this.showProgress.bind(this));
  }

  dispose(): void {
    this.item.dispose();
  }

  async refresh(): Promise<void> {
    const before = this.shown;
    const [text, tooltip] = await this.server.run("cqs.status", {}).then(
      ({ files, indexed, skipped, search }): [string, string] => [
        `$(check) cqs${search.device ? `: ${search.device}` : ""}`,
        `${indexed} of ${files} files indexed, ${skipped.length} skipped\n` +
          `${search.embedded} of ${search.chunks} chunks embedded by ${search.model}`,
      ],
      (error: unknown): [string, string] => ["$(warning) cqs", errorText(error)],
    );
    if (this.shown === before) this.show(text, tooltip);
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
