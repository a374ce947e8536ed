/** Libraries' files open under a scheme of their own, which nothing can be saved to. */

import * as vscode from "vscode";

const SCHEME = "ctxd-library";

export function readOnly(file: string): vscode.Uri {
  return vscode.Uri.parse(file).with({ scheme: SCHEME });
}

export function serveLibraries(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: async (uri) =>
      new TextDecoder().decode(await vscode.workspace.fs.readFile(uri.with({ scheme: "file" }))),
  });
}
