/**
 * Finds the ctxd program: by setting, on PATH, or in the private environment.
 *
 * A workspace has no say in this: `ctxd.path` is a machine setting.
 */

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";
import which from "which";
import { messageOf } from "./format";
import { Remediable } from "./notifications";
import { PrivateEnvironment } from "./privateEnvironment";

export class NotInstalled extends Error {
  constructor() {
    super(
      "ctxd's engine is not installed yet. It comes with this extension and goes into a private " +
        "Python environment; pip downloads its dependencies.",
    );
  }
}

export class Untrusted extends Remediable {
  constructor() {
    super("ctxd runs git in this folder, so it stays off until you trust the folder.", {
      "Manage Trust": ["workbench.trust.manage"],
    });
  }
}

export class Engine {
  private readonly environment: PrivateEnvironment;
  private found?: Promise<string>;
  private installing?: Promise<string>;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.environment = new PrivateEnvironment(context, log);
  }

  program(): Promise<string> {
    if (!vscode.workspace.isTrusted) return Promise.reject(new Untrusted());
    // During a repair, the engine that was found goes on answering.
    if (this.installing && !this.found) return this.installing;
    this.found ??= this.find().then(
      (program) => {
        this.log.info(`Using ${program}`);
        return program;
      },
      (error: unknown) => {
        this.forget();
        throw error;
      },
    );
    return this.found;
  }

  forget(): void {
    this.found = undefined;
  }

  async install(): Promise<void> {
    if (!vscode.workspace.isTrusted) throw new Untrusted();
    this.installing ??= this.environment.install().finally(() => (this.installing = undefined));
    await this.installing;
  }

  private async find(): Promise<string> {
    const setting = vscode.workspace.getConfiguration("ctxd").get<string>("path", "");
    if (setting) return programOf(setting);
    const program = await which("ctxd", { nothrow: true });
    if (program) return program;
    const installed = await this.environment.find();
    if (!installed) throw new NotInstalled();
    return installed;
  }
}

async function programOf(setting: string): Promise<string> {
  const refusal = (cause: string) =>
    new Remediable(`The setting ctxd.path is ${setting}, which ${cause} Fix or clear it.`, {
      "Open Setting": ["workbench.action.openSettings", "ctxd.path"],
    });
  const program = await which(setting.replace(/^~(?=[/\\])/, homedir), { nothrow: true });
  if (!program) throw refusal("is no program.");
  const asked = promisify(execFile)(program, ["--version"], { timeout: 60_000 });
  asked.child.stdin?.end();
  const { stdout } = await asked.catch((error: unknown) => {
    throw refusal(`does not run as ctxd: ${messageOf(error).trim().split("\n").at(-1)}.`);
  });
  if (!stdout.startsWith("ctxd ")) throw refusal("is not ctxd.");
  return program;
}
