// Finding the server's executable, and installing it from a source that the user names.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import which from "which";

const WINDOWS = process.platform === "win32";
// Not the newest one installed: ONNX Runtime has no build for 3.15 yet.
const PYTHON_VERSION = "3.14";
const SYSTEM_PYTHON: Command = WINDOWS ? ["py", `-${PYTHON_VERSION}`] : [`python${PYTHON_VERSION}`];

type Command = [program: string, ...options: string[]];

export class NotInstalled extends Error {}

function expandHome(text: string): string {
  return text.replace(/^~(?=[/\\])/, () => homedir());
}

/** A bare name is refused: on a package index it would be a stranger's package. */
function problemWithSource(source: string): string | undefined {
  if (/^(git\+(https|ssh|file)|https):\/\/\S+$/.test(source)) return undefined;
  if (path.isAbsolute(source) && existsSync(source)) return undefined;
  return "Give the full path of an existing checkout or wheel, or a git+https://, git+ssh:// or https:// URL. cqs-lsp is not on PyPI.";
}

export class Executable {
  private readonly environment: string;

  constructor(
    private readonly storage: vscode.Uri,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.environment = path.join(storage.fsPath, "server");
  }

  async find(): Promise<string> {
    const configured = vscode.workspace.getConfiguration("cqs-lsp").get<string>("path");
    if (configured) return this.findConfigured(expandHome(configured));
    const found =
      (await which("cqs-lsp", { nothrow: true })) ??
      (await which(this.installed("cqs-lsp"), { nothrow: true }));
    if (!found) throw new NotInstalled("The cqs-lsp server was not found on PATH.");
    return found;
  }

  /** Whether the server was installed; the user can back out at each step. */
  async install(): Promise<boolean> {
    const answer = await vscode.window.showInputBox({
      title: "Install cqs-lsp",
      prompt: "Where from? A checkout's folder, a wheel, or a git URL.",
      ignoreFocusOut: true,
      validateInput: (text) => problemWithSource(expandHome(text.trim())),
    });
    if (!answer) return false;
    const source = expandHome(answer.trim());
    const detail = `pip will run its build code, and download its dependencies into a new environment at ${this.environment}. This needs Python ${PYTHON_VERSION}.`;
    const question = `Install cqs-lsp from ${source}?`;
    if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, "Install")))
      return false;

    const progress = {
      location: vscode.ProgressLocation.Notification,
      title: "Installing cqs-lsp",
    };
    await vscode.window.withProgress(progress, async () => {
      await vscode.workspace.fs.createDirectory(this.storage);
      await this.python(SYSTEM_PYTHON, "venv", "--clear", this.environment);
      await this.python([this.installed("python")], "pip", "install", "--no-input", source);
    });
    return true;
  }

  private async findConfigured(configured: string): Promise<string> {
    // Even the user's own relative path would name a program that the workspace supplies.
    if (!path.isAbsolute(configured) && !vscode.workspace.isTrusted) {
      throw new Error("cqs-lsp.path is relative, so it is used only in a trusted workspace.");
    }
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
    const wanted = path.resolve(folder, configured);
    const found = await which(wanted, { nothrow: true });
    if (!found) throw new Error(`cqs-lsp.path names ${wanted}, which is not an executable.`);
    return found;
  }

  private installed(program: string): string {
    return path.join(this.environment, WINDOWS ? "Scripts" : "bin", program);
  }

  private async python([interpreter, ...options]: Command, ...module: string[]): Promise<void> {
    this.log.info([interpreter, ...options, "-m", ...module].join(" "));
    // `-m` imports from the working directory, which must not be the workspace.
    const running = promisify(execFile)(interpreter, [...options, "-m", ...module], {
      cwd: this.storage.fsPath,
    });
    running.child.stdout?.on("data", (text: string) => {
      this.log.info(text.trimEnd());
    });
    await running;
  }
}
