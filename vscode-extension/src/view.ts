/** What passes between the extension, which holds the panel's state, and the page that draws it. */

import type { Conversation, Explanation, Hop, Modes, Place, Rating } from "./protocol";

export interface Turn {
  question: string;
  state: "running" | "done" | "stopped" | "interrupted";
  explanation?: Explanation;
  /** The model's answer so far. */
  streamed: string;
  error?: string;
  rating?: Rating;
}

export interface View {
  id: string;
  turns: Turn[];
  conversation?: Conversation;
  modes?: Modes;
  way?: Hop[];
  canGoBack: boolean;
  canGoForward: boolean;
}

export type Action =
  | { do: "draw" | "back" | "forward" | "stop" | "askAgain" | "consent" | "approvePrompts" }
  | { do: "copyContext" | "chooseModel" }
  /** `answer` is the id of the explanation that gave the place; by default, the latest. */
  | { do: "open"; place: Place; answer?: string }
  | { do: "explain"; place: Place }
  | { do: "ask"; question: string }
  | { do: "setMode" | "resume"; mode: string }
  | { do: "lock"; locked: boolean }
  | { do: "rate"; turn: number; rating: Rating };
