// The interpreter that is selected in the Python extension, whose packages ctxd then reads.

import * as vscode from "vscode";

interface PythonApi {
  environments?: {
    getActiveEnvironmentPath(resource: vscode.Uri): { path: string };
    onDidChangeActiveEnvironmentPath: vscode.Event<unknown>;
  };
}

/** Reports the selection now, and whenever it changes. Does nothing without that extension. */
export async function followPython(
  folder: vscode.WorkspaceFolder,
  report: (path: string) => void,
): Promise<vscode.Disposable | undefined> {
  const extension = vscode.extensions.getExtension<PythonApi>("ms-python.python");
  if (!extension) return undefined;
  const [source] = await vscode.workspace.findFiles(
    new vscode.RelativePattern(folder, "**/*.py"),
    undefined,
    1,
  );
  const environments = source && (await extension.activate()).environments;
  if (!environments) return undefined;
  const update = () => {
    const setting = vscode.workspace
      .getConfiguration("python", folder)
      .inspect<string>("defaultInterpreterPath");
    // The selection may come from that setting, and a repository must not choose what is read.
    const isSteered = setting?.workspaceValue ?? setting?.workspaceFolderValue;
    report(isSteered ? "" : environments.getActiveEnvironmentPath(folder.uri).path);
  };
  update();
  return environments.onDidChangeActiveEnvironmentPath(update);
}
