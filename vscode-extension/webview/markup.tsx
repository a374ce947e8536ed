/**
 * The only place where text becomes HTML.
 *
 * Both libraries escape what they are given. Raw HTML and images are off, and a link is no `<a>`:
 * a checked citation becomes a button that opens the source, and any other link is just its text.
 */

import hljs from "highlight.js/lib/common";
import MarkdownIt from "markdown-it";
import { useMemo } from "preact/hooks";
import { filesOf } from "../src/format";
import type { Explanation, Place } from "../src/protocol";
import { send } from "./host";

/** How a pack marks the lines that it left out. */
const CUT = /^[ \t]*\.\.\. \(lines? [\d-]+\)$/gm;

/** Of a map. The notes say why it may be incomplete. */
const UNFOLDED = ["Start reading", "Notes"];

const markdown = new MarkdownIt({ html: false, highlight }).disable("image");
markdown.validateLink = () => true;
markdown.normalizeLink = (target) => target;

/** Code is coloured whole but without its marks, since a cut may fall inside a string or comment. */
function highlight(code: string, name: string): string {
  const language = hljs.getLanguage(name) ? name : "text";
  const marks = code.split("\n").map((row) => row.match(CUT)?.[0]);
  return hljs
    .highlight(code.replace(CUT, ""), { language })
    .value.split("\n")
    .map((html, at) => (marks[at] ? `${html}<i class="quiet">${marks[at]}</i>` : html))
    .join("\n");
}

/**
 * `links` maps each target that may be followed, a link's or a code span's, to its place.
 * With `folds`, sections are folded under its heading.
 */
function render(text: string, links: Map<string, Place>, folds: boolean): string {
  const { rules } = markdown.renderer;
  const { escapeHtml } = markdown.utils;
  const button = (target: string) =>
    `<button type="button" class="link" title="${escapeHtml(target)}">`;
  let closing = "";
  rules.link_open = (tokens, at) => {
    const target = String(tokens[at]?.attrGet("href"));
    closing = links.has(target) ? "</button>" : "";
    return closing && button(target);
  };
  rules.link_close = () => closing;
  rules.code_inline = (tokens, at) => {
    const code = tokens[at]?.content ?? "";
    return links.has(code)
      ? `${button(code)}${escapeHtml(code.slice(code.lastIndexOf("/") + 1))}</button>`
      : `<code>${escapeHtml(code)}</code>`;
  };
  let sections = 0;
  const isOpen = (heading = "") => (UNFOLDED.includes(heading) ? " open" : "");
  const isFold = (tag?: string) => folds && tag === "h2";
  rules.heading_open = (tokens, at) =>
    isFold(tokens[at]?.tag)
      ? `${sections++ ? "</details>" : ""}<details${isOpen(tokens[at + 1]?.content)}><summary>`
      : `<${tokens[at]?.tag}>`;
  rules.heading_close = (tokens, at) =>
    isFold(tokens[at]?.tag) ? "</summary>" : `</${tokens[at]?.tag}>`;
  return markdown.render(text) + (sections ? "</details>" : "");
}

function Markdown(props: { text: string; links: Map<string, Place>; kind: string; id: string }) {
  const { text, links, kind, id } = props;
  const html = useMemo(() => render(text, links, kind.includes("map")), [text, links.size]);
  const follow = ({ target }: MouseEvent) => {
    const link = (target as HTMLElement).closest("button");
    const place = links.get(link?.title ?? "");
    if (place) send({ do: "open", place, answer: id });
  };
  return (
    <div class={`markdown ${kind}`} onClick={follow} dangerouslySetInnerHTML={{ __html: html }} />
  );
}

export function ModelText({ text, citations, pack, id }: Explanation & { text: string }) {
  const links = citations.flatMap(({ uri, path, line }) => {
    const file = filesOf(pack).find((each) => each.path === path);
    return uri ? [[uri, { path, ...file, line }] as const] : [];
  });
  return <Markdown kind="written" id={id} text={text} links={new Map(links)} />;
}

/** The account from structure, less what the panel shows in other ways. */
export function accountOf({ remarks, structure }: Explanation): string {
  return remarks ?? structure;
}

/** A `path:line` is a link if the pack has that file. A file's own map leaves the path out. */
export function Structure(explanation: Explanation) {
  const { pack, anchor, id } = explanation;
  const text = accountOf(explanation);
  const files = filesOf(pack);
  const isMap = anchor?.kind === "area";
  const links = new Map<string, Place>();
  for (const [, address = "", path, line] of text.matchAll(/`(([^`\n]*):(\d+)(?:-\d+)?)`/g)) {
    const file = files.find((each) => each.path === (!path && isMap ? anchor.path : path));
    if (file?.path) links.set(address, { ...file, line: Number(line) });
  }
  return (
    <Markdown kind={isMap ? "structure map" : "structure"} id={id} text={text} links={links} />
  );
}

function dedent(code: string): string {
  const indents = code.match(/^[ \t]*(?=\S)/gm) ?? [];
  const width = indents.reduce((least, { length }) => Math.min(least, length), code.length);
  return code.replace(/^[ \t]+/gm, (indent) => indent.slice(width));
}

export function Code({ code, language }: { code: string; language: string }) {
  const html = useMemo(() => highlight(dedent(code), language), [code, language]);
  return (
    <pre tabIndex={0}>
      <code dangerouslySetInnerHTML={{ __html: html }} />
    </pre>
  );
}
