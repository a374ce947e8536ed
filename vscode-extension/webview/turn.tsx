/** A question and its answer, with where the answer came from and what it is waiting for. */

import type { ComponentChildren } from "preact";
import { sizeOf, transcriptOf } from "../src/format";
import type { Explanation, Rating, Sent } from "../src/protocol";
import type { Turn } from "../src/view";
import { Button, Icon, IconButton, Notice } from "./controls";
import { accountOf, ModelText, Structure } from "./markup";
import { Changes } from "./snippets";

/** It leaves out what the turn before it, or the toolbar, has said already. */
export function TurnView({ turns, turn, index }: { turns: Turn[]; turn: Turn; index: number }) {
  const { question, explanation, state } = turn;
  const last = index === turns.length - 1;
  const before = turns[index - 1]?.explanation;
  const notices = explanation?.notices
    .slice(explanation.switch ? 1 : 0)
    .filter((notice) => !before?.notices.includes(notice));
  // A whole change's own account holds its diffs.
  const hasChanges = last && explanation && (explanation.sent ?? explanation.anchor);
  const failure = explanation?.failure;
  const error = turn.error ?? (failure && state === "done" && `${failure.message} ${failure.hint}`);
  return (
    <section class="turn" aria-busy={state === "running"}>
      {question && <p class="question">{question}</p>}
      {notices?.map((notice) => (
        <Notice icon="info">{notice}</Notice>
      ))}
      {error && <Notice icon="error">{error}</Notice>}
      {last && state === "done" && explanation && <Decision {...explanation} />}
      {question && explanation && !explanation.sent && !error && (
        <Notice icon="info">
          No model is chosen, so the panel shows only what the code's structure says.
        </Notice>
      )}
      {hasChanges && <Changes pack={explanation.pack} open={before?.mode !== explanation.mode} />}
      {explanation && <Answer turn={turn} explanation={explanation} before={before} />}
      {!explanation && state === "running" && <Busy>Reading</Busy>}
      <footer>
        <Provenance turn={turn} />
        {state === "done" && explanation && <Thumbs turn={turn} index={index} />}
        {last && state !== "running" && (
          <IconButton icon="refresh" label="Ask again" action={{ do: "askAgain" }} />
        )}
      </footer>
      {explanation?.sent && !isWaiting(turn) && (
        <Prompt sent={explanation.sent} title="What was sent" />
      )}
    </section>
  );
}

function isWaiting({ explanation }: Turn): boolean {
  return explanation?.awaits === "consent" || explanation?.awaits === "resume";
}

/** The structure stands in until a model's first words, and stays where the model fell short. */
function Answer(props: { turn: Turn; explanation: Explanation; before?: Explanation }) {
  const { turn, explanation, before } = props;
  const { written = turn.streamed, failure, sent } = explanation;
  const citations = explanation.written ? explanation.citations : turn.cited;
  const awaited = !written && turn.state === "running" && !!sent;
  const fellShort = !!failure || turn.state === "stopped" || turn.state === "interrupted";
  const isTold = !!before && !before.written && accountOf(before) === accountOf(explanation);
  return (
    <div class="answer">
      {awaited && <Busy>Asking {sent.model}</Busy>}
      {explanation.reasoning && (
        <details class="quiet">
          <summary>Reasoning</summary>
          <pre class="prose">{explanation.reasoning}</pre>
        </details>
      )}
      {written && <ModelText {...explanation} text={written} citations={citations} />}
      {(awaited ? !before : (!written || fellShort) && !isTold) && <Structure {...explanation} />}
    </div>
  );
}

function Busy({ children }: { children: ComponentChildren }) {
  return (
    <p class="busy quiet" role="status">
      <Icon name="loading codicon-modifier-spin" /> {children}…
    </p>
  );
}

function Provenance({ turn: { state, explanation } }: { turn: Turn }) {
  const model = explanation?.sent?.model;
  if (state === "running" || !explanation) return <span>{state === "stopped" && "Stopped"}</span>;
  const { mode, source } = explanation;
  if (state !== "done")
    return (
      <span>
        {mode} · {state === "stopped" ? "Stopped" : "Interrupted"}
      </span>
    );
  const by = { structure: "from the code's structure", model, cache: `${model ?? ""}, cached` };
  return (
    <span>
      {mode} · {by[source]}
      {!model && (
        <>
          {" · "}
          <Button kind="link" action={{ do: "chooseModel" }}>
            Choose a model
          </Button>
        </>
      )}
    </span>
  );
}

function Thumbs({ turn, index }: { turn: Turn; index: number }) {
  const thumb = (rating: NonNullable<Rating>, label: string) => {
    const pressed = turn.rating === rating;
    const action = { do: "rate", turn: index, rating: pressed ? null : rating } as const;
    return <IconButton icon={`thumbs${rating}`} label={label} pressed={pressed} action={action} />;
  };
  return (
    <>
      {thumb("up", "Helpful")}
      {thumb("down", "Not helpful")}
    </>
  );
}

function Decision({ awaits, sent, mode }: Explanation) {
  if (awaits === "resume") {
    return (
      <Notice icon="info">
        <p>This conversation has been idle for a while. Go on in {mode} mode?</p>
        <Button action={{ do: "resume", mode }}>Go on</Button>
        <Button kind="secondary" action={{ do: "resume", mode: "explain" }}>
          Back to explain
        </Button>
      </Notice>
    );
  }
  if (awaits !== "consent" || !sent) return null;
  return (
    <Notice icon="warning">
      <p>
        This would be the first code from this project to go to <b>{sent.destination}</b>. Nothing
        has been sent.
      </p>
      <Prompt sent={sent} title="What would be sent" />
      <Button action={{ do: "consent" }}>Allow for this project</Button>
      <Button kind="secondary" action={{ do: "chooseModel" }}>
        Choose another model
      </Button>
    </Notice>
  );
}

function Prompt({ sent, title }: { sent: Sent; title: string }) {
  return (
    <details class="quiet sent">
      <summary>
        {title}: {sizeOf(sent)}
      </summary>
      <pre class="prose" tabIndex={0}>
        {transcriptOf(sent)}
      </pre>
    </details>
  );
}
