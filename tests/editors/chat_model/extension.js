// Stands in for a chat provider such as Copilot. Its answer says whether the prompt held the code.
// A question can tell it to refuse, or to talk on. This extension also tidies up between tests.
const vscode = require("vscode");

const MODEL = {
  id: "parrot",
  name: "Parrot",
  family: "parrot",
  version: "1",
  maxInputTokens: 8000,
  maxOutputTokens: 1000,
  capabilities: { toolCalling: true },
  isUserSelectable: true,
};

async function tidy() {
  const run = vscode.commands.executeCommand;
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await run("workbench.action.revertAndCloseActiveEditor");
  }
  for (const terminal of vscode.window.terminals) terminal.dispose();
  await vscode.workspace.getConfiguration("ctxd").update("model", undefined, true);
  await run("workbench.action.chat.newChat");
  await run("workbench.action.closeAllGroups");
  await run("workbench.action.closePanel");
  await run("workbench.action.closeAuxiliaryBar");
  await run("workbench.action.closeSidebar");
  await run("notifications.clearAll");
}

exports.activate = () => {
  const tidied = vscode.window.createStatusBarItem("tidied");
  const mark = () => Object.assign(tidied, { text: `Tidied ${Date.now()}`, command: "tidy" }).show();
  vscode.commands.registerCommand("tidy", () => tidy().then(mark));
  mark();
  vscode.lm.registerLanguageModelChatProvider("scripted", {
    provideLanguageModelChatInformation: () => [MODEL],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, messages, _options, progress, token) {
      const prompt = messages.flatMap(({ content }) => content.map((part) => part.value)).join();
      if (prompt.endsWith("Refuse.")) throw vscode.LanguageModelError.Blocked("Over the quota.");
      while (prompt.endsWith("Talk on.") && !token.isCancellationRequested) {
        progress.report(new vscode.LanguageModelTextPart("And so on. "));
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
      const read = prompt.includes("return RATES[region]") ? "I read the rate" : "I saw no code";
      for (const piece of [read, " at shop/", "tax.py:4", " just now."]) {
        progress.report(new vscode.LanguageModelTextPart(piece));
      }
    },
  });
  vscode.commands.registerCommand("scripted.chat", () =>
    vscode.commands.executeCommand("workbench.action.chat.open", {
      modelSelector: { vendor: "scripted" },
    }),
  );
  vscode.commands.registerCommand("scripted.tools", () => {
    const item = vscode.window.createStatusBarItem("tools");
    const timer = setInterval(() => {
      void vscode.commands.executeCommand("workbench.mcp.startServer", "*");
      const tools = vscode.lm.tools.map(({ name }) => name).filter((name) => name.includes("ctxd"));
      item.text = `Tools: ${tools.join(" ")}`;
      item.show();
      if (tools.length) clearInterval(timer);
    }, 1000);
  });
};
