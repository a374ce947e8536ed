/** The extension finds ctxd, starts it and shows its answers. All logic stays in the daemon. */

import * as vscode from "vscode";
import { registerChat } from "./chat";
import { currentFolder, folderInView, here, terminalSelection, uriOf } from "./editor";
import { Engine, NotInstalled } from "./engine";
import { serveLibraries } from "./libraries";
import { registerMcp } from "./mcp";
import { chooseModel } from "./models";
import { showError } from "./notifications";
import { copyContext, Panel, PANEL } from "./panel";
import { Projects } from "./projects";
import type { Cursor, Subject } from "./protocol";
import { OPEN, Results, type Opener } from "./results";
import { search } from "./search";
import { showStatus } from "./statusBar";
import { serveTranscripts } from "./transcripts";

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("ctxd", { log: true });
  const engine = new Engine(context, log);
  const projects = new Projects(engine, log, context.secrets);
  const panel = new Panel(projects, vscode.Uri.joinPath(context.extensionUri, "dist"));
  const results = new Results();
  context.subscriptions.push(serveLibraries(), serveTranscripts(), results);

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

  const findEngine = () => attempt(() => engine.program());

  const commands: Record<string, (argument?: object) => unknown> = {
    "ctxd.explain": (argument) => {
      // A lens or a code action passes its subject; the context menu passes only the file's URI.
      if (argument && !(argument instanceof vscode.Uri)) {
        const { mode, ...subject } = argument as Subject & { mode?: string };
        const { textDocument } = subject;
        return panel.explain(textDocument ? uriOf({ textDocument }) : folderInView(), subject, {
          mode,
        });
      }
      const { home, subject } = here();
      return panel.explain(home, subject);
    },
    "ctxd.explainPath": (argument) => {
      const uri = argument instanceof vscode.Uri ? argument : folderInView();
      return panel.explain(uri, { target: uri.fsPath });
    },
    "ctxd.explainTrace": async () =>
      panel.explain(folderInView(), {}, { question: await terminalSelection() }),
    "ctxd.reviewChanges": (repository) => panel.explain(homeOf(repository), { base: "HEAD" }),
    "ctxd.reviewBranch": (repository) => panel.explain(homeOf(repository), { base: "" }),
    "ctxd.references": async () => {
      const { home, cursor } = here();
      await results.showReferences(await projects.of(home), cursor);
    },
    "ctxd.impact": async (argument) => {
      const { home, cursor } = here();
      // A code action names its function, while the cursor may stand on a call of another.
      const named = argument && "position" in argument ? (argument as Cursor) : cursor;
      await results.showImpact(await projects.of(home), named);
    },
    "ctxd.impactOfChanges": async (repository) =>
      results.showImpact(await projects.of(homeOf(repository))),
    [OPEN]: (row) => (row as Opener).open(),
    "ctxd.runTests": () => results.runTests(),
    "ctxd.copyContext": async () => {
      const { home, subject } = here();
      const project = await projects.of(home);
      await copyContext(
        await project.request("ctxd/context", { ...subject, waitForHistory: true }),
      );
    },
    "ctxd.search": async () => {
      const first = await projects.of(folderInView());
      const others = vscode.workspace.workspaceFolders?.map(({ uri }) => projects.of(uri)) ?? [];
      search([...new Set([first, ...(await Promise.all(others))])]);
    },
    "ctxd.chooseModel": async () => {
      if (!(await chooseModel(projects)) || (await panel.askAgain())) return;
      if (vscode.window.activeTextEditor) await vscode.commands.executeCommand("ctxd.explain");
    },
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
    vscode.window.registerWebviewPanelSerializer(PANEL, panel),
    vscode.workspace.onDidGrantWorkspaceTrust(() => projects.restart().then(findEngine)),
    vscode.workspace.onDidChangeWorkspaceFolders(() => projects.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      const affects = (setting: string) => change.affectsConfiguration(setting);
      if (["ctxd.path", "ctxd.codeLens"].some(affects)) await projects.restart();
      if (affects("ctxd.path")) await findEngine();
    }),
    { dispose: () => projects.stop() },
    log,
  );
  if (currentFolder() && vscode.workspace.isTrusted) void findEngine();
}

/** Source Control passes its repository, whose root may lie above the open folder. */
function homeOf(repository?: { rootUri?: vscode.Uri }): vscode.Uri {
  const root = repository?.rootUri;
  return root && vscode.workspace.getWorkspaceFolder(root) ? root : folderInView();
}
