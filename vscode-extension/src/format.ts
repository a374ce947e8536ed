/** What the extension and the panel's page both say about an answer. */

import type { Item, Pack, Place, Sent } from "./protocol";

export function nameOf({ metadata: { owner, name } }: Item): string {
  return owner && !name.startsWith(`${owner}.`) ? `${owner}.${name}` : name;
}

/** A file, a folder or a whole change has no line, and so no focus. */
export function focusOf({ items }: Pack): Item | undefined {
  return items.find(({ role, metadata }) => role === "focus" && metadata.line > 0);
}

export function addressOf({ path, line }: Place): string {
  return `${path}:${line}`;
}

/** The files that a pack names, longest path first. A library's has its `uri`. */
export function filesOf({ items, omitted }: Pack): Omit<Place, "line">[] {
  const places: Place[] = [...items.map((item) => item.metadata), ...omitted];
  return places
    .map(({ path, uri }) => ({ path, uri }))
    .sort((a, b) => b.path.length - a.path.length);
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function sizeOf({ chars, tokens, redactions }: Sent): string {
  const size = `${count(chars, "character")}, about ${count(tokens, "token")}`;
  return `${size}, ${count(redactions, "secret")} redacted`;
}

export function transcriptOf({ messages }: Sent): string {
  return messages
    .map(({ role, content, context }) =>
      [`──── ${role} ────`, content, ...(context ? [JSON.stringify(context, null, 2)] : [])].join(
        "\n",
      ),
    )
    .join("\n\n");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
