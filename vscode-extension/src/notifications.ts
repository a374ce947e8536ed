/** A notification turns `[text](command:…)` into a link, and a message can quote a file's name. */

import * as vscode from "vscode";
import { messageOf } from "./format";

/** A failure with buttons. Each runs a command, given with its arguments. */
export class Remediable extends Error {
  constructor(
    message: string,
    readonly remedies: Record<string, [string, ...string[]]>,
  ) {
    super(message);
  }
}

export function showError(error: unknown): void {
  const remedies = error instanceof Remediable ? error.remedies : {};
  void vscode.window
    .showErrorMessage(withoutLinks(messageOf(error)), ...Object.keys(remedies))
    .then((choice) => {
      const remedy = choice && remedies[choice];
      if (remedy) void vscode.commands.executeCommand(...remedy);
    });
}

export function showWarning(message: string): void {
  void vscode.window.showWarningMessage(withoutLinks(message));
}

export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}
