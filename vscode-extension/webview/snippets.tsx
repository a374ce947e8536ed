/** The pack, by role. Each snippet says why it is there. */

import { count, nameOf } from "../src/format";
import type { Item, Pack, Role } from "../src/protocol";
import { SourceLink } from "./controls";
import { Code } from "./markup";

const SECTIONS: [Role, string][] = [
  ["uses", "What it uses"],
  ["library", "From libraries"],
  ["entry", "Entry points"],
  ["caller", "Who calls it"],
  ["test", "Tests"],
  ["history", "History"],
  ["related", "Related"],
  ["focus", "Its code"],
];

/** The account from structure holds these already. Above a model's answer, `Changes` does. */
const SHOWN_ELSEWHERE = ["diff", "place", "map", "change"];

export function Changes({ pack }: { pack: Pack }) {
  const diffs = pack.items.filter((item) => item.type === "diff");
  if (!diffs.length) return null;
  return (
    <section aria-label="The change">
      <h2>The change</h2>
      {diffs.map((item) => (
        <Snippet item={item} />
      ))}
    </section>
  );
}

export function Snippets({ pack }: { pack: Pack }) {
  return (
    <>
      {SECTIONS.map(([role, title]) => (
        <Section title={title} role={role} pack={pack} />
      ))}
    </>
  );
}

function Section({ title, role, pack }: { title: string; role: Role; pack: Pack }) {
  const items = pack.items.filter(
    (item) => item.role === role && !SHOWN_ELSEWHERE.includes(item.type),
  );
  const omitted = pack.omitted.filter((item) => item.role === role);
  if (!items.length && !omitted.length) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {items.map((item) => (
        <Snippet item={item} />
      ))}
      {omitted.length > 0 && (
        <details class="quiet">
          <summary>{count(omitted.length, "other")} did not fit</summary>
          {omitted.map((item) => (
            <div>
              <code>{item.name}</code> <SourceLink {...item} />
            </div>
          ))}
        </details>
      )}
    </section>
  );
}

function Snippet({ item }: { item: Item }) {
  const { path, line, uri, site, language, why } = item.metadata;
  return (
    <article class="snippet">
      <header>
        <h3>{nameOf(item)}</h3>
        {item.type === "code" && (
          <SourceLink path={path} line={item.role === "uses" ? line : (site ?? line)} />
        )}
        {uri && <SourceLink path={path} line={line} uri={uri} />}
        <p class="quiet">{why}</p>
      </header>
      <Code code={item.content} language={language} />
    </article>
  );
}
