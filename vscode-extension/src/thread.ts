/** The panel's conversation about one subject. At most one of its turns is running. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { ask } from "./ask";
import { addressOf, messageOf } from "./format";
import { chosenModel } from "./models";
import { anchorOf, type Project } from "./project";
import type { Projects } from "./projects";
import type {
  Conversation,
  Delta,
  ExplainParams,
  Explanation,
  Hop,
  Modes,
  Part,
  Place,
  Rating,
  Subject,
} from "./protocol";
import type { Saved, Turn } from "./view";

export class Thread {
  readonly turns: Turn[] = [];
  conversation?: Conversation;
  modes?: Modes;
  way?: Hop[];
  parts?: Part[];
  private running?: vscode.CancellationTokenSource;
  private lastParams: ExplainParams = {};

  constructor(
    private readonly projects: Projects,
    readonly home: vscode.Uri,
    public subject: Subject,
    private readonly onChange: () => void,
    readonly id: string = randomUUID(),
  ) {}

  get latest(): Explanation | undefined {
    return this.turns.findLast((turn) => turn.explanation)?.explanation;
  }

  project(): Promise<Project> {
    return this.projects.of(this.home);
  }

  /** Where a place that an answer gave is now. */
  async locate(place: Place, answer?: string): Promise<vscode.Location> {
    const told = this.turns.findLast((turn) => turn.explanation?.id === answer)?.explanation;
    return (await this.project()).locate(place, (told ?? this.latest)?.anchors);
  }

  /** No model is asked: the user only reloaded a window. */
  async restore({ turns, conversation }: Saved): Promise<void> {
    this.turns.push(...turns);
    const { latest } = this;
    if (!latest) {
      await this.ask({ model: "none" });
      this.lastParams = {};
      return;
    }
    this.conversation = conversation;
    this.lastParams = { question: turns.at(-1)?.question };
    this.onChange();
    const project = await this.project();
    this.modes = await project.request("ctxd/modes", {});
    this.onChange();
    await this.survey(project, latest);
  }

  /** If this turn comes to nothing, the answer that it `replaces` stays. */
  async ask(params: ExplainParams, replaces?: Turn): Promise<void> {
    this.stop();
    const { token } = (this.running = new vscode.CancellationTokenSource());
    const turn: Turn = {
      question: params.question ?? "",
      state: "running",
      streamed: "",
      cited: [],
    };
    this.turns.push(turn);
    this.lastParams = params;
    this.onChange();
    try {
      await this.run(turn, params, token);
    } catch (error) {
      if (!token.isCancellationRequested) turn.error = messageOf(error);
    }
    const isCut = turn.error && turn.streamed && !turn.explanation?.written;
    turn.state = token.isCancellationRequested ? "stopped" : isCut ? "interrupted" : "done";
    if (turn.error && !turn.explanation && replaces?.state === "done") {
      Object.assign(turn, replaces, { error: turn.error });
    }
    this.onChange();
    // Without a model it costs nothing to ask once more, when all the callers are known.
    const early = turn.explanation?.pack.complete === false && !turn.explanation.sent;
    if (early && !params.fresh && (await this.isIndexed(token)))
      await this.askAgain({ fresh: true });
  }

  /** Asks the last question in place of its turn. */
  askAgain(changes: ExplainParams = {}): Promise<void> {
    return this.ask({ ...this.lastParams, ...changes }, this.turns.pop());
  }

  /** An account from structure makes way for the new mode's; a question or an answer stays. */
  async switchTo(mode: string): Promise<void> {
    await this.set({ mode });
    const last = this.turns.at(-1);
    const isPlain = last && !last.question && !last.explanation?.sent;
    await this.ask({}, isPlain ? this.turns.pop() : undefined);
  }

  stop(): void {
    this.running?.cancel();
  }

  async set(change: { mode?: string; locked?: boolean }): Promise<void> {
    const params = { conversation: this.id, ...change };
    this.conversation = await (await this.project()).request("ctxd/conversation/set", params);
  }

  async consent(): Promise<void> {
    const destination = this.latest?.sent?.destination;
    if (!destination) return;
    await (await this.project()).request("ctxd/explain/consent", { destination });
    await this.askAgain();
  }

  async approvePrompts(): Promise<void> {
    const digest = this.modes?.projectPrompts?.digest;
    if (digest) this.modes = await (await this.project()).request("ctxd/modes/approve", { digest });
  }

  async rate(index: number, rating: Rating): Promise<void> {
    const turn = this.turns[index];
    if (!turn?.explanation) return;
    await (await this.project()).request("ctxd/explain/rate", { id: turn.explanation.id, rating });
    turn.rating = rating;
  }

  private async isIndexed(token: vscode.CancellationToken): Promise<boolean> {
    const ready = (await this.project()).request("ctxd/ready", {}, token);
    return ready.then(
      () => !token.isCancellationRequested,
      () => false,
    );
  }

  /** A map's parts, or a definition's way. They need the whole index, so no answer waits. */
  private async survey(
    project: Project,
    { anchor }: Explanation,
    token?: vscode.CancellationToken,
  ): Promise<void> {
    try {
      if (anchor?.kind === "area") {
        this.parts = await project.request("ctxd/editor/parts", { anchor }, token);
      } else if (anchor?.kind === "definition" && !anchor.inLibrary) {
        const to = addressOf(await project.request("ctxd/locate", { anchor }));
        const { paths } = await project.request("ctxd/path", { to }, token);
        const way = paths.find((hops) => hops[0]?.label) ?? [];
        const anchors = await project.anchorsFor(way);
        this.way = way.map((hop) => ({ ...hop, anchor: anchorOf(hop, anchors) }));
      }
    } catch {
      // The answer stands without them.
      if (!token?.isCancellationRequested) this.way = this.parts = undefined;
    }
    this.onChange();
  }

  private async run(turn: Turn, params: ExplainParams, token: vscode.CancellationToken) {
    const project = await this.project();
    const choice = params.model === "none" ? Promise.resolve(params.model) : chosenModel();
    const model = await choice.catch((error: unknown) => {
      turn.error = messageOf(error);
      return "none" as const;
    });
    this.modes = await project.request("ctxd/modes", {});
    const show = (explanation: Explanation) => {
      if (!turn.explanation) void this.survey(project, explanation, token);
      turn.explanation = explanation;
      if (explanation.anchor) this.subject = { anchor: explanation.anchor };
      this.conversation = explanation.conversation ?? this.conversation;
      this.onChange();
    };
    const onDelta = ({ delta, citations = [] }: Delta) => {
      turn.streamed += delta;
      turn.cited.push(...citations);
      this.onChange();
    };
    const request = { ...this.subject, ...params, conversation: this.id, anchors: true };
    const explanation = await ask(project, request, model, { token, onStructure: show, onDelta });
    // The conversation now knows its change, and a base would force review mode on each turn.
    if (!explanation.anchor && !explanation.awaits) this.subject = {};
    show(explanation);
  }
}
