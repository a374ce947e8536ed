/** The panel's page. It holds no state of its own but the question being typed, and what is folded. */

import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { focusOf } from "../src/format";
import type { Modes } from "../src/protocol";
import type { View } from "../src/view";
import { Button, Icon, IconButton, Notice, SourceLink } from "./controls";
import { Graph } from "./graph";
import { save, send } from "./host";
import { Parts } from "./parts";
import { Snippets } from "./snippets";
import { Toolbar } from "./toolbar";
import { TurnView } from "./turn";
import { Way } from "./way";

function Page(view: View) {
  return (
    <>
      <Toolbar {...view} />
      <Thread key={view.id} {...view} />
      <FollowUp running={view.turns.at(-1)?.state === "running"} />
    </>
  );
}

function Thread({ turns, modes, way, parts }: View) {
  const latest = turns.findLast((turn) => turn.explanation)?.explanation;
  const pack = latest?.pack;
  const focus = pack && focusOf(pack);
  useEffect(() => {
    // Not scrollIntoView, which would also shift the frames around the page.
    const latest = document.querySelector<HTMLElement>(".turn + .turn:last-child");
    latest?.offsetParent?.scrollTo({ top: latest.offsetTop + 1 });
  }, [turns.length, pack?.text]);
  return (
    <main>
      {latest && <h1>{latest.subject}</h1>}
      {pack && focus && (
        <>
          <SourceLink {...focus.metadata} />
          {way && <Way hops={way} />}
          <Graph pack={pack} focus={focus} />
        </>
      )}
      {parts && <Parts parts={parts} />}
      {pack?.complete === false && (
        <Notice icon="info">The project was still being indexed, so callers may be missing.</Notice>
      )}
      <ProjectPrompts prompts={modes?.projectPrompts} />
      <div>
        {turns.map((turn, index) => (
          <TurnView turns={turns} turn={turn} index={index} />
        ))}
      </div>
      {pack && <Snippets pack={pack} answered={!!latest.sent} />}
    </main>
  );
}

function ProjectPrompts({ prompts }: { prompts: Modes["projectPrompts"] }) {
  if (!prompts || prompts.approved) return null;
  return (
    <Notice icon="info">
      <details>
        <summary>This project has prompts of its own, unused until you approve them.</summary>
        <pre class="prose">{prompts.text}</pre>
        <Button action={{ do: "approvePrompts" }}>Approve</Button>
      </details>
    </Notice>
  );
}

function FollowUp({ running }: { running: boolean }) {
  const [question, setQuestion] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    if (!question.trim()) return;
    send({ do: "ask", question });
    setQuestion("");
  };
  return (
    <div class="follow-up">
      <textarea
        rows={1}
        aria-label="Follow-up question"
        placeholder="Ask a follow-up, or paste a stack trace"
        value={question}
        onInput={({ currentTarget }) => setQuestion(currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
        }}
      />
      {running ? (
        <IconButton icon="debug-stop" label="Stop" action={{ do: "stop" }} />
      ) : (
        <button class="icon" title="Ask (Enter)" aria-label="Ask" onClick={submit}>
          <Icon name="send" />
        </button>
      )}
    </div>
  );
}

window.addEventListener("message", ({ data }: MessageEvent<View>) => {
  render(<Page {...data} />, document.body);
  const last = data.turns.at(-1);
  if (last?.state !== "running" || !last.streamed) save(data); // not for each word that streams in
});
// Coming from the keyboard, the question box would be dozens of Tabs away.
window.addEventListener("focus", () => {
  if (document.activeElement === document.body) document.querySelector("textarea")?.focus();
});
send({ do: "draw" });
