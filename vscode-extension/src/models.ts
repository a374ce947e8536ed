/** The user's choice of model, and running a prompt on one of VS Code's own. */

import * as vscode from "vscode";
import type { Projects } from "./projects";
import type { Sent } from "./protocol";
import { SERVERS, setUpServer } from "./servers";

export type Model = vscode.LanguageModelChat | "configured" | "none";

export async function chosenModel(): Promise<Model> {
  const choice = vscode.workspace.getConfiguration("ctxd").get<string>("model", "configured");
  if (choice === "configured" || choice === "none") return choice;
  const model = (await vscode.lm.selectChatModels()).find((each) => keyOf(each) === choice);
  if (!model) throw new Error(`The model ${choice} is not available. Sign in, or choose another.`);
  return model;
}

/** False if the user made no choice. */
export async function chooseModel(projects: Projects): Promise<boolean> {
  const choices = vscode.lm.selectChatModels().then((models) => [
    ...models.map((model) => ({ label: model.name, description: model.vendor, key: keyOf(model) })),
    ...SERVERS.map((server) => ({ ...server, description: server.url, key: "configured" })),
    {
      label: "The server in ctxd's config.toml",
      description: "if you have set one up before",
      key: "configured",
    },
    { label: "No model", description: "explain from the code's structure", key: "none" },
  ]);
  const choice = await vscode.window.showQuickPick(choices, {
    placeHolder: "Who should write the explanations?",
  });
  if (!choice) return false;
  if ("url" in choice && !(await setUpServer(projects, String(choice.url)))) return false;
  await vscode.workspace.getConfiguration("ctxd").update("model", choice.key, true);
  return true;
}

export async function* runPrompt(
  model: vscode.LanguageModelChat,
  { messages }: Sent,
  token: vscode.CancellationToken,
): AsyncIterable<string> {
  // vscode.lm has no system role.
  const prompt = messages.map(({ role, content }) =>
    role === "assistant"
      ? vscode.LanguageModelChatMessage.Assistant(content)
      : vscode.LanguageModelChatMessage.User(content),
  );
  const justification = "ctxd asks it to explain the function that you choose.";
  yield* (await model.sendRequest(prompt, { justification }, token)).text;
}

export function keyOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}
