/**
 * One turn of a conversation, for the panel and for chat.
 *
 * The daemon builds every prompt and checks every answer, whichever side runs the model.
 */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { messageOf } from "./format";
import { keyOf, runPrompt, type Model } from "./models";
import type { Project } from "./project";
import type { Delta, ExplainParams, Explanation } from "./protocol";

export interface Listener {
  token: vscode.CancellationToken;
  onStructure(explanation: Explanation): void;
  onDelta(delta: Delta): void;
}

export async function ask(
  project: Project,
  params: ExplainParams,
  model: Model,
  listener: Listener,
): Promise<Explanation> {
  const explanation = await askDaemon(project, listener, {
    ...params,
    waitForHistory: true,
    locale: vscode.env.language,
    model: typeof model === "string" ? model : { name: keyOf(model), window: model.maxInputTokens },
  });
  const { id, awaits, sent } = explanation;
  if (awaits !== "client" || !sent || typeof model === "string") return explanation;

  let failure: string | undefined;
  try {
    for await (const text of runPrompt(model, sent, listener.token)) {
      if (listener.token.isCancellationRequested) break;
      listener.onDelta(await project.request("ctxd/explain/feed", { id, text }));
    }
  } catch (error) {
    failure = messageOf(error);
  }
  // Without a failure, the daemon would cache half an answer as a whole one.
  if (listener.token.isCancellationRequested) failure = "It was stopped.";
  return project.request("ctxd/explain/finish", { id, failure }).catch((cause: unknown) => {
    throw new Error("ctxd stopped in the middle of this answer. Ask again.", { cause });
  });
}

async function askDaemon(project: Project, listener: Listener, params: ExplainParams) {
  const partialResultToken = randomUUID();
  const partials = project.onPartialResult(partialResultToken, (value) => {
    const partial = value as Explanation | Delta;
    if ("delta" in partial) listener.onDelta(partial);
    else listener.onStructure(partial);
  });
  try {
    return await project.request("ctxd/explain", { ...params, partialResultToken }, listener.token);
  } finally {
    partials.dispose();
  }
}
