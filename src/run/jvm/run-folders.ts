import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../base/errors.js";
import { remove } from "../../base/files.js";
import { privateFolder } from "../../base/folders.js";
import { limits } from "../../base/limits.js";
import { isToolState } from "../../files/exclusions.js";
import { Copy } from "./copy.js";
import { Jvm, type JvmCommand } from "./jvm.js";
import type { CopyLayout } from "./layout.js";
import { SharedFiles } from "./shared-files.js";

/** Where one run at a time takes place: a copy of the project, and a JVM that was started ahead in it. */
export class RunFolder {
  readonly copy: Copy;
  state: "free" | "busy" | Promise<void> = "free";
  /** The paths that changed since the spare JVM started. */
  changed: string[] = [];
  private spare: Jvm | undefined;
  private idle: NodeJS.Timeout | undefined;
  /** A JVM that has tried mutants. It loads the project's classes anew for each. */
  private kept: { jvm: Jvm; idle: NodeJS.Timeout } | undefined;

  constructor(
    readonly folder: string,
    private readonly shared: SharedFiles,
  ) {
    this.copy = new Copy(join(folder, "tree"), shared);
  }

  /** A folder for our own files, outside the copy that the tests see. */
  get work(): string {
    return privateFolder(join(this.folder, "work"));
  }

  /** False once someone has cleared the cache since `set`. */
  get isIntact(): boolean {
    return existsSync(join(this.folder, "work", "set"));
  }

  async set(layout: CopyLayout): Promise<void> {
    writeFileSync(join(this.work, "set"), "");
    const changed = await this.copy.update(layout);
    this.changed = [...this.changed, ...changed];
    this.shared.keepOnly(layout);
    // The spare JVM checks the classes that it has loaded. But it may have read any other file, such as a logger's
    // settings, so a change to one of those makes it useless.
    const mayBeRead = (path: string): boolean => {
      const item = layout.get(path);
      if (item?.kind === "file" && item.isTemporary && !item.content) return false;
      return !/(?<!module-info)\.(class|java)$/.test(path) && !isToolState(path);
    };
    if (changed.some(mayBeRead)) this.dropJvms();
  }

  /** The spare JVM if it was started with this command, else a new one. */
  jvmFor(command: JvmCommand): { jvm: Jvm; isSpare: boolean } {
    const { spare } = this;
    const isSpare = Boolean(spare?.isRunning) && JSON.stringify(spare!.command) === JSON.stringify(command);
    if (isSpare) this.spare = undefined;
    this.dropSpare();
    return { jvm: isSpare ? spare! : new Jvm(command, this.work), isSpare };
  }

  /** Files that the last run has overwritten are put back first. Doing that before the next run would cost it this JVM. */
  async startAhead(command: JvmCommand, layout: CopyLayout, idleMs: number): Promise<void> {
    await this.set(new Map([...layout].filter(([, item]) => !(item.kind === "file" && item.isTemporary))));
    this.dropSpare();
    this.changed = [];
    this.spare = new Jvm(command, this.work);
    this.idle = setTimeout(() => this.dropSpare(), idleMs).unref();
  }

  keepTrialJvm(jvm: Jvm, idleMs: number): void {
    this.takeTrialJvm();
    jvm.rest();
    this.kept = { jvm, idle: setTimeout(() => this.takeTrialJvm(), idleMs).unref() };
  }

  /** The kept JVM if it was started with this command. Otherwise it is ended. */
  takeTrialJvm(command?: JvmCommand): Jvm | undefined {
    const { jvm, idle } = this.kept ?? {};
    clearTimeout(idle);
    this.kept = undefined;
    if (jvm?.isRunning && JSON.stringify(jvm.command) === JSON.stringify(command)) return jvm;
    jvm?.kill();
  }

  dropJvms(): void {
    this.dropSpare();
    this.takeTrialJvm();
  }

  dropSpare(): void {
    clearTimeout(this.idle);
    this.spare?.kill();
    this.spare = undefined;
  }
}

/** The run folders of one root. Runs that follow each other reuse the first; concurrent runs get one each. */
export class RunFolders {
  private all: RunFolder[] = [];
  private isCleared = false;
  private readonly shared: SharedFiles;

  constructor(private readonly folder: string) {
    this.shared = new SharedFiles(join(folder, "ignored"));
  }

  private async take(): Promise<RunFolder> {
    for (;;) {
      const runFolder = this.all.find(({ state }) => state !== "busy") ?? this.add();
      if (runFolder.state === "free") return Object.assign(runFolder, { state: "busy" });
      await runFolder.state;
    }
  }

  /** Takes a free run folder, and updates its copy to match the layout. If `check` then throws, it is freed again. */
  async takeWith(layout: CopyLayout, check?: () => void): Promise<RunFolder> {
    const runFolder = await this.take();
    await runFolder.set(layout).catch((error: Error) => {
      this.release(runFolder, Promise.reject(error));
      throw error;
    });
    try {
      check?.();
    } catch (error) {
      this.release(runFolder, runFolder.copy.tidy());
      throw error;
    }
    return runFolder;
  }

  /** Frees a run folder once `clearing` is done. One that could not be cleared is not used again. */
  release(runFolder: RunFolder, clearing: Promise<void>): void {
    runFolder.state = clearing.then(
      () => void (runFolder.state = "free"),
      () => void (this.all = this.all.filter((each) => each !== runFolder)),
    );
  }

  /** Waits for the run folders that are being cleared. */
  async settled(): Promise<void> {
    await Promise.all(this.all.map(({ state }) => Promise.resolve(state)));
  }

  dropSpares(): void {
    for (const runFolder of this.all) runFolder.dropSpare();
  }

  clear(): void {
    for (const runFolder of this.all) runFolder.dropJvms();
    this.all = [];
    this.isCleared = true;
    remove(this.folder);
  }

  private add(): RunFolder {
    if (this.all.length >= limits.runs)
      throw new Failure("busy", `${limits.runs} runs are under way. Wait for one, or end it with runId and cancel.`);
    if (!this.isCleared) this.clear();
    let number = 1;
    while (this.all.some(({ folder }) => folder === join(this.folder, String(number)))) number++;
    remove(join(this.folder, String(number)));
    this.all.push(new RunFolder(join(this.folder, String(number)), this.shared));
    return this.all.at(-1)!;
  }
}
