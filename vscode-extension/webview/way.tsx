/** The way from an entry point to the subject. Each arrow says how sure that step is. */

import { addressOf } from "../src/format";
import type { Hop, Link } from "../src/protocol";
import { send } from "./host";

const ARROWS: Record<Link, string> = {
  direct: "→",
  dispatch: "→ through a base →",
  framework: "→ by a framework →",
  name: "⇢ a guess ⇢",
};

export function Way({ hops }: { hops: Hop[] }) {
  return (
    <ol class="way" aria-label="The way from an entry point">
      <li class="entry">{hops[0]?.label}</li>
      {hops.map((hop, at) => (
        <li>
          <button
            class="node"
            title={addressOf(hop)}
            onClick={() => send({ do: "open", place: hop })}
          >
            {hop.name}
          </button>
          {at < hops.length - 1 && (
            <span class="quiet" title={hop.why}>
              {ARROWS[hop.link]}
            </span>
          )}
        </li>
      ))}
    </ol>
  );
}
