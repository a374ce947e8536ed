/**
 * The Python environment that the extension keeps for itself.
 *
 * ctxd is installed there from the wheel inside the extension, by path. Only its dependencies come
 * from a package index, where the name "ctxd" could be anyone's. Each installation has a folder of
 * its own, and counts only once it is stamped, so a failure never costs the one that works.
 */

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import which from "which";
import { messageOf } from "./format";
import { Remediable, showError } from "./notifications";

const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))";
const STAMP = "wheel.sha256";
const LONGEST_CAUSE = 600;
const DAY_MS = 24 * 60 * 60 * 1000;
const run = promisify(execFile);

export class PrivateEnvironment {
  private readonly storage: string;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.storage = context.globalStorageUri.fsPath;
  }

  /** Its ctxd, if the user has had one installed; brought up to date after an update. */
  async find(): Promise<string | undefined> {
    const [folder] = await this.finished();
    if (!folder) return undefined;
    if (!existsSync(programIn(folder, "python"))) return this.install(); // Python was replaced
    const digest = await readFile(path.join(folder, STAMP), "ascii");
    if (digest === (await this.wheel()).digest) return programIn(folder, "ctxd");
    return this.install().catch((error: unknown) => {
      showError(error);
      return programIn(folder, "ctxd");
    });
  }

  async install(): Promise<string> {
    await mkdir(this.storage, { recursive: true });
    const earlier = await this.finished();
    const folder = await mkdtemp(path.join(this.storage, "engine-"));
    try {
      await this.build(folder);
    } catch (error) {
      await this.remove(folder);
      const kept = earlier.length ? " The earlier engine is kept." : "";
      throw new Remediable(`ctxd was not installed.${kept} ${messageOf(error)}`, {
        Retry: ["ctxd.install"],
        "Show Log": ["ctxd.showLog"],
      });
    }
    // Another window may still be running the one before.
    for (const old of [...earlier.slice(1), ...(await this.abandoned())]) await this.remove(old);
    return programIn(folder, "ctxd");
  }

  /** The environments that were built to the end, newest first. */
  private async finished(): Promise<string[]> {
    const finishedAt = (folder: string) => statSync(path.join(folder, STAMP)).mtimeMs;
    return (await this.folders())
      .filter((folder) => existsSync(path.join(folder, STAMP)))
      .sort((a, b) => finishedAt(b) - finishedAt(a));
  }

  /** Those whose window closed in the middle. A recent one may be another window's, under way. */
  private async abandoned(): Promise<string[]> {
    return (await this.folders())
      .filter((folder) => !existsSync(path.join(folder, STAMP)))
      .filter((folder) => Date.now() - statSync(folder).mtimeMs > DAY_MS);
  }

  private async folders(): Promise<string[]> {
    const names = existsSync(this.storage) ? await readdir(this.storage) : [];
    return names.map((name) => path.join(this.storage, name));
  }

  private async build(folder: string): Promise<void> {
    const [python, wheel] = await Promise.all([findPython(), this.wheel()]);
    const pip = ["-I", "-m", "pip", "install", "--no-input", "--disable-pip-version-check"];
    const title = "Installing ctxd";
    await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title, cancellable: true },
      async (_, token) => {
        // Not cancelled: its own child would go on, and fill the folder again once it is removed.
        await this.step(python, ["-I", "-m", "venv", folder]);
        await this.step(programIn(folder, "python"), [...pip, wheel.file], token);
        await this.step(programIn(folder, "ctxd"), ["--version"], token);
      },
    );
    await writeFile(path.join(folder, STAMP), wheel.digest);
  }

  private async step(program: string, args: string[], token?: vscode.CancellationToken) {
    const abort = new AbortController();
    token?.onCancellationRequested(() => abort.abort());
    try {
      const { stdout } = await run(program, args, { signal: abort.signal });
      this.log.info(stdout);
    } catch (error) {
      if (token?.isCancellationRequested) throw new Error("It was cancelled.");
      const { stdout = "", stderr = "" } = error as { stdout?: string; stderr?: string };
      this.log.error(`${stdout}${messageOf(error)}`);
      throw new Error(causeIn(stderr.trim() || stdout.trim() || messageOf(error)));
    }
  }

  private async remove(folder: string): Promise<void> {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch((error: unknown) =>
      this.log.warn(messageOf(error)),
    );
  }

  private async wheel(): Promise<{ file: string; digest: string }> {
    const dist = this.context.asAbsolutePath("dist");
    const name = (await readdir(dist)).find((entry) => entry.endsWith(".whl"));
    if (!name) throw new Error("This build of the extension has no wheel. Reinstall it.");
    const file = path.join(dist, name);
    return {
      file,
      digest: createHash("sha256")
        .update(await readFile(file))
        .digest("hex"),
    };
  }
}

function programIn(folder: string, name: string): string {
  return process.platform === "win32"
    ? path.join(folder, "Scripts", `${name}.exe`)
    : path.join(folder, "bin", name);
}

/** Without a network pip's error blames the package; only its last retry tells the truth. */
function causeIn(output: string): string {
  const retry = output.match(/after connection broken by .*/g)?.at(-1);
  const error = output.match(/^error:.*/gim)?.at(-1);
  const cause = error ? [error, retry].filter(Boolean).join(", ") : output;
  return cause.replace(/\s+/g, " ").slice(-LONGEST_CAUSE);
}

async function findPython(): Promise<string> {
  for (const name of PYTHONS) {
    try {
      const python = await which(name);
      await run(python, ["-I", "-c", IS_RECENT], { timeout: 20_000 });
      return python;
    } catch {
      // Absent or too old: the next name may be neither.
    }
  }
  throw new Error(
    "ctxd needs Python 3.11 or later, and there is none on PATH. " +
      "Install it from python.org or your package manager, then restart VS Code.",
  );
}
