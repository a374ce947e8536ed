/** The way from an entry point to the subject. Each arrow says how sure that step is. */

import { addressOf } from "../src/format";
import type { Hop } from "../src/protocol";
import { Doubt } from "./controls";
import { send } from "./host";

export function Way({ hops }: { hops: Hop[] }) {
  const label = hops[0]?.label;
  if (!label) return null;
  return (
    <ol class="way" aria-label="The way from an entry point">
      <li class="entry" title={label}>
        {label.split(", ")[0]}
      </li>
      {hops.map((hop, at) => {
        const before = hops[at - 1];
        return (
          <li>
            <Doubt link={before?.link} why={before?.why} />
            <span class="quiet">{before?.link === "name" ? "⇢" : "→"}</span>
            <button
              class="node"
              title={addressOf(hop)}
              onClick={() => send({ do: "open", place: hop })}
            >
              {hop.name}
            </button>
          </li>
        );
      })}
    </ol>
  );
}
