// The life of the one server that serves every folder of the window.

import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  type WorkDoneProgressBegin,
  type WorkDoneProgressEnd,
  type WorkDoneProgressReport,
} from "vscode-languageclient/node";
import { errorText } from "./errors";
import type { Commands } from "./protocol";

export const LANGUAGES = [
  "c",
  "cpp",
  "csharp",
  "go",
  "java",
  "javascript",
  "javascriptreact",
  "kotlin",
  "php",
  "python",
  "ruby",
  "rust",
  "typescript",
  "typescriptreact",
];

export const IMPACT_AT_COMMAND = "cqs-lsp.impactAt";

export type Phase = "starting" | "running" | "stopped";
export type Progress = WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd;

/** Only what the user set: VS Code's defaults must not override the project's cqs.toml. */
function chosenSettings(): Record<string, unknown> {
  const { globalValue, workspaceValue } =
    vscode.workspace.getConfiguration().inspect<object>("cqs") ?? {};
  const section = vscode.workspace.getConfiguration("cqs");
  const keys = Object.keys({ ...globalValue, ...workspaceValue });
  return Object.fromEntries(keys.map((key) => [key, section.get(key)]));
}

export class Server {
  private client?: LanguageClient;
  private transition = Promise.resolve();
  private readonly phases = new vscode.EventEmitter<Phase>();
  private readonly progress = new vscode.EventEmitter<Progress>();
  readonly onPhase = this.phases.event;
  readonly onProgress = this.progress.event;

  constructor(
    private readonly log: vscode.LogOutputChannel,
    private readonly findExecutable: () => Promise<string>,
  ) {}

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.stopClient();
      await this.startClient(await this.findExecutable());
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.stopClient());
  }

  async run<Name extends keyof Commands>(
    command: Name,
    argument: Commands[Name]["argument"],
    token?: vscode.CancellationToken,
  ): Promise<Commands[Name]["result"]> {
    await this.transition;
    if (!this.client?.isRunning()) {
      throw new Error("The server is not running. Try “cqs: Restart Server”.");
    }
    const params = { command, arguments: [argument] };
    return (await this.client.sendRequest(
      ExecuteCommandRequest.type,
      params,
      token,
    )) as Commands[Name]["result"];
  }

  /** A client that is still starting cannot be stopped, so starts and stops take turns. */
  private inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.transition.then(step);
    this.transition = done.catch(() => {
      this.phases.fire("stopped");
    });
    return done;
  }

  private async startClient(command: string): Promise<void> {
    this.log.info(`Starting ${command}`);
    const client = new LanguageClient(
      "cqs-lsp",
      "cqs-lsp",
      { command },
      {
        documentSelector: LANGUAGES.flatMap((language) => [
          { language, scheme: "file" },
          { language, scheme: "untitled" },
        ]),
        initializationOptions: chosenSettings,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          handleWorkDoneProgress: (token, progress, next) => {
            this.progress.fire(progress);
            // Our status bar item shows it; the client only needs to forget the token.
            if (progress.kind === "end") next(token, progress);
          },
          // The views show more than the text reports that actions and lenses open elsewhere.
          provideCodeActions: async (document, range, context, token, next) =>
            (await next(document, range, context, token))?.filter(
              (action) => !("kind" in action && action.kind?.value === "source.cqs"),
            ),
          resolveCodeLens: async (lens, token, next) => {
            const resolved = await next(lens, token);
            if (resolved?.command) resolved.command.command = IMPACT_AT_COMMAND;
            return resolved;
          },
          workspace: { configuration: ({ items }) => items.map(chosenSettings) },
        },
      },
    );
    client.onDidChangeState(({ newState }) => {
      this.phases.fire(
        newState === State.Running
          ? "running"
          : newState === State.Starting
            ? "starting"
            : "stopped",
      );
    });
    this.client = client;
    await client.start();
  }

  private async stopClient(): Promise<void> {
    // A server that crashed or hangs fails to stop; the client then kills it.
    await this.client?.dispose().catch((error: unknown) => {
      this.log.warn(errorText(error));
    });
    this.client = undefined;
  }
}
