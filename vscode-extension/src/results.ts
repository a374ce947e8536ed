/** References and impact, as a tree in the side bar, from which the tests can be run. */

import * as vscode from "vscode";
import { reveal } from "./editor";
import { addressOf, count } from "./format";
import { Remediable } from "./notifications";
import type { Project } from "./project";
import type { Cursor, Impact, Link, Place } from "./protocol";

export const OPEN = "ctxd.openResult";
const VIEW = "ctxd.results";
const MOST_UNFOLDED = 20; // a longer group would hide those below it
const DOUBTS: Record<Link, string> = {
  direct: "",
  dispatch: "through a base",
  framework: "through a framework",
  name: "a guess by name",
};

export interface Opener {
  open(): Promise<void>;
}

class Row extends vscode.TreeItem {
  children: Row[] = [];
}

export class Results {
  private rows: Row[] = [];
  private runnable?: { project: Project; runners: Impact["runners"] };
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly view = vscode.window.createTreeView<Row>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: this.changed.event,
      getChildren: (row) => row?.children ?? this.rows,
      getTreeItem: (row) => row,
    },
  });

  async showReferences(project: Project, cursor: Cursor): Promise<void> {
    const { target, references, warnings } = await busy(project.request("ctxd/references", cursor));
    const leaf = leavesOf(project, references);
    const byFile = new Map<string, Row[]>();
    for (const site of references) {
      const rows = byFile.get(site.path) ?? [];
      rows.push(leaf(site.text, site, site.link));
      byFile.set(site.path, rows);
    }
    const rows = [...byFile].flatMap(([path, sites]) => group(path, sites));
    await this.show(`${count(references.length, "reference")} to ${target.name}.`, warnings, rows);
  }

  /** Without a cursor, of the uncommitted change. */
  async showImpact(project: Project, cursor?: Cursor): Promise<void> {
    const impact = await busy(project.request("ctxd/impact", cursor ?? {}));
    const { changed, entries, tests, callers, unfollowed, unlikelyTests, runners } = impact;
    const leaf = leavesOf(project, [...changed, ...entries, ...tests, ...callers]);
    const named = (places: (Place & { name: string; label?: string; link?: Link })[]) =>
      places.map((place) => leaf(place.label ?? place.name, place, place.link));
    const skipped = unfollowed.map(({ path, why }) => leaf(why, { path, line: 1 }));
    const rows = [
      ...group("Changed", cursor ? [] : named(changed)),
      ...group("Entry points", named(entries)),
      ...group("Tests", named(tests)),
      ...group("Callers", named(callers)),
      ...group("Not followed", skipped),
    ];
    const subject = (cursor && changed[0]?.name) ?? "the uncommitted change";
    const notes = [
      ...(rows.length ? [] : ["Nothing was found."]),
      ...(unlikelyTests ? [`Left out: ${count(unlikelyTests, "unlikely test")}.`] : []),
      ...impact.warnings,
    ];
    const runnable = tests.length ? { project, runners } : undefined;
    await this.show(`What reaches ${subject}.`, notes, rows, runnable);
  }

  /** No shell reads the arguments, which hold the names of files. */
  async runTests(): Promise<void> {
    if (!this.runnable) return;
    const { folder, root } = this.runnable.project;
    const settings = vscode.workspace.getConfiguration("ctxd", folder);
    const commands = settings.get<Record<string, string[]>>("testCommands", {});
    for (const [runner, selection] of Object.entries(this.runnable.runners)) {
      const [program, ...args] = commands[runner] ?? [];
      if (!program) {
        throw new Remediable(`ctxd.testCommands has no command for "${runner}".`, {
          "Open Setting": ["workbench.action.openSettings", "ctxd.testCommands"],
        });
      }
      const run = new vscode.ProcessExecution(program, [...args, ...selection], {
        cwd: root.fsPath,
      });
      await vscode.tasks.executeTask(
        new vscode.Task({ type: "process" }, folder, runner, "ctxd", run),
      );
    }
  }

  dispose(): void {
    this.view.dispose();
  }

  private async show(title: string, notes: string[], rows: Row[], runnable?: Results["runnable"]) {
    this.rows = rows;
    this.runnable = runnable;
    this.view.message = [title, ...notes].join(" ");
    this.changed.fire();
    await vscode.commands.executeCommand("setContext", "ctxd.hasResults", true);
    await vscode.commands.executeCommand("setContext", "ctxd.hasTests", !!runnable);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }
}

function busy<T>(answer: Promise<T>): Thenable<T> {
  const options = { location: vscode.ProgressLocation.Window, title: "ctxd" };
  return vscode.window.withProgress(options, () => answer);
}

function group(label: string, children: Row[]): Row[] {
  const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const row = new Row(label, children.length > MOST_UNFOLDED ? Collapsed : Expanded);
  return children.length
    ? [Object.assign(row, { children, description: `${children.length}` })]
    : [];
}

/** Makes rows for these places, which lead to the same code after edits. */
function leavesOf(project: Project, places: Place[]) {
  const anchors = project.anchorsFor(places);
  anchors.catch(() => undefined); // a click says why
  return (label: string, place: Place, link: Link = "direct"): Row => {
    const row = new Row(label);
    const opener: Opener = { open: async () => reveal(await project.locate(place, await anchors)) };
    row.description = [DOUBTS[link], addressOf(place)].filter(Boolean).join(" · ");
    row.iconPath = link === "name" ? new vscode.ThemeIcon("question") : undefined;
    row.command = { title: "Open", command: OPEN, arguments: [opener] };
    return row;
  };
}
