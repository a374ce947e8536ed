/**
 * One workspace folder's connection to its daemon, through `ctxd lsp`.
 *
 * `ctxd lsp` restarts a dead daemon and replays the open documents, so none of that is here.
 */

import { realpath } from "node:fs/promises";
import path from "node:path";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { readOnly } from "./libraries";
import { showWarning } from "./notifications";
import type { Anchor, Methods, Place } from "./protocol";
import { followPython } from "./python";

/** The extension runs the commands itself, and leaves navigation to the language's own server. */
const UNWANTED_FEATURES: string[] = [
  lsp.ExecuteCommandRequest.method,
  lsp.WorkspaceSymbolRequest.method,
  lsp.CallHierarchyPrepareRequest.method,
  lsp.HoverRequest.method,
  lsp.ReferencesRequest.method,
];

class Client extends lsp.LanguageClient {
  override registerFeature(feature: lsp.StaticFeature | lsp.DynamicFeature<unknown>): void {
    const method = "registrationType" in feature ? feature.registrationType.method : "";
    if (!UNWANTED_FEATURES.includes(method)) super.registerFeature(feature);
  }

  /** Only logs. The status bar and the command that failed say why, once and in ctxd's words. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Project {
  private readonly client: Client;
  private python: vscode.Disposable | undefined;
  root: vscode.Uri;

  constructor(
    readonly folder: vscode.WorkspaceFolder,
    program: string,
    keys: Record<string, string>,
    log: vscode.LogOutputChannel,
    onChange: () => void,
  ) {
    const pattern = { baseUri: folder.uri.toString(), pattern: "**/*" };
    const lens = vscode.workspace.getConfiguration("ctxd", folder).get("codeLens");
    this.root = folder.uri;
    this.client = new Client(
      "ctxd",
      {
        command: program,
        args: ["lsp"],
        options: { cwd: folder.uri.fsPath, env: { ...process.env, ...keys } },
      },
      {
        workspaceFolder: folder,
        documentSelector: [{ scheme: "file", pattern }],
        initializationOptions: { lens },
        outputChannel: log,
        initializationFailedHandler: () => false, // `start` rejects, and its caller says why
        middleware: {
          provideCodeLenses: (document, token, next) =>
            this.owns(document) ? next(document, token) : [],
          provideCodeActions: (document, range, context, token, next) =>
            this.owns(document) ? next(document, range, context, token) : [],
          handleWorkDoneProgress: onChange, // indexing shows in the status bar alone
        },
      },
    );
    this.client.onNotification(lsp.ShowMessageNotification.type, ({ message }) =>
      showWarning(message),
    );
  }

  async start(): Promise<this> {
    await this.client.start();
    // The root may lie above the folder. Going there from the folder keeps its symlinked spelling.
    const { root } = await this.request("ctxd/status", {});
    const upward = path.relative(await realpath(this.folder.uri.fsPath), root);
    this.root = vscode.Uri.joinPath(this.folder.uri, upward);
    followPython(this.folder, (selected) => {
      if (!this.client.isRunning()) return;
      void this.client.sendNotification("ctxd/selectPython", { path: selected });
    }).then(
      (subscription) => (this.python = subscription),
      (error: unknown) => this.client.warn("The selected Python is not known.", error, false),
    );
    return this;
  }

  async stop(): Promise<void> {
    this.python?.dispose();
    if (this.client.isRunning()) await this.client.dispose();
  }

  request<M extends keyof Methods>(
    method: M,
    params: Methods[M][0],
    token?: vscode.CancellationToken,
  ): Promise<Methods[M][1]> {
    return this.client.sendRequest(method, params, ...(token ? [token] : []));
  }

  onPartialResult(token: string, handler: (value: unknown) => void): vscode.Disposable {
    return this.client.onProgress(new lsp.ProgressType<unknown>(), token, handler);
  }

  locationOf({ path, line, uri }: Place): vscode.Location {
    const position = new vscode.Position(Math.max(line - 1, 0), 0);
    const file = uri ? readOnly(uri) : vscode.Uri.joinPath(this.root, path);
    return new vscode.Location(file, position);
  }

  /** Where a place is now, by its own anchor or the innermost of those that were made with it. */
  async locate(place: Place, anchors: Anchor[] = []): Promise<vscode.Location> {
    const anchor = place.anchor ?? anchorOf(place, anchors);
    if (!anchor || place.uri) return this.locationOf(place);
    return this.locationOf(await this.request("ctxd/locate", { anchor, line: place.line }));
  }

  anchorsFor(places: Place[]): Promise<Anchor[]> {
    const plain = places.map(({ path, line }) => ({ path, line }));
    return this.request("ctxd/editor/anchors", { places: plain });
  }

  /** Where workspace folders nest, a document belongs to the innermost alone. */
  private owns(document: vscode.TextDocument): boolean {
    return vscode.workspace.getWorkspaceFolder(document.uri)?.index === this.folder.index;
  }
}

export function anchorOf({ path, line }: Place, anchors: Anchor[]): Anchor | undefined {
  return anchors
    .filter(({ startLine = 0, endLine = 0 }) => startLine <= line && line <= endLine)
    .filter((each) => each.path === path && !each.inLibrary)
    .sort((a, b) => (b.startLine ?? 0) - (a.startLine ?? 0))[0];
}
