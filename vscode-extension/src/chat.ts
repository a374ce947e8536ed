/** `@ctxd` in chat: the function at the cursor, answered by the model that chat is set to. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { ask } from "./ask";
import { cursorAt, here } from "./editor";
import { filesOf, messageOf, sizeOf } from "./format";
import type { Project } from "./project";
import type { Projects } from "./projects";
import type { Anchor, Delta, Explanation, Place, Sent, Subject } from "./protocol";
import { showTranscript } from "./transcripts";

/** Kept by VS Code with each answer, so that the next turn and the thumbs find their way back. */
interface Trail {
  conversation: string;
  home: string;
  anchor?: Anchor;
  /** Where the cursor was when the subject was chosen, and where the answers' links lead. */
  visited: string[];
  id: string;
}

const CITATION = /\[(?:\\.|[^\]\\])+\]\((file:[^)\s]*)#L(\d+)\)/g;

export function registerChat(projects: Projects): vscode.ChatParticipant {
  const participant = vscode.chat.createChatParticipant(
    "ctxd.chat",
    (request, { history }, stream, token) =>
      answer(projects, request, lastTrail(history), stream, token).then(
        (metadata) => ({ metadata }),
        (error: unknown) => ({ errorDetails: { message: messageOf(error) } }),
      ),
  );
  participant.iconPath = new vscode.ThemeIcon("type-hierarchy");
  participant.onDidReceiveFeedback(async ({ kind, result }) => {
    const trail = result.metadata as Trail | undefined;
    if (!trail?.home) return;
    const rating = kind === vscode.ChatResultFeedbackKind.Helpful ? "up" : "down";
    const project = await projects.of(vscode.Uri.parse(trail.home));
    await project.request("ctxd/explain/rate", { id: trail.id, rating });
  });
  return participant;
}

async function answer(
  projects: Projects,
  request: vscode.ChatRequest,
  trail: Trail | undefined,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<Trail> {
  const { home, subject } = subjectOf(request, trail);
  const project = await projects.of(home);
  const conversation = trail?.conversation ?? randomUUID();
  const params = { ...subject, conversation, question: request.prompt, mode: request.command };
  const reply = new Reply(project, stream, token);
  const turn = () => ask(project, params, request.model, reply);

  let explanation = await turn();
  if (explanation.awaits === "resume") {
    params.mode = await modeToResume(explanation.mode);
    explanation = await turn();
  }
  const { awaits, sent } = explanation;
  if (awaits === "consent" && sent && (await maySend(sent, token))) {
    await project.request("ctxd/explain/consent", { destination: sent.destination });
    explanation = await turn();
  }
  reply.finish(explanation);
  const { id, anchor } = explanation;
  const visited = [
    ...(subject.anchor ? (trail?.visited ?? []) : [spotOf(subject)]),
    ...reply.links,
  ];
  return { conversation, home: home.toString(), anchor, visited: [...new Set(visited)], id };
}

/** The cursor's; but not while it only stands where the last question or a link left it. */
function subjectOf(
  request: vscode.ChatRequest,
  trail?: Trail,
): { home: vscode.Uri; subject: Subject } {
  if (!trail?.anchor) return here();
  const now = vscode.window.visibleTextEditors.length ? here() : undefined;
  if (now && (request.command === "explain" || !trail.visited.includes(spotOf(now.subject))))
    return now;
  return { home: vscode.Uri.parse(trail.home), subject: { anchor: trail.anchor } };
}

function spotOf({ textDocument, position, range }: Subject): string {
  return JSON.stringify([textDocument?.uri, position?.line ?? range]);
}

/** Writes an answer to chat, with its citations as links that work in remote workspaces too. */
class Reply {
  readonly links: string[] = [];
  private files: Omit<Place, "line">[] = [];
  private title = "";
  private written = "";

  constructor(
    private readonly project: Project,
    private readonly stream: vscode.ChatResponseStream,
    readonly token: vscode.CancellationToken,
  ) {}

  onStructure({ pack, subject, mode }: Explanation): void {
    this.files = filesOf(pack);
    const title = `**${escaped(subject)}** · ${escaped(mode)}\n\n`;
    if (title !== this.title) this.stream.markdown((this.title = title));
  }

  onDelta({ delta: text }: Delta): void {
    this.written += text;
    let from = 0;
    for (const { 0: link, 1: uri = "", 2: line, index } of text.matchAll(CITATION)) {
      const cited = vscode.Uri.parse(uri).path;
      const file = this.files.find(({ path }) => cited.endsWith(`/${path}`));
      if (!file) continue;
      this.stream.markdown(text.slice(from, index));
      this.stream.anchor(this.linkTo({ ...file, line: Number(line) }));
      from = index + link.length;
    }
    this.stream.markdown(text.slice(from));
  }

  finish(explanation: Explanation): void {
    const { awaits, failure, notices, pack, structure, written } = explanation;
    const answer = written ?? structure;
    this.onStructure(explanation);
    if (answer.startsWith(this.written)) this.onDelta({ delta: answer.slice(this.written.length) });
    for (const notice of notices) this.note(notice);
    if (awaits === "consent") this.note("Nothing was sent. Ask again to allow it.");
    if (failure) this.note(`${failure.message} ${failure.hint}`);
    if (failure && written) this.stream.markdown(`\n\n${structure}`);
    for (const item of pack.items.filter(({ type }) => type === "code")) {
      this.stream.reference(this.linkTo(item.metadata));
    }
  }

  private note(text: string): void {
    this.stream.markdown(`\n\n> ${escaped(text)}`);
  }

  private linkTo(place: Place): vscode.Location {
    const location = this.project.locationOf(place);
    this.links.push(spotOf(cursorAt(location.uri, location.range.start)));
    return location;
  }
}

function escaped(text = ""): string {
  return new vscode.MarkdownString().appendText(text).value.replaceAll("&nbsp;", " "); // so that it can wrap
}

function lastTrail(history: vscode.ChatContext["history"]): Trail | undefined {
  return history
    .map((turn) => ("result" in turn ? (turn.result.metadata as Trail | undefined) : undefined))
    .findLast((trail) => trail?.conversation);
}

async function modeToResume(mode: string): Promise<string> {
  const question = `This conversation has been idle for a while. Go on in ${mode} mode?`;
  const choice = await vscode.window.showInformationMessage(question, { modal: true }, "Go On");
  return choice ? mode : "explain";
}

async function maySend(sent: Sent, token: vscode.CancellationToken): Promise<boolean> {
  const question = `Send code from this project to ${sent.destination}?`;
  const choice = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail: `${sizeOf(sent)}. ctxd asks once for each project and model.` },
    "Send",
    "Show What Would Be Sent",
  );
  if (choice !== "Show What Would Be Sent") return choice === "Send";
  await showTranscript(sent);
  // A dialog would block the text, and a notification would vanish while it is read.
  const options = { title: question, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(["Send", "Cancel"], options, token)) === "Send";
}
