/**
 * The guided choice of a model's server. The daemon lists, tests and writes the setting.
 *
 * A key stays in VS Code's secret storage, and reaches ctxd as a variable named for its server.
 */

import * as vscode from "vscode";
import { folderInView } from "./editor";
import { withoutLinks } from "./notifications";
import type { Projects } from "./projects";

export const SERVERS = [
  { label: "Ollama", url: "http://127.0.0.1:11434/v1" },
  { label: "llama.cpp", url: "http://127.0.0.1:8080/v1" },
  { label: "Another OpenAI-compatible server", url: "" },
];

export async function keyVariables(secrets: vscode.SecretStorage): Promise<Record<string, string>> {
  const variables: Record<string, string> = {};
  for (const name of await secrets.keys()) variables[name] = (await secrets.get(name)) ?? "";
  return variables;
}

/** False if the user left off. Without a `usualUrl`, it asks for one, and for a key. */
export async function setUpServer(projects: Projects, usualUrl: string): Promise<boolean> {
  const project = await projects.of(folderInView());
  const url = usualUrl || (await askForUrl());
  if (!url) return false;
  const key = usualUrl ? "" : await askForKey();
  if (key === undefined) return false;

  const { host, origin } = new URL(url);
  const names = await waitFor(host, (token) =>
    project.request("ctxd/editor/models", { url, key }, token),
  );
  if (!names.length) throw new Error(`${host} has no models. Download one, then choose again.`);
  const name = await vscode.window.showQuickPick(names, {
    placeHolder: `A model of ${host}`,
    ignoreFocusOut: true,
  });
  if (!name) return false;

  const apiKeyEnv = key && `CTXD_KEY_${origin.toUpperCase().replace(/\W/g, "_")}`;
  await waitFor(name, (token) =>
    project.request("ctxd/editor/useModel", { url, key, name, apiKeyEnv }, token),
  );
  if (key) {
    await projects.secrets.store(apiKeyEnv, key);
    await projects.restart();
  }
  return true;
}

async function askForUrl(): Promise<string | undefined> {
  const typed = await vscode.window.showInputBox({
    prompt: "The server's base URL",
    placeHolder: "https://example.com/v1",
    ignoreFocusOut: true,
    validateInput: (text) =>
      /^\s*https?:/.test(text) && URL.canParse(text) ? "" : "It starts with https:// or http://",
  });
  return typed?.trim();
}

async function askForKey(): Promise<string | undefined> {
  const prompt = "Its key, if it needs one. VS Code's secret storage keeps it.";
  return (
    await vscode.window.showInputBox({ prompt, password: true, ignoreFocusOut: true })
  )?.trim();
}

function waitFor<T>(whom: string, ask: (token: vscode.CancellationToken) => Promise<T>) {
  const title = withoutLinks(`Asking ${whom}`);
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (_, token) => ask(token),
  );
}
