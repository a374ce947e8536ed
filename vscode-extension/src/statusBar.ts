/** The status-bar item: indexing and health of the project in view. Looking starts that project. */

import * as vscode from "vscode";
import { currentFolder } from "./editor";
import { NotInstalled, Untrusted } from "./engine";
import { count, messageOf } from "./format";
import { Remediable } from "./notifications";
import type { Projects } from "./projects";

const POLL_MS = { busy: 500, idle: 10_000 };

interface Look {
  text: string;
  tooltip: string;
  command: string | vscode.Command;
  busy?: true;
}

export function showStatus(projects: Projects): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("ctxd", vscode.StatusBarAlignment.Right);
  item.name = "ctxd";
  let latest = 0;
  let timer: NodeJS.Timeout | undefined;
  const refresh = async () => {
    const mine = ++latest;
    const folder = currentFolder();
    if (!folder) return item.hide();
    const { busy, ...look } = await lookOf(projects, folder).catch(lookOfFailure);
    if (mine !== latest) return;
    Object.assign(item, look).show();
    clearTimeout(timer);
    timer = setTimeout(() => void refresh(), busy ? POLL_MS.busy : POLL_MS.idle);
  };
  void refresh();
  return vscode.Disposable.from(
    item,
    projects.onDidChange(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    { dispose: () => clearTimeout(timer) },
  );
}

async function lookOf(projects: Projects, folder: vscode.WorkspaceFolder): Promise<Look> {
  const project = await projects.of(folder.uri);
  const { state, files, pending, problems } = await project.request("ctxd/status", {});
  const command = "ctxd.search";
  if (state === "indexing") {
    const text = `$(sync~spin) ctxd ${Math.floor((100 * files) / (files + pending || 1))}%`;
    return { text, tooltip: `Indexing ${folder.name}. You can already ask.`, command, busy: true };
  }
  const tooltip = [`${count(files, "file")} indexed in ${folder.name}.`, ...problems].join("\n");
  return { text: problems.length ? "$(warning) ctxd" : "$(check) ctxd", tooltip, command };
}

function lookOfFailure(error: unknown): Look {
  const tooltip = messageOf(error);
  const [remedy] = error instanceof Remediable ? Object.entries(error.remedies) : [];
  if (remedy) {
    const [title, [command, ...args]] = remedy;
    const text = error instanceof Untrusted ? "$(shield) ctxd" : "$(error) ctxd";
    return { text, tooltip, command: { title, command, arguments: args } };
  }
  return error instanceof NotInstalled
    ? { text: "$(cloud-download) Install ctxd", tooltip, command: "ctxd.install" }
    : { text: "$(error) ctxd", tooltip: `${tooltip}\nClick to restart.`, command: "ctxd.restart" };
}
