/** The workspace's projects. Each starts when it is first needed. */

import path from "node:path";
import * as vscode from "vscode";
import type { Engine } from "./engine";
import { Project } from "./project";
import { keyVariables } from "./servers";

export class Projects {
  private readonly byFolder = new Map<string, Promise<Project>>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly restarted = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  readonly onDidRestart = this.restarted.event;

  constructor(
    private readonly engine: Engine,
    private readonly log: vscode.LogOutputChannel,
    readonly secrets: vscode.SecretStorage,
  ) {}

  async of(uri: vscode.Uri): Promise<Project> {
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    if (!folder) {
      const name = path.basename(uri.fsPath);
      throw new Error(`${name} is not in an open folder. Open its project's folder first.`);
    }
    const program = await this.engine.program();
    const key = folder.uri.toString();
    let project = this.byFolder.get(key);
    if (!project) {
      project = keyVariables(this.secrets).then((keys) =>
        new Project(folder, program, keys, this.log, () => this.changed.fire()).start(),
      );
      this.byFolder.set(key, project);
      project.catch(() => this.byFolder.delete(key)); // the next use tries again
    }
    return project;
  }

  /** Projects start again on demand, with the program, settings and folders of that moment. */
  async restart(): Promise<void> {
    this.engine.forget();
    await this.stop();
    this.restarted.fire();
    this.changed.fire();
  }

  async stop(): Promise<void> {
    const projects = [...this.byFolder.values()];
    this.byFolder.clear();
    await Promise.allSettled(projects.map(async (project) => (await project).stop()));
  }
}
