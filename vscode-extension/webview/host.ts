/** The page's line to the extension. The page draws a `View` and reports an `Action`. */

import type { Action, Saved } from "../src/view";

const host = acquireVsCodeApi<Saved>();

export function send(action: Action): void {
  host.postMessage(action);
}

/** For a reload of the window. VS Code writes this to disk, so nothing of unsaved text is in it. */
export function save({ id, home, subject, turns, conversation }: Saved): void {
  const lasting = turns.filter(
    ({ state, explanation }) => state !== "running" && !explanation?.unsaved,
  );
  const isSaved = !turns.some(({ explanation }) => explanation?.unsaved);
  host.setState({ id, home, subject: isSaved ? subject : {}, turns: lasting, conversation });
}
