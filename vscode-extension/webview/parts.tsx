/** The picture of a file's, a folder's or the project's parts. An arc leads to what a part uses. */

import { useState } from "preact/hooks";
import { count } from "../src/format";
import type { Part } from "../src/protocol";
import { send } from "./host";

const MOST_ROWS = 14;
/** In pixels. A row's height is also in graph.css. */
const ROW = 27;
const GUTTER = 56;

export function Parts({ parts }: { parts: Part[] }) {
  const [showsAll, setShowsAll] = useState(parts.length <= MOST_ROWS + 1);
  const [pointed, setPointed] = useState<number>();
  const shown = showsAll ? parts : parts.slice(0, MOST_ROWS);
  if (!parts.length) return null;
  return (
    <nav class="parts" aria-label="Its parts">
      <Arcs parts={shown} pointed={pointed} />
      <ul onMouseLeave={() => setPointed(undefined)}>
        {shown.map((part, at) => (
          <li
            class={part.inner && "inner"}
            onMouseEnter={() => setPointed(at)}
            onFocusIn={() => setPointed(at)}
          >
            <Row part={part} uses={part.uses?.map((used) => parts[used]?.name ?? "") ?? []} />
          </li>
        ))}
        {!showsAll && (
          <li>
            <button class="link" onClick={() => setShowsAll(true)}>
              {parts.length - MOST_ROWS} more
            </button>
          </li>
        )}
      </ul>
    </nav>
  );
}

function Row({
  part: { name, anchor, size, entries, summary },
  uses,
}: {
  part: Part;
  uses: string[];
}) {
  const title = [`Explain ${name}`, summary, uses.length && `Uses ${uses.join(", ")}`];
  return (
    <>
      {anchor ? (
        <button
          class="node"
          title={title.filter(Boolean).join("\n")}
          onClick={() => send({ do: "explainPart", anchor })}
        >
          {name}
        </button>
      ) : (
        <span>Its own files</span>
      )}
      {!!entries && <span class="entry">{count(entries, "entry point")}</span>}
      <span class="gist quiet">{anchor && summary}</span>
      <span class="size quiet">{size}</span>
    </>
  );
}

function Arcs({ parts, pointed }: { parts: Part[]; pointed?: number }) {
  const arcs = parts.flatMap(({ uses = [] }, from) =>
    uses.filter((to) => to < parts.length).map((to) => ({ from, to })),
  );
  if (!arcs.length) return null;
  const end = GUTTER - 2;
  return (
    <svg width={GUTTER} height={parts.length * ROW} aria-hidden="true">
      {arcs.map(({ from, to }) => {
        const [start, stop] = [(from + 0.65) * ROW, (to + 0.35) * ROW];
        const bend = end - 1.3 * end * Math.sqrt(Math.abs(to - from) / parts.length);
        const curve = `M${end} ${start} C${bend} ${start} ${bend} ${stop} ${end} ${stop}`;
        const isLit = pointed === from || pointed === to;
        return <path class={isLit ? "lit" : ""} d={`${curve} m-4 -3 l4 3 l-4 3`} />;
      })}
    </svg>
  );
}
