/** The pack, by role: a row for each item, which unfolds to its code and why it is there. */

import { count, focusOf, nameOf } from "../src/format";
import type { Item, Pack, Role } from "../src/protocol";
import { SourceLink } from "./controls";
import { Code } from "./markup";
import { roleOf } from "./roles";

/** Those that a picture has named already stay folded. */
const SECTIONS: { role: Role; title: string; pictured?: true }[] = [
  { role: "test", title: "Tests" },
  { role: "library", title: "From libraries" },
  { role: "related", title: "Related" },
  { role: "history", title: "History" },
  { role: "entry", title: "Nearest entry points", pictured: true },
  { role: "caller", title: "Code that calls it", pictured: true },
  { role: "uses", title: "Code that it uses", pictured: true },
];

/** The account from structure holds these, or `Changes` does. */
const SHOWN_ELSEWHERE = ["diff", "place", "map", "change", "capture"];
const RISKIEST = 3;

/** The subject's own change is unfolded; for a whole branch, the riskiest are. */
export function Changes({ pack, open }: { pack: Pack; open: boolean }) {
  const diffs = pack.items.filter((item) => item.type === "diff");
  const focus = focusOf(pack)?.metadata;
  const isOwn = ({ metadata: { path, startLine, endLine } }: Item) =>
    path === focus?.path && startLine <= focus.endLine && focus.startLine <= endLine;
  if (!diffs.length) return null;
  const title = !focus || diffs.some(isOwn) ? "The change" : "Changes elsewhere";
  return (
    <details class="section" aria-label={title} open={open}>
      <summary>{title}</summary>
      {diffs.map((item, at) => (
        <Snippet item={item} role="history" open={focus ? isOwn(item) : at < RISKIEST} />
      ))}
    </details>
  );
}

/** Under a model's answer, or a map, everything is folded. */
export function Snippets({ pack, answered }: { pack: Pack; answered: boolean }) {
  const isBare = !answered && !!focusOf(pack);
  return (
    <div class="snippets">
      {SECTIONS.map(({ role, title, pictured }) => (
        <Section title={title} role={role} pack={pack} open={isBare && !pictured} />
      ))}
    </div>
  );
}

function Section(props: { title: string; role: Role; pack: Pack; open: boolean }) {
  const { title, role, pack, open } = props;
  const items = pack.items.filter(
    (item) => roleOf(item, pack) === role && !SHOWN_ELSEWHERE.includes(item.type),
  );
  const omitted = pack.omitted.filter((item) => item.role === role && item.line);
  if (!items.length && !omitted.length) return null;
  return (
    <details class="section" aria-label={title} open={open && items.length > 0}>
      <summary>
        {title} <span class="quiet">{items.length + omitted.length}</span>
      </summary>
      {items.map((item) => (
        <Snippet item={item} role={role} />
      ))}
      {omitted.length > 0 && (
        <details class="quiet others">
          <summary>{count(omitted.length, "other")}</summary>
          {omitted.map((item) => (
            <div>
              <code>{item.name}</code> {role !== "history" && <SourceLink {...item} />}
            </div>
          ))}
        </details>
      )}
    </details>
  );
}

function Snippet({ item, role, open }: { item: Item; role: Role; open?: boolean }) {
  const { path, line, uri, site, name, language, why, summary, link } = item.metadata;
  const isCommit = item.type === "commit";
  const isAtSite = !uri && ["caller", "test"].includes(role);
  const reason = why.replace(/ at \S+:\d+$/, "");
  const gist = ["related", "history"].includes(role) ? reason : summary;
  return (
    <details class="snippet" open={open}>
      <summary>
        <span class={isCommit ? "name" : "name code"} title={nameOf(item)}>
          {isCommit ? item.content.split("\n")[0] : isAtSite ? name : nameOf(item) || path}
        </span>
        <span class="gist quiet">{link === "name" ? "a guess by name" : !isCommit && gist}</span>
        {isCommit && <span class="quiet">{why.split(",")[0]}</span>}
        {!isCommit && line > 0 && (
          <SourceLink path={path} line={isAtSite ? (site ?? line) : line} uri={uri} short />
        )}
      </summary>
      {item.type !== "diff" && <p class="quiet">{isCommit ? `${name}, ${why}` : why}</p>}
      <Code code={item.content} language={language} />
    </details>
  );
}
