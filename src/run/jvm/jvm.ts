/**
 * Runs tests or a program in a JVM under our runner (src/jvm/runner). The JVM may be started ahead of need. It then
 * waits for one request on its stdin, a line in the form of a URL's query. It appends its events, as lines of JSON, to
 * a file that we poll, so they cannot mix with what the project's code prints. facts.ts has the types.
 */
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { settlesWithin } from "../../base/abort.js";
import { remove } from "../../base/files.js";
import { javaOf, type Jdk } from "../../base/jdks.js";
import { isWindows, killGroup } from "../../base/processes.js";
import { requestLine } from "../../jdtls/facts.js";
import type { MainRequest, RunEvent, TestRequest } from "./facts.js";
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
  /** Changes with the files that its class path and options name. */
  stamp: string;
}

const pollMs = 10;
const chunk = Buffer.alloc(2 ** 16);

/** One JVM for one request. It and its children end when its stdin closes, so they never outlive the daemon. */
export class Jvm {
  /** What bypassed the runner's capture, or all that a program prints. */
  readonly output = new Output();
  /** Resolves with the exit code, or with why there is none, after the last event. */
  readonly ended: Promise<number | string>;
  isRunning = true;
  private readonly child: ChildProcessWithoutNullStreams;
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
    // A class path may be longer than a command line can be.
    writeFileSync(optionsFile, options.map((each) => JSON.stringify(each)).join("\n"), { mode: 0o600 });
    const env = { ...command.env, PWD: cwd, JAVA_LSP_MCP_TOKEN: undefined };
    const given = jdk.major > 8 ? [`@${optionsFile}`] : options;
    const args = [...given, "javalspmcp.Runner", events, preload, optionsFile];
    this.child = spawn(javaOf(jdk.home), args, { cwd, env, detached: !isWindows, windowsHide: true });
    this.child.stdin.on("error", () => undefined);
    for (const stream of [this.child.stdout, this.child.stderr])
      stream.setEncoding("utf8").on("data", (text: string) => this.output.add(text));
    const closed = new Promise((resolve) => this.child.once("close", resolve));
    this.ended = new Promise<number | string>((resolve) => {
      this.child.once("error", (error) => resolve(error.message));
      this.child.once("exit", (code, signal) => resolve(code ?? signal!));
    }).then(async (how) => {
      this.kill();
      this.isRunning = false;
      // A child that left the group may hold the pipes open.
      await settlesWithin(closed, 500);
      clearInterval(this.poll);
      this.read();
      closeSync(this.events);
      for (const stream of this.child.stdio) stream?.destroy();
      for (const file of [events, optionsFile]) remove(file);
      return how;
    });
  }

  get pid(): number | undefined {
    return this.isRunning ? this.child.pid : undefined;
  }

  /** `changed` are the classes that differ from when this JVM started. */
  ask(request: TestRequest | MainRequest, changed: string[], onEvent: (event: RunEvent) => void): void {
    this.onEvent = onEvent;
    this.child.stdin.write(`${requestLine({ ...request, changed, loaded: this.command.preload })}\n`);
    if (this.isRunning) this.poll ??= setInterval(() => this.read(), pollMs);
  }

  /** Takes the events that have been written so far. */
  catchUp(): void {
    if (this.isRunning) this.read();
  }

  /** Asks the JVM to send a "threads" event. */
  dumpThreads(): void {
    this.child.stdin.write("threads\n");
  }

  /**
   * Closes the JVM's stdin, and kills it after a second. That gives it time to end children that left its process
   * group.
   */
  async stop(): Promise<void> {
    this.child.stdin.end();
    if (!(await settlesWithin(this.ended, 1000))) this.kill();
    await this.ended;
  }

  kill(): void {
    if (this.pid) killGroup(this.pid);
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
