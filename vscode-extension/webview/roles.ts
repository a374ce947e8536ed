/** Where the panel puts an item of the pack. */

import { focusOf } from "../src/format";
import type { Item, Pack, Role } from "../src/protocol";

/**
 * A pack calls whatever is not resolved and direct "related". The panel puts it among its kind,
 * where its link is marked. The frames of a trace have no place: the answer lists them.
 */
export function roleOf(item: Item, pack: Pack): Role | undefined {
  const { part, link, site } = item.metadata;
  if (item.role !== "related") return item.role;
  if (part === "trace") return undefined;
  if (part === "tests") return "test";
  if (link && part === "callers") return "caller";
  const focus = focusOf(pack);
  return link && site && focus && holds(focus, site) && !holds(item, site) ? "uses" : "related";
}

function holds({ metadata: { startLine, endLine } }: Item, line: number): boolean {
  return startLine <= line && line <= endLine;
}
