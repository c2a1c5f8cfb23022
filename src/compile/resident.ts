/**
 * The client of a JVM that keeps a compiler warm (src/jvm/shared/Resident.java).
 *
 * A request is one line on its stdin, in the form of a URL's query, whose field `do` names the operation. The answer is
 * one line on its stdout: "answer:" followed by JSON. Other lines are ignored. A JVM that crashes or exceeds the time
 * limit is killed, and the request fails with `CompilerFailed`.
 */
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import { settlesWithin } from "../base/abort.js";
import type { Jdk } from "../base/jdks.js";
import { heapOptions, isWindows, killGroup } from "../base/processes.js";
import type { ToolCommand } from "../build/invocation/tool-command.js";
import { requestLine } from "../jdtls/facts.js";

/** A compiler could not be started, or did not come to an answer. */
export class CompilerFailed extends Error {}

const mark = "answer:";

export function compilerJvmOptions(jdk: Jdk): string[] {
  return [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-Xms32m",
    "-XX:+ExitOnOutOfMemoryError",
    ...heapOptions(jdk.major),
    // A collection then frees what a large compile has left in soft caches.
    "-XX:SoftRefLRUPolicyMSPerMB=50",
    "-Duser.language=en",
    "-Dfile.encoding=UTF-8",
  ];
}

/** It takes one request at a time. */
export class ResidentJvm {
  /** Resolves with the reason when the process ends. */
  readonly ended: Promise<string>;
  private readonly child: ChildProcessWithoutNullStreams;
  private onAnswer: (line: string) => void = () => undefined;
  private outputTail = "";
  private isRunning = true;

  constructor(
    { program, args, env }: ToolCommand,
    cwd: string,
    private readonly limitSeconds: number,
  ) {
    const options = { cwd, env: { ...env, JAVA_LSP_MCP_TOKEN: undefined }, detached: !isWindows, windowsHide: true };
    const child = (this.child = spawn(program, args, options));
    const note = (text: string): void => void (this.outputTail = (this.outputTail + text).slice(-300));
    child.stdin.on("error", () => undefined);
    child.stderr.setEncoding("utf8").on("data", note);
    createInterface(child.stdout).on("line", (line) =>
      line.startsWith(mark) ? this.onAnswer(line.slice(mark.length)) : note(line),
    );
    this.ended = new Promise<string>((resolve) => {
      child.once("error", (error) => resolve(`it could not be started: ${error.message}`));
      child.once("exit", (code, signal) => resolve(`it ended with ${signal ?? code} ${this.outputTail}`.trim()));
    }).finally(() => (this.isRunning = false));
  }

  get pid(): number | undefined {
    return this.isRunning ? this.child.pid : undefined;
  }

  async stop(): Promise<void> {
    if (this.pid) killGroup(this.pid);
    await this.ended;
  }

  async ask<T extends object>(verb: string, fields: object): Promise<T> {
    const answer = new Promise<T | { crash: string }>(
      (resolve) => (this.onAnswer = (line) => resolve(JSON.parse(line) as T)),
    );
    this.child.stdin.write(`${requestLine({ do: verb, ...fields })}\n`);
    const outcome = Promise.race([answer, this.ended.then((crash) => ({ crash }))]);
    const isInTime = await settlesWithin(outcome, this.limitSeconds * 1000);
    const result = isInTime ? await outcome : { crash: `it took over ${this.limitSeconds} s` };
    if (!("crash" in result)) return result;
    await this.stop();
    throw new CompilerFailed(result.crash);
  }
}
