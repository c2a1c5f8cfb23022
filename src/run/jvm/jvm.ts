/**
 * Runs tests or a program in a JVM under our runner (src/jvm/runner). The JVM may be started ahead of need. It then
 * waits for one request on its stdin, a line in the form of a URL's query. It appends its events, as lines of JSON, to
 * a file that we poll, so they cannot mix with what the project's code prints. facts.ts has the types.
 */
import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { settlesWithin } from "../../base/abort.js";
import { remove } from "../../base/files.js";
import { javaOf, type Jdk } from "../../base/jdks.js";
import { OwnedProcess } from "../../base/owned-process.js";
import { requestLine } from "../../jdtls/facts.js";
import type { MainRequest, RunEvent, TestRequest } from "./facts.js";
import { argumentsFor } from "./long-commands.js";
import { Output } from "./output.js";

/** How a JVM is started. A JVM that was started ahead can serve any run with the same command. */
export interface JvmCommand {
  jdk: Jdk;
  /** The JVM's arguments before the main class. */
  options: string[];
  cwd: string;
  /** The whole environment. */
  env: Record<string, string | undefined>;
  /** The file that lists the classes to load ahead, and that each run writes anew. */
  preload: string;
  /** Changes with the files outside the copy that its class path and options name. */
  stamp: string;
}

const pollMs = 10;
const chunk = Buffer.alloc(2 ** 16);

/** One JVM for one request, or for a series of trials. All that it starts ends with it, and it ends with the daemon. */
export class Jvm {
  /** What bypassed the runner's capture, or all that a program prints. */
  readonly output = new Output();
  /** Resolves with the exit code, or with why there is none, after the last event. */
  readonly ended: Promise<number | string>;
  private readonly process: OwnedProcess;
  private readonly events: number;
  private onEvent: (event: RunEvent) => void = () => undefined;
  private unread = "";
  private poll: NodeJS.Timeout | undefined;

  /** `folder` is where its event file and its options file go. */
  constructor(
    readonly command: JvmCommand,
    folder: string,
  ) {
    const { jdk, options, cwd, preload } = command;
    const name = join(folder, randomUUID());
    const [events, optionsFile] = [`${name}.events`, `${name}.options`];
    this.events = openSync(events, "w+");
    const env = { ...command.env, PWD: cwd };
    const args = [...argumentsFor(jdk, options, optionsFile), "javalspmcp.Runner", events, preload, optionsFile];
    this.process = new OwnedProcess(javaOf(jdk.home), args, { cwd, env });
    this.process.onOutput((text) => this.output.add(text));
    this.ended = this.process.ended.then((how) => {
      clearInterval(this.poll);
      this.read();
      closeSync(this.events);
      for (const file of [events, optionsFile]) remove(file);
      return how instanceof Error ? how.message : how;
    });
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  get isRunning(): boolean {
    return this.pid !== undefined;
  }

  /** `changed` are the classes that differ from when this JVM started. */
  ask(request: TestRequest | MainRequest, changed: string[], onEvent: (event: RunEvent) => void): void {
    this.onEvent = onEvent;
    this.process.child.stdin.write(`${requestLine({ ...request, changed, loaded: this.command.preload })}\n`);
    if (this.isRunning) this.poll ??= setInterval(() => this.read(), pollMs);
  }

  /** Stops looking for events until the next request. */
  rest(): void {
    clearInterval(this.poll);
    this.poll = undefined;
  }

  /** Takes the events that have been written so far. */
  catchUp(): void {
    if (this.isRunning) this.read();
  }

  /** Asks the JVM to send a "threads" event. */
  dumpThreads(): void {
    this.process.child.stdin.write("threads\n");
  }

  /** Closes the JVM's stdin, and kills it after a second. That gives it time to hand over what it has recorded. */
  async stop(): Promise<void> {
    this.process.child.stdin.end();
    if (!(await settlesWithin(this.ended, 1000))) this.kill();
    await this.ended;
  }

  kill(): void {
    this.process.kill();
  }

  private read(): void {
    const before = this.unread.length;
    for (let size; (size = readSync(this.events, chunk)) > 0;) this.unread += chunk.toString("latin1", 0, size);
    if (this.unread.length === before) return;
    const lines = this.unread.split("\n");
    this.unread = lines.pop()!;
    for (const line of lines) this.onEvent(JSON.parse(line) as RunEvent);
  }
}
