/** The search quick-pick. The daemon ranks; VS Code only lists. */

import * as vscode from "vscode";
import { cursorAt, reveal } from "./editor";
import { addressOf, messageOf, nameOf } from "./format";
import type { Project } from "./project";
import type { Item } from "./protocol";

const LIMIT = 20;
const EXPLAIN = { iconPath: new vscode.ThemeIcon("type-hierarchy"), tooltip: "Explain" };

interface Row extends vscode.QuickPickItem {
  location?: vscode.Location;
}

export function search(projects: Project[]): void {
  const pick = vscode.window.createQuickPick<Row>();
  // Otherwise VS Code moves the labels that contain the query ahead of better results.
  Object.assign(pick, { sortByLabel: false });
  const names = projects.map(({ folder }) => folder.name).join(", ");
  pick.placeholder = `Search ${names} by name, or by what the code does`;

  let running: vscode.CancellationTokenSource | undefined;
  pick.onDidChangeValue(async (query) => {
    running?.cancel();
    const { token } = (running = new vscode.CancellationTokenSource());
    pick.busy = true;
    const found = await Promise.all(
      projects.map((project) =>
        project.request("ctxd/search", { query, limit: LIMIT }, token).then(
          ({ items }) => items.map((item) => rowOf(project, item, projects.length > 1)),
          (error: unknown) => [{ label: `$(error) ${messageOf(error)}`, alwaysShow: true }],
        ),
      ),
    );
    if (token.isCancellationRequested) return;
    // Scores of different projects cannot be compared, so they take turns.
    const ranked = found.flatMap((rows) => rows.map((row, rank) => ({ row, rank })));
    pick.items = ranked.sort((a, b) => a.rank - b.rank).map(({ row }) => row);
    pick.busy = false;
  });
  pick.onDidAccept(async () => {
    const location = pick.selectedItems[0]?.location;
    if (location) await reveal(location);
  });
  pick.onDidTriggerItemButton(async ({ item: { location } }) => {
    if (!location) return;
    await reveal(location);
    const cursor = cursorAt(location.uri, location.range.start);
    await vscode.commands.executeCommand("ctxd.explain", cursor);
  });
  pick.onDidHide(() => {
    running?.cancel();
    pick.dispose();
  });
  pick.show();
}

function rowOf(project: Project, item: Item, namesFolder: boolean): Row {
  const folder = namesFolder ? `${project.folder.name} · ` : "";
  return {
    label: asText(nameOf(item)),
    description: asText(folder + addressOf(item.metadata)),
    detail: asText(item.content.replace(/\s+/g, " ").trim()),
    location: project.locationOf(item.metadata),
    buttons: [EXPLAIN],
    alwaysShow: true,
  };
}

/** In a quick-pick, `$(name)` would become an icon. */
function asText(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}
