/** The extension finds ctxd, starts it and shows its answers. All logic stays in the daemon. */

import * as vscode from "vscode";
import { registerChat } from "./chat";
import { currentCursor, currentFolder, uriOf } from "./editor";
import { Engine, NotInstalled } from "./engine";
import { serveLibraries } from "./libraries";
import { registerMcp } from "./mcp";
import { chooseModel } from "./models";
import { showError } from "./notifications";
import { copyContext, Panel } from "./panel";
import { Projects } from "./projects";
import type { Cursor } from "./protocol";
import { search } from "./search";
import { showStatus } from "./statusBar";

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("ctxd", { log: true });
  const engine = new Engine(context, log);
  const projects = new Projects(engine, log);
  const panel = new Panel(projects, vscode.Uri.joinPath(context.extensionUri, "dist"));
  context.subscriptions.push(serveLibraries());

  async function install() {
    await engine.install();
    await projects.restart();
  }

  /** Says why `task` failed. If it lacks only the engine, one click installs that and goes on. */
  async function attempt(task: () => unknown): Promise<void> {
    try {
      await task();
    } catch (error) {
      if (!(error instanceof NotInstalled)) showError(error);
      else if (await vscode.window.showInformationMessage(error.message, "Install")) {
        await attempt(() => install().then(task));
      }
    }
  }

  const commands: Record<string, (argument?: object) => unknown> = {
    "ctxd.explain": (argument) => {
      // A lens or a code action passes a cursor; the context menu passes only the file's URI.
      const given = argument && "position" in argument;
      const { mode, ...cursor } = (given ? argument : currentCursor()) as Cursor & {
        mode?: string;
      };
      return panel.explain(cursor, mode);
    },
    "ctxd.copyContext": async () => {
      const cursor = currentCursor();
      const project = await projects.of(uriOf(cursor));
      await copyContext(await project.request("ctxd/context", { ...cursor, waitForHistory: true }));
    },
    "ctxd.search": async () => {
      const folder = currentFolder();
      if (!folder) throw new Error("No folder is open. Open a project's folder to search it.");
      search(await projects.of(folder.uri));
    },
    "ctxd.chooseModel": chooseModel,
    "ctxd.install": install,
    "ctxd.restart": () => projects.restart(),
    "ctxd.showLog": () => log.show(),
  };

  context.subscriptions.push(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(name, (argument?: object) => attempt(() => run(argument))),
    ),
    showStatus(projects),
    registerChat(projects),
    registerMcp(engine, projects.onDidRestart),
    vscode.workspace.onDidChangeWorkspaceFolders(() => projects.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      const affects = (setting: string) => change.affectsConfiguration(setting);
      if (["ctxd.path", "ctxd.codeLens"].some(affects)) await projects.restart();
    }),
    { dispose: () => projects.stop() },
    log,
  );
  if (currentFolder()) void attempt(() => engine.program());
}
