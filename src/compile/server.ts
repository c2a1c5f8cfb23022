/**
 * The client of the compile server, a JVM that keeps javac warm (src/jvm/javac/CompileServer.java).
 *
 * A request is one line on the server's stdin, in the form of a URL's query, whose field `do` names the operation. The
 * answer is one line on its stdout: "answer:" followed by JSON. Other lines are ignored. facts.ts has the types of
 * both. A server that crashes or exceeds the time limit is killed, and the request fails with `JavacFailed`.
 */
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { settlesWithin } from "../base/abort.js";
import { messageOf } from "../base/errors.js";
import { compiled, type Program } from "../base/java-programs.js";
import { javaOf, type Jdk } from "../base/jdks.js";
import { heapOptions, isWindows, killGroup } from "../base/processes.js";
import { requestLine } from "../jdtls/facts.js";
import type { CompileAnswer, CompileRequest, JavaModule, Site } from "./facts.js";

/** javac could not be started, or did not come to an answer. */
export class JavacFailed extends Error {}

const mark = "answer:";

/** The internal packages of javac that Lombok, Error Prone and our server use. */
const javacPackages = "api code comp file jvm main model parser processing tree util".split(" ");

function opening(flag: string): string[] {
  return javacPackages.map((name) => `${flag}=jdk.compiler/com.sun.tools.javac.${name}=ALL-UNNAMED`);
}

export function serverProgram(jdk: Jdk): Program {
  return jdk.major > 8
    ? { name: "javac", jdk, options: opening("--add-exports") }
    : { name: "javac", jdk, options: ["-cp", join(jdk.home, "lib", "tools.jar")], without: ["JavaModules.java"] };
}

/** One resident javac. It takes one request at a time. */
export class JavacServer {
  /** Resolves with the reason when the process ends. */
  readonly ended: Promise<string>;
  private onAnswer: (line: string) => void = () => undefined;
  private stderrTail = "";
  private isRunning = true;

  private constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    private readonly limitSeconds: number,
  ) {
    child.stdin.on("error", () => undefined);
    child.stderr
      .setEncoding("utf8")
      .on("data", (text: string) => (this.stderrTail = (this.stderrTail + text).slice(-300)));
    createInterface(child.stdout).on("line", (line) => line.startsWith(mark) && this.onAnswer(line.slice(mark.length)));
    this.ended = new Promise<string>((resolve) => {
      child.once("error", (error) => resolve(`it could not be started: ${error.message}`));
      child.once("exit", (code, signal) => resolve(`it ended with ${signal ?? code} ${this.stderrTail}`.trim()));
    }).finally(() => (this.isRunning = false));
  }

  static async start(jdk: Jdk, cacheFolder: string, cwd: string, limitSeconds: number): Promise<JavacServer> {
    const classes = await compiled(serverProgram(jdk), cacheFolder).catch((error: unknown) => {
      throw new JavacFailed(messageOf(error));
    });
    const args = [
      "-XX:TieredStopAtLevel=1",
      "-XX:+UseSerialGC",
      "-Xms32m",
      "-XX:+ExitOnOutOfMemoryError",
      ...heapOptions(jdk.major),
      // A collection then frees what a large compile has left in soft caches.
      "-XX:SoftRefLRUPolicyMSPerMB=50",
      "-Duser.language=en",
      "-Dfile.encoding=UTF-8",
      ...(jdk.major > 8 ? opening("--add-opens") : []),
      "-cp",
      [classes, ...(jdk.major > 8 ? [] : [join(jdk.home, "lib", "tools.jar")])].join(delimiter),
      "javalspmcp.CompileServer",
    ];
    const env = { ...process.env, JAVA_LSP_MCP_TOKEN: undefined };
    return new JavacServer(
      spawn(javaOf(jdk.home), args, { cwd, env, detached: !isWindows, windowsHide: true }),
      limitSeconds,
    );
  }

  get pid(): number | undefined {
    return this.isRunning ? this.child.pid : undefined;
  }

  compile(request: CompileRequest): Promise<CompileAnswer> {
    return this.ask("compile", request);
  }

  /** `at` has the offset of the first token on each line in question. */
  async sites(request: CompileRequest & { at: string[] }): Promise<Site[]> {
    return (await this.ask<{ sites: Site[] }>("sites", request)).sites;
  }

  async describe(entry: string[]): Promise<JavaModule[]> {
    return (await this.ask<{ modules: JavaModule[] }>("describe", { entry })).modules;
  }

  /** Of two folders that hold the same class, the first counts. `name` goes into the manifest. */
  async pack(jar: string, folder: string[], name: string | undefined): Promise<void> {
    await this.ask("pack", { jar, folder, name });
  }

  async shrink(): Promise<void> {
    await this.ask("shrink", {});
  }

  async stop(): Promise<void> {
    if (this.pid) killGroup(this.pid);
    await this.ended;
  }

  private async ask<T extends object>(verb: string, fields: object): Promise<T> {
    const answer = new Promise<T | { crash: string }>(
      (resolve) => (this.onAnswer = (line) => resolve(JSON.parse(line) as T)),
    );
    this.child.stdin.write(`${requestLine({ do: verb, ...fields })}\n`);
    const outcome = Promise.race([answer, this.ended.then((crash) => ({ crash }))]);
    const isInTime = await settlesWithin(outcome, this.limitSeconds * 1000);
    const result = isInTime ? await outcome : { crash: `it took over ${this.limitSeconds} s` };
    if (!("crash" in result)) return result;
    await this.stop();
    throw new JavacFailed(result.crash);
  }
}
