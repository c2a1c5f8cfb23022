import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../base/errors.js";
import { remove } from "../base/files.js";
import { privateFolder } from "../base/folders.js";
import { limits } from "../base/limits.js";
import { Copy } from "./copy.js";
import { Jvm, type JvmCommand } from "./jvm.js";
import type { Layout } from "./layout.js";

/** Where one run at a time takes place: a copy of the project, and a JVM that was started ahead in it. */
export class Stage {
  readonly copy: Copy;
  state: "free" | "busy" | Promise<void> = "free";
  /** The paths that changed since the spare JVM started. */
  changed: string[] = [];
  private spare: Jvm | undefined;
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly folder: string) {
    this.copy = new Copy(join(folder, "tree"));
  }

  /** For files of ours, out of the tests' sight. */
  get work(): string {
    return privateFolder(join(this.folder, "work"));
  }

  /** False once someone has cleared the cache since `set`. */
  get isIntact(): boolean {
    return existsSync(join(this.folder, "work", "set"));
  }

  async set(layout: Layout): Promise<void> {
    writeFileSync(join(this.work, "set"), "");
    const changed = await this.copy.update(layout);
    this.changed = [...this.changed, ...changed];
    // A JVM settles its working folder and its class path when it starts.
    if (changed.some((path) => layout.get(path)?.kind === "folder")) this.dropSpare();
  }

  /** The spare one if it is the same, else a new one. */
  jvmFor(command: JvmCommand): { jvm: Jvm; isSpare: boolean } {
    const { spare } = this;
    const isSpare = Boolean(spare?.isRunning) && JSON.stringify(spare!.command) === JSON.stringify(command);
    if (isSpare) this.spare = undefined;
    this.dropSpare();
    return { jvm: isSpare ? spare! : new Jvm(command, this.work), isSpare };
  }

  startAhead(command: JvmCommand, idleMs: number): void {
    this.dropSpare();
    this.changed = [];
    this.spare = new Jvm(command, this.work);
    this.idle = setTimeout(() => this.dropSpare(), idleMs).unref();
  }

  dropSpare(): void {
    clearTimeout(this.idle);
    this.spare?.kill();
    this.spare = undefined;
  }
}

/** The stages of one root. Runs that follow each other share the first. */
export class Stages {
  private all: Stage[] = [];
  private made = 0;

  constructor(private readonly folder: string) {}

  async take(): Promise<Stage> {
    for (;;) {
      const stage = this.all.find(({ state }) => state !== "busy") ?? this.add();
      if (stage.state === "free") return Object.assign(stage, { state: "busy" });
      await stage.state;
    }
  }

  /** Frees a stage once `clearing` is done. One that could not be cleared is not used again. */
  release(stage: Stage, clearing: Promise<void>): void {
    stage.state = clearing.then(
      () => void (stage.state = "free"),
      () => void (this.all = this.all.filter((each) => each !== stage)),
    );
  }

  /** Waits for the stages that are being cleared. */
  async settled(): Promise<void> {
    await Promise.all(this.all.map(({ state }) => Promise.resolve(state)));
  }

  dropSpares(): void {
    for (const stage of this.all) stage.dropSpare();
  }

  clear(): void {
    this.dropSpares();
    this.all = [];
    remove(this.folder);
  }

  private add(): Stage {
    if (this.all.length >= limits.runs)
      throw new Failure("busy", `${limits.runs} runs are under way. Wait for one, or end it with runId and cancel.`);
    if (this.made === 0) this.clear();
    this.all.push(new Stage(join(this.folder, String(++this.made))));
    return this.all.at(-1)!;
  }
}
