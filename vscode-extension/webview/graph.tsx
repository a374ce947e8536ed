/** The picture of callers → function → uses. A node leads to its own explanation. */

import { addressOf, nameOf } from "../src/format";
import type { Item, Pack, Role } from "../src/protocol";
import { send } from "./host";

const MOST_ROWS = 7;

export function Graph({ pack, focus }: { pack: Pack; focus: Item }) {
  const callers = sideOf(pack, "caller");
  const uses = sideOf(pack, "uses");
  const rows = Math.max(callers.rows, uses.rows);
  if (!rows) return null;
  return (
    <nav class="graph" aria-label="Callers and uses">
      <Column side={callers} title="Called by" />
      <Wires from={offsets(callers.rows)} rows={rows} inward />
      <button class="node focus" onClick={() => send({ do: "open", place: focus.metadata })}>
        {focus.metadata.name}
      </button>
      <Wires from={offsets(uses.rows)} rows={rows} />
      <Column side={uses} title="Uses" />
    </nav>
  );
}

function sideOf({ items, omitted }: Pack, role: Role) {
  const all = items.filter((item) => item.role === role);
  const total = all.length + omitted.filter((item) => item.role === role).length;
  const shown = all.slice(0, total > MOST_ROWS ? MOST_ROWS - 1 : total);
  const more = total - shown.length;
  return { role, shown, more, rows: shown.length + Math.sign(more) };
}

function Column({ side, title }: { side: ReturnType<typeof sideOf>; title: string }) {
  return (
    <ul class={side.role} aria-label={title}>
      {side.shown.map((item) => (
        <li>
          <button
            class={item.metadata.link === "name" ? "node guess" : "node"}
            title={`Explain ${nameOf(item)}, ${addressOf(item.metadata)}`}
            onClick={() => send({ do: "explain", place: item.metadata })}
          >
            {item.metadata.name}
          </button>
        </li>
      ))}
      {side.more > 0 && <li class="quiet">and {side.more} more</li>}
      {!side.rows && <li class="quiet">{title}: none found</li>}
    </ul>
  );
}

/** How far each of a column's rows lies from the middle, in rows. */
function offsets(rows: number): number[] {
  return Array.from({ length: rows }, (_, row) => row - (rows - 1) / 2);
}

function Wires({ from, rows, inward }: { from: number[]; rows: number; inward?: boolean }) {
  const curve = (left: number, right: number) => `M0 ${left} C.5 ${left} .5 ${right} 1 ${right}`;
  return (
    <div class={from.length ? "wires live" : "wires"} aria-hidden="true">
      <svg viewBox={`0 ${-rows / 2} 1 ${rows}`} preserveAspectRatio="none">
        {from.map((offset) => (
          <path d={inward ? curve(offset, 0) : curve(0, offset)} />
        ))}
      </svg>
    </div>
  );
}
