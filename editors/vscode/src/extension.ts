// Wires the commands, views and status bar item to the server.

import * as vscode from "vscode";
import { deadCodeRows } from "./deadCodeRows";
import { errorText, withoutLinks } from "./errors";
import { Executable, NotInstalled } from "./executable";
import { ImpactPanel } from "./impactPanel";
import { impactRows } from "./impactRows";
import { fullName, open, OPEN_COMMAND } from "./items";
import type { Target } from "./protocol";
import { findSimilar, search } from "./search";
import { IMPACT_AT_COMMAND, LANGUAGES, Server } from "./server";
import { MENU_COMMAND, showMenu, StatusBar } from "./statusBar";
import { ResultTree } from "./tree";

/** Work that outlasts this gets a notification with a Cancel button. */
const QUIET_MS = 700;

let running: Server | undefined;

function symbolAtCursor(): Target {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error("Put the cursor on a symbol first.");
  const { document, selection } = editor;
  const { line, character } = selection.active;
  return { textDocument: { uri: document.uri.toString() }, position: { line, character } };
}

async function cancellable(
  title: string,
  work: (token: vscode.CancellationToken) => Promise<unknown>,
): Promise<void> {
  const source = new vscode.CancellationTokenSource();
  const done = work(source.token);
  const slow = setTimeout(() => {
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    void vscode.window.withProgress(options, (_progress, token) => {
      token.onCancellationRequested(() => {
        source.cancel();
      });
      return Promise.allSettled([done]);
    });
  }, QUIET_MS);
  try {
    await done;
  } catch (error) {
    if (!source.token.isCancellationRequested) throw error;
  } finally {
    clearTimeout(slow);
  }
}

async function report(error: unknown): Promise<void> {
  const remedies: Record<string, [string, ...string[]]> =
    error instanceof NotInstalled
      ? {
          "Install...": ["cqs-lsp.install"],
          "Set Path": ["workbench.action.openSettings", "cqs-lsp.path"],
        }
      : { "Show Log": ["cqs-lsp.showLog"] };
  const choice = await vscode.window.showErrorMessage(
    withoutLinks(errorText(error)),
    ...Object.keys(remedies),
  );
  const remedy = choice && remedies[choice];
  if (remedy) await vscode.commands.executeCommand(...remedy);
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("cqs-lsp", { log: true });
  const executable = new Executable(context.globalStorageUri, log);
  const server = new Server(log, () => executable.find());
  const statusBar = new StatusBar(server);
  const impactView = new ResultTree("cqs-lsp.impactView");
  const deadCodeView = new ResultTree("cqs-lsp.deadCodeView");
  const impactPanel = new ImpactPanel(context.extensionUri);
  running = server;

  const showImpact = (target?: Target) =>
    cancellable("Tracing the impact", async (token) => {
      const impact = await server.run("cqs.impact", target ?? {}, token);
      const subject = target ? impact.changed.map(fullName).join() : "uncommitted changes";
      impactPanel.update(subject, impact);
      await impactView.show(subject, impactRows(impact));
    });

  // The client registers the server's own `cqs.*` commands, so these need another prefix.
  const commands: Record<string, (...values: never[]) => unknown> = {
    "cqs-lsp.search": () => {
      search(server);
    },
    "cqs-lsp.similar": () =>
      cancellable("Finding similar code", (token) => findSimilar(server, symbolAtCursor(), token)),
    "cqs-lsp.impact": () => showImpact(symbolAtCursor()),
    [IMPACT_AT_COMMAND]: ({ textDocument, position }: Target) =>
      showImpact({ textDocument, position }),
    "cqs-lsp.impactOfChanges": () => {
      if (!vscode.workspace.isTrusted)
        throw new Error("This runs git, so it needs a trusted workspace.");
      return showImpact();
    },
    "cqs-lsp.impactGraph": () => {
      impactPanel.show();
    },
    "cqs-lsp.deadCode": () =>
      cancellable("Finding dead code", async (token) => {
        const dead = await server.run("cqs.deadCode", {}, token);
        await deadCodeView.show(`${dead.results.length} found`, deadCodeRows(dead));
      }),
    "cqs-lsp.reindex": async () => {
      await server.run("cqs.reindex", {});
      await statusBar.refresh();
    },
    "cqs-lsp.restart": () => server.restart(),
    "cqs-lsp.showLog": () => {
      log.show();
    },
    "cqs-lsp.install": async () => {
      if (await executable.install()) await server.restart();
    },
    [MENU_COMMAND]: showMenu,
    [OPEN_COMMAND]: open,
  };
  const register = ([id, action]: [string, (...values: never[]) => unknown]) =>
    vscode.commands.registerCommand(id, async (...values: never[]) => {
      try {
        await action(...values);
      } catch (error) {
        log.error(errorText(error));
        void report(error);
      }
    });
  const restart = () => void vscode.commands.executeCommand("cqs-lsp.restart");

  context.subscriptions.push(
    log,
    statusBar,
    impactView,
    deadCodeView,
    impactPanel,
    ...Object.entries(commands).map(register),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("cqs") || change.affectsConfiguration("cqs-lsp.path"))
        restart();
    }),
  );
  void vscode.commands.executeCommand("setContext", "cqs-lsp.languages", LANGUAGES);
  restart();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
