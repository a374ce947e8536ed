/** A prompt, shown read-only. As an untitled text it would be backed up, and ask to be saved. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { transcriptOf } from "./format";
import type { Sent } from "./protocol";

export const TRANSCRIPT = "ctxd-prompt";
let latest = "";

export function serveTranscripts(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(TRANSCRIPT, {
    provideTextDocumentContent: () => latest,
  });
}

export async function showTranscript(sent: Sent): Promise<void> {
  latest = transcriptOf(sent);
  const path = "What would be sent";
  const uri = vscode.Uri.from({ scheme: TRANSCRIPT, path, query: randomUUID() });
  const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
  await vscode.window.showTextDocument(uri, beside);
}
