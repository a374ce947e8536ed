/** The picture of callers → function → uses. A node leads to its own explanation. */

import { addressOf, nameOf } from "../src/format";
import type { Item, Pack, Role } from "../src/protocol";
import { Doubt } from "./controls";
import { send } from "./host";
import { roleOf } from "./roles";

const MOST_ROWS = 7;
const LONGEST_LABEL = 28;

export function Graph({ pack, focus }: { pack: Pack; focus: Item }) {
  const callers = sideOf(pack, "caller");
  const uses = sideOf(pack, "uses");
  const rows = Math.max(callers.rows, uses.rows);
  if (!rows) return null;
  return (
    <nav class="graph" aria-label="Callers and uses">
      <Column side={callers} title="Called by" />
      <Wires side={callers} rows={rows} inward />
      <button class="node focus" onClick={() => send({ do: "open", place: focus.metadata })}>
        {focus.metadata.name}
      </button>
      <Wires side={uses} rows={rows} />
      <Column side={uses} title="Uses" />
    </nav>
  );
}

type Side = ReturnType<typeof sideOf>;

function sideOf(pack: Pack, role: Role) {
  const all = pack.items.filter((item) => roleOf(item, pack) === role);
  const total = all.length + pack.omitted.filter((item) => item.role === role).length;
  const shown = all.slice(0, total > MOST_ROWS ? MOST_ROWS - 1 : total);
  const more = total - shown.length;
  return { role, shown, more, rows: shown.length + Math.sign(more) };
}

function Column({ side, title }: { side: Side; title: string }) {
  return (
    <ul class={side.role} aria-label={title}>
      {side.shown.map((item) => (
        <li>
          <button
            class={`node ${item.metadata.link ?? ""}`}
            title={[`Explain ${nameOf(item)}, ${addressOf(item.metadata)}`, item.metadata.summary]
              .join("\n")
              .trim()}
            onClick={() => send({ do: "explain", place: item.metadata })}
          >
            {labelOf(item)}
          </button>
          <Doubt link={item.metadata.link} why={item.metadata.why} />
        </li>
      ))}
      {side.more > 0 && <li class="quiet">and {side.more} more</li>}
      {!side.rows && <li class="quiet">{title}: none found</li>}
    </ul>
  );
}

/** A short name such as `save` says little without its type. */
function labelOf(item: Item): string {
  return nameOf(item).length <= LONGEST_LABEL ? nameOf(item) : item.metadata.name;
}

function Wires({ side, rows, inward }: { side: Side; rows: number; inward?: boolean }) {
  const curve = (left: number, right: number) => `M0 ${left} C.5 ${left} .5 ${right} 1 ${right}`;
  const offsets = Array.from({ length: side.rows }, (_, row) => row - (side.rows - 1) / 2);
  return (
    <div class={side.rows ? "wires live" : "wires"} aria-hidden="true">
      <svg viewBox={`0 ${-rows / 2} 1 ${rows}`} preserveAspectRatio="none">
        {offsets.map((offset, row) => (
          <path
            class={side.shown[row]?.metadata.link}
            d={inward ? curve(offset, 0) : curve(0, offset)}
          />
        ))}
      </svg>
    </div>
  );
}
