/** What passes between the extension, which holds the panel's state, and the page that draws it. */

import type {
  Anchor,
  Citation,
  Conversation,
  Explanation,
  Hop,
  Modes,
  Part,
  Place,
  Rating,
  Subject,
} from "./protocol";

export interface Turn {
  question: string;
  state: "running" | "done" | "stopped" | "interrupted";
  explanation?: Explanation;
  /** The model's answer so far, and what it cites. */
  streamed: string;
  cited: Citation[];
  error?: string;
  rating?: Rating;
}

/** What VS Code keeps of an open panel while its window reloads. */
export interface Saved {
  id: string;
  home: string;
  subject: Subject;
  turns: Turn[];
  conversation?: Conversation;
}

export interface View extends Saved {
  modes?: Modes;
  way?: Hop[];
  parts?: Part[];
  canGoBack: boolean;
  canGoForward: boolean;
}

export type Action =
  | { do: "draw" | "back" | "forward" | "stop" | "askAgain" | "consent" | "approvePrompts" }
  | { do: "copyContext" | "chooseModel" }
  /** `answer` is the id of the explanation that gave the place; by default, the latest. */
  | { do: "open"; place: Place; answer?: string }
  | { do: "explain"; place: Place }
  | { do: "explainPart"; anchor: Anchor }
  | { do: "ask"; question: string }
  | { do: "setMode" | "resume"; mode: string }
  | { do: "lock"; locked: boolean }
  | { do: "rate"; turn: number; rating: Rating };
