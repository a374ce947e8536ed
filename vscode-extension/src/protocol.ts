/** The part of ctxd's JSON-RPC protocol that the extension uses: see docs/json-rpc*.md. */

export type Role =
  "focus" | "uses" | "caller" | "test" | "related" | "history" | "entry" | "library" | "match";
export type Link = "direct" | "dispatch" | "framework" | "name";
export type Rating = "up" | "down" | null;

/** Paths are relative to the project's root, and lines count from 1. */
export interface Place {
  path: string;
  line: number;
  /** Where a library's file is; its `path` starts at the installed packages. */
  uri?: string;
  /** The extension's own addition: finds the line again after edits. */
  anchor?: Anchor;
}

export interface Item {
  type: string;
  role: Role;
  content: string;
  metadata: Place & {
    language: string;
    name: string;
    why: string;
    owner?: string;
    startLine: number;
    endLine: number;
    site?: number;
    summary?: string;
    part?: string;
    link?: Link;
  };
}

export interface Pack {
  text: string;
  items: Item[];
  omitted: (Place & { name: string; role: Role })[];
  complete: boolean;
}

/** Finds code again after edits. Its other fields are the daemon's. */
export interface Anchor {
  kind: string;
  path: string;
  line?: number;
  startLine?: number;
  endLine?: number;
  inLibrary?: true;
}

export interface Hop extends Named {
  link: Link;
  why?: string;
  label?: string;
}

/** Of a file, a folder or the project. */
export interface Part {
  name: string;
  anchor: Anchor | null;
  size?: string;
  entries?: number;
  summary?: string;
  inner?: true;
  /** Indexes of other parts. */
  uses?: number[];
}

interface Named extends Place {
  name: string;
}

export interface References {
  target: Named;
  references: (Place & { link: Link; text: string })[];
  warnings: string[];
}

export interface Impact {
  changed: Named[];
  callers: (Named & { link: Link })[];
  entries: (Named & { label: string; link: Link })[];
  tests: Named[];
  unlikelyTests: number;
  runners: Record<string, string[]>;
  unfollowed: { path: string; why: string }[];
  warnings: string[];
}

export interface Citation extends Place {
  uri?: string;
}

/** The next piece of a model's answer. */
export interface Delta {
  delta: string;
  citations?: Citation[];
}

export interface Sent {
  model: string;
  destination: string;
  messages: { role: "system" | "user" | "assistant"; content: string; context?: Item[] }[];
  chars: number;
  tokens: number;
  redactions: number;
}

export interface Switch {
  from: string;
  to: string;
  reason: string;
  time: number;
  suppressed: string;
}

export interface Conversation {
  mode: string;
  locked: boolean;
  switches: Switch[];
}

export interface Explanation {
  id: string;
  subject: string;
  anchor?: Anchor;
  anchors?: Anchor[];
  written?: string;
  reasoning?: string;
  structure: string;
  remarks?: string;
  unsaved?: true;
  source: "structure" | "model" | "cache";
  mode: string;
  pack: Pack;
  citations: Citation[];
  /** The first tells of the `switch`, if there was one. */
  notices: string[];
  switch?: Switch;
  conversation?: Conversation;
  sent?: Sent;
  failure?: { message: string; hint: string };
  awaits?: "consent" | "resume" | "client";
}

export interface Modes {
  modes: { name: string; description: string }[];
  projectPrompts?: { text: string; digest: string; approved: boolean };
}

export interface Status {
  state: "indexing" | "ready" | "degraded" | "blocked";
  root: string;
  files: number;
  pending: number;
  problems: string[];
}

export interface Cursor {
  textDocument: { uri: string };
  position: { line: number; character: number };
}

/** What to explain. With none of these: the question's stack trace, or as in the last turn. */
export interface Subject extends Partial<Cursor> {
  range?: { start: Cursor["position"]; end: Cursor["position"] };
  target?: string;
  anchor?: Anchor;
  base?: string;
}

export interface ExplainParams extends Subject {
  anchors?: boolean;
  question?: string;
  conversation?: string;
  mode?: string;
  locale?: string;
  model?: "configured" | "none" | { name: string; window: number };
  fresh?: boolean;
  waitForHistory?: boolean;
  partialResultToken?: string;
}

/** Each method's params and result. */
export interface Methods {
  "ctxd/status": [object, Status];
  "ctxd/ready": [object, null];
  "ctxd/context": [Subject & { waitForHistory: boolean }, Pack];
  "ctxd/search": [{ query: string; limit: number }, { items: Item[] }];
  "ctxd/locate": [{ anchor: Anchor; line?: number }, Place];
  "ctxd/references": [Cursor, References];
  "ctxd/impact": [Partial<Cursor>, Impact];
  "ctxd/path": [{ to: string }, { paths: Hop[][] }];
  "ctxd/explain": [ExplainParams, Explanation];
  "ctxd/explain/feed": [{ id: string; text: string }, Delta];
  "ctxd/explain/finish": [{ id: string; failure?: string }, Explanation];
  "ctxd/explain/consent": [{ destination: string }, null];
  "ctxd/explain/rate": [{ id: string; rating: Rating }, null];
  "ctxd/editor/anchors": [{ places: Place[] }, Anchor[]];
  "ctxd/editor/parts": [{ anchor: Anchor }, Part[]];
  "ctxd/editor/models": [{ url: string; key: string }, string[]];
  "ctxd/editor/useModel": [{ url: string; key: string; name: string; apiKeyEnv: string }, null];
  "ctxd/modes": [object, Modes];
  "ctxd/modes/approve": [{ digest: string }, Modes];
  "ctxd/conversation/set": [
    { conversation: string; mode?: string; locked?: boolean },
    Conversation,
  ];
}
