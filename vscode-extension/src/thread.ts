/** The panel's conversation about one subject. At most one of its turns is running. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { ask } from "./ask";
import { messageOf } from "./format";
import { chosenModel } from "./models";
import type { Project } from "./project";
import type { Projects } from "./projects";
import type {
  Conversation,
  ExplainParams,
  Explanation,
  Hop,
  Modes,
  Place,
  Rating,
  Subject,
} from "./protocol";
import type { Turn } from "./view";

export class Thread {
  readonly id = randomUUID();
  readonly turns: Turn[] = [];
  conversation?: Conversation;
  modes?: Modes;
  way?: Hop[];
  private running?: vscode.CancellationTokenSource;
  private lastParams: ExplainParams = {};

  constructor(
    private readonly projects: Projects,
    readonly home: vscode.Uri,
    private subject: Subject,
    private readonly onChange: () => void,
  ) {}

  get latest(): Explanation | undefined {
    return this.turns.findLast((turn) => turn.explanation)?.explanation;
  }

  project(): Promise<Project> {
    return this.projects.of(this.home);
  }

  /** Where a place that an answer gave is now. */
  async locate(place: Place, answer?: string): Promise<vscode.Location> {
    const project = await this.project();
    const told = this.turns.findLast((turn) => turn.explanation?.id === answer)?.explanation;
    const { anchor: own, anchors = [] } = told ?? this.latest ?? {};
    const { path, line } = place;
    const [anchor] = [...(own ? [own] : []), ...anchors]
      .filter(({ startLine = 0, endLine = 0 }) => startLine <= line && line <= endLine)
      .filter((each) => each.path === path && !each.inLibrary)
      .sort((a, b) => (b.startLine ?? 0) - (a.startLine ?? 0));
    return project.locationOf(
      anchor ? await project.request("ctxd/locate", { anchor, line }) : place,
    );
  }

  /** If this turn comes to nothing, the answer that it `replaces` stays. */
  async ask(params: ExplainParams, replaces?: Turn): Promise<void> {
    this.stop();
    const { token } = (this.running = new vscode.CancellationTokenSource());
    const turn: Turn = { question: params.question ?? "", state: "running", streamed: "" };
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

  /** It needs the whole index, so the answer does not wait for it. */
  private async findWay(
    project: Project,
    { anchor }: Explanation,
    token: vscode.CancellationToken,
  ) {
    if (anchor?.kind !== "definition" || anchor.inLibrary) return;
    const to = `${anchor.path}:${anchor.line}`;
    const found = await project.request("ctxd/path", { to }, token).catch(() => undefined);
    this.way = found?.paths.find((hops) => hops[0]?.label);
    this.onChange();
  }

  private async run(turn: Turn, params: ExplainParams, token: vscode.CancellationToken) {
    const project = await this.project();
    const model = await chosenModel().catch((error: unknown) => {
      turn.error = messageOf(error);
      return "none" as const;
    });
    this.modes = await project.request("ctxd/modes", {});
    const show = (explanation: Explanation) => {
      if (!turn.explanation) void this.findWay(project, explanation, token);
      turn.explanation = explanation;
      if (explanation.anchor) this.subject = { anchor: explanation.anchor };
      this.conversation = explanation.conversation ?? this.conversation;
      this.onChange();
    };
    const onText = (text: string) => {
      turn.streamed += text;
      this.onChange();
    };
    const request = { ...this.subject, ...params, conversation: this.id, anchors: true };
    const explanation = await ask(project, request, model, { token, onStructure: show, onText });
    // The conversation now knows its change, and a base would force review mode on each turn.
    if (!explanation.anchor && !explanation.awaits) this.subject = {};
    show(explanation);
  }
}
