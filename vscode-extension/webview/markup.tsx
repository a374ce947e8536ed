/**
 * The only place where text becomes HTML.
 *
 * Both libraries escape what they are given. Raw HTML and images are off, and a link is no `<a>`:
 * a checked citation becomes a button that opens the source, and any other link is just its text.
 */

import hljs from "highlight.js/lib/common";
import MarkdownIt from "markdown-it";
import { useMemo } from "preact/hooks";
import { focusOf, pathsOf } from "../src/format";
import type { Explanation, Place } from "../src/protocol";
import { send } from "./host";

/** How a pack marks the lines that it left out. */
const CUT = /^[ \t]*\.\.\. \(lines? [\d-]+\)$/gm;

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

/** `links` maps each target that may be followed, a link's or a code span's, to its place. */
function render(text: string, links: Map<string, Place>): string {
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
  return markdown.render(text);
}

function Markdown(props: { text: string; links: Map<string, Place>; kind: string; id: string }) {
  const { text, links, kind, id } = props;
  const html = useMemo(() => render(text, links), [text, links.size]);
  const follow = ({ target }: MouseEvent) => {
    const link = (target as HTMLElement).closest("button");
    const place = links.get(link?.title ?? "");
    if (place) send({ do: "open", place, answer: id });
  };
  return (
    <div class={`markdown ${kind}`} onClick={follow} dangerouslySetInnerHTML={{ __html: html }} />
  );
}

export function ModelText({ text, citations, id }: Explanation & { text: string }) {
  const links = citations.flatMap(({ uri, ...place }) => (uri ? [[uri, place] as const] : []));
  return <Markdown kind="written" id={id} text={text} links={new Map(links)} />;
}

/** The account from structure gives places as `path:line`. Those in the pack's files are links. */
export function Structure({ structure, pack, id }: Explanation) {
  const paths = pathsOf(pack);
  const links = [...structure.matchAll(/`(([^`\n]+):(\d+))`/g)]
    .map(([, address = "", path = "", line]) => [address, { path, line: Number(line) }] as const)
    .filter(([, { path }]) => paths.includes(path));
  const kind = focusOf(pack) ? "structure of-code" : "structure";
  return <Markdown kind={kind} id={id} text={structure} links={new Map(links)} />;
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
