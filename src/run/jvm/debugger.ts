/**
 * The client of our debugger, a Java program that controls the debugged JVM through JDI (src/jvm/debugger).
 *
 * A request is one line on the debugger's stdin, in the form of a URL's query, whose field `do` names the operation.
 * The debugger writes lines of JSON. Those of kind "answer" come in the order of the requests, and hold a result, a
 * refusal or an error. All others are events, such as "stopped", and may come at any time. debug-facts.ts has the
 * types.
 */
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { delimiter } from "node:path";
import { createInterface } from "node:readline";
import { Failure } from "../../base/errors.js";
import { javaOf, type Jdk } from "../../base/jdks.js";
import { clip } from "../../base/words.js";
import { requestLine } from "../../jdtls/facts.js";
import type { DebuggerEvent, Verbs } from "./debug-facts.js";

interface Answer {
  kind: "answer";
  result?: unknown;
  refusal?: string;
  error?: string;
}

/** One debugger process, for one JVM. It ends when its stdin closes, and the debugged JVM then runs on. */
export class Debugger {
  readonly ended: Promise<void>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly waiting: ((answer: Answer) => void)[] = [];
  private last: Answer | undefined;

  /** `onEvent` is also told when the debugger ends, unless `close` caused that. */
  constructor(
    jdk: Jdk,
    classPath: string[],
    private onEvent: (news: DebuggerEvent) => void,
  ) {
    const args = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms16m", "-cp", classPath.join(delimiter)];
    const env = { ...process.env, JAVA_LSP_MCP_TOKEN: undefined };
    this.child = spawn(javaOf(jdk.home), [...args, "javalspmcp.Debugger"], { env, windowsHide: true });
    this.child.stdin.on("error", () => undefined);
    let printed = "";
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => (printed = (printed + text).slice(-300)));
    createInterface(this.child.stdout).on("line", (line) => {
      const message = line.startsWith("{") ? (JSON.parse(line) as Answer | DebuggerEvent) : undefined;
      if (message?.kind === "answer") this.waiting.shift()?.(message);
      else if (message) this.onEvent(message);
    });
    this.ended = new Promise<string>((resolve) => {
      this.child.once("error", (error) => resolve(error.message));
      this.child.once("close", (code, signal) => resolve(`it ended with ${signal ?? code} ${printed}`.trim()));
    }).then((error) => {
      this.last = { kind: "answer", error };
      for (const resolve of this.waiting.splice(0)) resolve(this.last);
      this.onEvent({ kind: "failed", error });
    });
  }

  async ask<Verb extends keyof Verbs>(verb: Verb, fields: Verbs[Verb][0]): Promise<Verbs[Verb][1]> {
    this.child.stdin.write(`${requestLine({ do: verb, ...fields })}\n`);
    const { result, refusal, error } = this.last ?? (await new Promise<Answer>((done) => this.waiting.push(done)));
    if (refusal !== undefined) throw new Failure("refused", refusal);
    if (error !== undefined) throw new Failure("run_failed", `The debugger failed: ${clip(error, 600)}`);
    return result as Verbs[Verb][1];
  }

  close(): Promise<void> {
    this.onEvent = () => undefined;
    this.child.kill("SIGKILL");
    return this.ended;
  }
}
