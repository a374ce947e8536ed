/** Where the user is in the code, and taking them elsewhere. */

import * as vscode from "vscode";
import { libraryFile } from "./libraries";
import type { Cursor, Subject } from "./protocol";
import { TRANSCRIPT } from "./transcripts";

/** The editor of a project file that has the focus; or, from the panel or chat, one in view. */
function currentEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find(
    (editor) => editor?.document.uri.scheme === "file",
  );
}

export function currentFolder(): vscode.WorkspaceFolder | undefined {
  const uri = currentEditor()?.document.uri;
  const folders = vscode.workspace.workspaceFolders ?? [];
  return (uri && vscode.workspace.getWorkspaceFolder(uri)) ?? folders[0];
}

/** `home` picks the project, which a library's file does not. */
export function here(): { home: vscode.Uri; cursor: Cursor; subject: Subject } {
  const active = vscode.window.activeTextEditor;
  const isAside = !active || ["output", TRANSCRIPT].includes(active.document.uri.scheme);
  const editor = isAside ? currentEditor() : active;
  if (!editor) throw new Error("No file is open. Open one and put the cursor in a function.");
  const { document, selection } = editor;
  const library = libraryFile(document.uri);
  if (document.isUntitled) throw new Error("This text has no file. Save it in the project first.");
  if (!library && document.uri.scheme !== "file") {
    throw new Error("This editor shows no file of the project. Open the file itself.");
  }
  const cursor = cursorAt(library ?? document.uri, selection.active);
  // A word that a double click or a search has selected only marks a place.
  const line = document.lineAt(selection.start).text.trim();
  const selected = document.getText(selection).trim();
  const isOfLines = selected && (!selection.isSingleLine || selected === line);
  const range = { start: plain(selection.start), end: plain(selection.end) };
  return {
    home: library ? folderInView() : document.uri,
    cursor,
    subject: isOfLines ? { textDocument: cursor.textDocument, range } : cursor,
  };
}

export function folderInView(): vscode.Uri {
  const folder = currentFolder();
  if (!folder) throw new Error("No folder is open. Open a project's folder first.");
  return folder.uri;
}

/** VS Code gives it to extensions only by way of the clipboard. */
export async function terminalSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  await clipboard.writeText("");
  await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
  const selected = await clipboard.readText();
  await clipboard.writeText(before);
  if (!selected.trim()) throw new Error("Select a stack trace in the terminal first.");
  return selected;
}

function plain({ line, character }: vscode.Position): Cursor["position"] {
  return { line, character };
}

export function cursorAt(uri: vscode.Uri, position: vscode.Position): Cursor {
  return { textDocument: { uri: uri.toString() }, position: plain(position) };
}

export function uriOf(cursor: Pick<Cursor, "textDocument">): vscode.Uri {
  return vscode.Uri.parse(cursor.textDocument.uri);
}

/** Shows a place in the column where code already is, so that it never covers the panel. */
export async function reveal(
  { uri, range }: vscode.Location,
  preserveFocus = false,
): Promise<void> {
  const viewColumn = currentEditor()?.viewColumn ?? vscode.ViewColumn.One;
  await vscode.window.showTextDocument(uri, { selection: range, viewColumn, preserveFocus });
}
