/**
 * The panel beside the editor: its history of threads, and what each of its controls does.
 *
 * The page may load nothing but the extension's own files, and no link in it runs a command.
 */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { cursorAt, reveal } from "./editor";
import { count, focusOf } from "./format";
import { chooseModel } from "./models";
import { showError } from "./notifications";
import type { Projects } from "./projects";
import type { ExplainParams, Pack, Subject } from "./protocol";
import { Thread } from "./thread";
import type { Action, Saved, View } from "./view";

export const PANEL = "ctxd";
const HISTORY_LENGTH = 50;
const FRAME_MS = 40;

export class Panel implements vscode.WebviewPanelSerializer<Saved | undefined> {
  private threads: Thread[] = [];
  private index = -1;
  private panel?: vscode.WebviewPanel;
  private nextFrame?: NodeJS.Timeout;

  constructor(
    private readonly projects: Projects,
    private readonly assets: vscode.Uri,
  ) {}

  /** `home` picks the project. */
  async explain(home: vscode.Uri, subject: Subject, params: ExplainParams = {}): Promise<void> {
    await this.projects.of(home);
    const thread = new Thread(this.projects, home, subject, () => this.draw());
    this.threads[this.index]?.stop();
    this.threads = [...this.threads.slice(0, this.index + 1), thread].slice(-HISTORY_LENGTH);
    this.index = this.threads.length - 1;
    const panel = this.panel ?? this.adopt(createPanel());
    panel.reveal(panel.viewColumn, true);
    await thread.ask(params);
  }

  /** With a new model, the question on show is asked again. False if none is on show. */
  async askAgain(): Promise<boolean> {
    const thread = this.panel && this.threads[this.index];
    await thread?.askAgain();
    return !!thread;
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel, saved?: Saved): Promise<void> {
    // VS Code revives a hidden panel only once it is shown, and by then there may be a newer one.
    if (!saved || this.panel) {
      await panel.dispose();
      return;
    }
    const { id, home, subject } = saved;
    const thread = new Thread(
      this.projects,
      vscode.Uri.parse(home),
      subject,
      () => this.draw(),
      id,
    );
    [this.threads, this.index] = [[thread], 0];
    this.adopt(panel);
    thread.restore(saved).catch(showError);
  }

  private adopt(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    this.panel = panel;
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    panel.webview.html = pageOf(panel.webview, this.assets);
    panel.webview.onDidReceiveMessage((action: Action) => this.receive(action));
    panel.onDidDispose(() => {
      for (const thread of this.threads) thread.stop();
      this.panel = undefined;
    });
    return panel;
  }

  private async receive(action: Action): Promise<void> {
    const thread = this.threads[this.index];
    try {
      if (thread) await this.perform(action, thread);
    } catch (error) {
      showError(error);
    }
    this.draw();
  }

  private async perform(action: Action, thread: Thread): Promise<void> {
    switch (action.do) {
      case "back":
        return this.go(this.index - 1);
      case "forward":
        return this.go(this.index + 1);
      case "open":
        return reveal(await thread.locate(action.place, action.answer));
      case "explain": {
        const location = await thread.locate(action.place);
        await reveal(location, true);
        return this.explain(thread.home, cursorAt(location.uri, location.range.start));
      }
      case "explainPart": {
        const { anchor } = action;
        if (anchor.line)
          await reveal(await thread.locate({ ...anchor, line: anchor.line, anchor }), true);
        return this.explain(thread.home, { anchor });
      }
      case "ask":
        return thread.ask({ question: action.question });
      case "askAgain":
        return thread.askAgain({ fresh: true });
      case "stop":
        return thread.stop();
      case "setMode":
        return thread.switchTo(action.mode);
      case "resume":
        return thread.askAgain({ mode: action.mode });
      case "lock":
        return thread.set({ locked: action.locked });
      case "consent":
        return thread.consent();
      case "approvePrompts":
        return thread.approvePrompts();
      case "rate":
        return thread.rate(action.turn, action.rating);
      case "copyContext":
        return thread.latest && copyContext(thread.latest.pack);
      case "chooseModel":
        if (await chooseModel(this.projects)) await thread.askAgain();
    }
  }

  private async go(index: number): Promise<void> {
    const thread = this.threads[index];
    if (!thread) return;
    this.index = index;
    const focus = thread.latest && focusOf(thread.latest.pack);
    if (focus) await reveal(await thread.locate(focus.metadata), true);
  }

  /** A burst of changes, such as a streamed answer, costs one message a frame. */
  private draw(): void {
    this.nextFrame ??= setTimeout(() => {
      this.nextFrame = undefined;
      const thread = this.threads[this.index];
      if (!thread || !this.panel) return;
      const { id, turns, conversation, modes, way, parts, subject, latest } = thread;
      this.panel.title = latest?.subject ? `ctxd: ${latest.subject}` : "ctxd";
      const canGoBack = this.index > 0;
      const canGoForward = this.index < this.threads.length - 1;
      const saved: Saved = { id, home: thread.home.toString(), subject, turns, conversation };
      const view: View = { ...saved, modes, way, parts, canGoBack, canGoForward };
      void this.panel.webview.postMessage(view);
    }, FRAME_MS);
  }
}

export async function copyContext({ text }: Pack): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(`$(check) Copied ${count(text.length, "character")}`, 5000);
}

function createPanel(): vscode.WebviewPanel {
  const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
  const options = { enableFindWidget: true, retainContextWhenHidden: true };
  return vscode.window.createWebviewPanel(PANEL, "ctxd", beside, options);
}

function pageOf(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const own = webview.cspSource;
  const nonce = randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${own}; font-src ${own}`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}; form-action 'none'">
    <link rel="stylesheet" href="${asset("panel.css")}">
  </head>
  <body><script nonce="${nonce}" src="${asset("panel.js")}"></script></body>
</html>`;
}
