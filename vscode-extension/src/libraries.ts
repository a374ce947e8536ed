/** Libraries' files open under a scheme of their own, which nothing can be saved to. */

import * as vscode from "vscode";

const SCHEME = "ctxd-library";

export function readOnly(file: string): vscode.Uri {
  return vscode.Uri.parse(file).with({ scheme: SCHEME });
}

/** The file behind a document, if it is a library's. */
export function libraryFile(uri: vscode.Uri): vscode.Uri | undefined {
  return uri.scheme === SCHEME ? uri.with({ scheme: "file" }) : undefined;
}

export function serveLibraries(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: async (uri) =>
      new TextDecoder().decode(await vscode.workspace.fs.readFile(uri.with({ scheme: "file" }))),
  });
}
