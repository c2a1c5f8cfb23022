import { basename, delimiter, join } from "node:path";
import { unlessAborted } from "../../base/abort.js";
import type { Config } from "../../base/config.js";
import { Failure } from "../../base/errors.js";
import { privateFolder } from "../../base/folders.js";
import { compiled, packed, type Program } from "../../base/java-programs.js";
import { javaOf, type Jdk } from "../../base/jdks.js";
import { OwnedProcess } from "../../base/owned-process.js";
import { clip } from "../../base/words.js";
import { apiJars, type Framework } from "../../build/frameworks.js";
import { requestLine } from "../../jdtls/facts.js";
import { asmJars } from "../../jdtls/install.js";
import type { DebuggerEvent } from "./debug-facts.js";
import { Debugger } from "./debugger.js";
import type { ClassFacts, LineFacts } from "./facts.js";
import type { ApiFacts, ApiRequest, LinkageFacts, LinkageRequest } from "./library-facts.js";
import type { RecordedStacks } from "./recording.js";

const jacocoVersion = "0.8.16";

/** The agent, and then what reads its data. The ASM that jdtls ships is older than JaCoCo's, and knows fewer versions of Java. */
export const jacocoJars: string[] = [
  `org.jacoco:org.jacoco.agent:${jacocoVersion}:runtime`,
  `org.jacoco:org.jacoco.core:${jacocoVersion}`,
  ...["asm", "asm-commons", "asm-tree"].map((name) => `org.ow2.asm:${name}:9.11.1`),
];

/** What japicmp needs to compare classes, as opposed to writing its reports. */
export const japicmpJars: string[] = ["com.github.siom79.japicmp:japicmp:0.26.5", "org.javassist:javassist:3.30.2-GA"];

/** One of the programs that run beside the project's code, so on any Java from 8. */
export function runProgram(name: string, jdk: Jdk, classPath: string[] = []): Program {
  return {
    name,
    jdk,
    options: ["--release", "8", ...(classPath.length > 0 ? ["-cp", classPath.join(delimiter)] : [])],
  };
}

/** One of the programs that run on jdtls's JDK. */
export function serverSideProgram(name: string, jdk: Jdk, classPath: string[] = []): Program {
  return { name, jdk, options: classPath.length > 0 ? ["-cp", classPath.join(delimiter)] : [] };
}

/** Our Java programs for runs, each compiled on first use. */
export class Programs {
  /** Compiles that are under way, so that two callers share one. */
  private readonly pending = new Map<string, Promise<string>>();

  constructor(
    private readonly config: Config,
    private readonly jdk: Jdk,
  ) {}

  runner(): Promise<string> {
    return this.make(runProgram("runner", this.jdk), packed);
  }

  async driver(framework: Framework, classPath: string[]): Promise<string> {
    const jars = apiJars(framework, classPath);
    const hasJupiter = jars.some((jar) => /jupiter|standalone/.test(basename(jar)));
    const program = runProgram(framework, this.jdk, [await this.runner(), ...jars]);
    return this.make({ ...program, without: hasJupiter ? [] : ["Rehearsal.java"] });
  }

  /** The class path of the programs that read and instrument classes. */
  async bytecode(): Promise<string[]> {
    const asm = await asmJars(this.config);
    return [await this.make(runProgram("bytecode", this.jdk, [await this.runner(), ...asm])), ...asm];
  }

  async digests(files: string[]): Promise<ClassFacts[]> {
    return files.length > 0 ? this.ask(await this.bytecode(), ["javalspmcp.Digests"], files) : [];
  }

  /** `jars` are JaCoCo's, and `data` are the files that its agent and ours wrote. */
  async lines(jars: string[], data: string[], files: string[]): Promise<LineFacts[]> {
    const program = await this.make(runProgram("coverage", this.jdk, jars));
    return this.ask([program, ...jars], ["javalspmcp.Lines", ...data], files);
  }

  /** `jars` are PIT's. */
  mutation(jars: string[]): Promise<string> {
    return this.make(serverSideProgram("mutation", this.jdk, jars));
  }

  async debugger(onEvent: (news: DebuggerEvent) => void): Promise<Debugger> {
    const asm = await asmJars(this.config);
    return new Debugger(this.jdk, [await this.make(serverSideProgram("debugger", this.jdk, asm)), ...asm], onEvent);
  }

  /** The jar of the agent that watches fields, and then the jars that it needs. */
  async writeAgent(): Promise<string[]> {
    const asm = await asmJars(this.config);
    return [await this.make(runProgram("writes", this.jdk, asm), packed), ...asm];
  }

  /** Sums up the stacks in a flight recording, for the events of these names. */
  async stacks(file: string, events: string[], signal?: AbortSignal): Promise<RecordedStacks | { unreadable: string }> {
    const program = await this.make(serverSideProgram("recording", this.jdk));
    return (await this.ask<RecordedStacks>([program], ["javalspmcp.Stacks", file, ...events], [], signal))[0]!;
  }

  /** `jars` are japicmp's. */
  async apis(jars: string[], requests: ApiRequest[], signal: AbortSignal): Promise<ApiFacts[]> {
    const program = await this.make(serverSideProgram("apis", this.jdk, jars));
    return this.ask([program, ...jars], ["javalspmcp.Apis"], requests.map(requestLine), signal);
  }

  async linkage(requests: LinkageRequest[], signal: AbortSignal): Promise<LinkageFacts[]> {
    const asm = await asmJars(this.config);
    const program = await this.make(serverSideProgram("linkage", this.jdk, asm));
    const words = ["javalspmcp.Linkage", privateFolder(join(this.config.folders.cache, "jar-indexes"))];
    return this.ask([program, ...asm], words, requests.map(requestLine), signal);
  }

  private make(program: Program, how = compiled): Promise<string> {
    const key = JSON.stringify(program);
    const made = (this.pending.get(key) ?? how(program, this.config.folders.cache)).catch((error: Error) => {
      throw new Failure("run_failed", clip(error.message, 1000));
    });
    this.pending.set(key, made);
    return made.finally(() => this.pending.delete(key));
  }

  /** Gives the program a file on each line, and takes a line of JSON for each. */
  private async ask<T>(classPath: string[], words: string[], files: string[], signal?: AbortSignal): Promise<T[]> {
    const args = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath.join(delimiter), ...words];
    signal?.throwIfAborted();
    const helper = new OwnedProcess(javaOf(this.jdk.home), args);
    let [stdout, stderr] = ["", ""];
    helper.child.stdout.setEncoding("utf8").on("data", (text: string) => (stdout += text));
    helper.child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text));
    helper.child.stdin.end(files.map((file) => `${file}\n`).join(""));
    const how = await (signal ? unlessAborted(helper.ended, signal) : helper.ended).finally(() => helper.kill());
    if (how !== 0) throw new Failure("run_failed", `${words[0]} failed: ${clip(stderr || String(how), 400)}`);
    const lines = stdout.split("\n");
    return lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line) as T);
  }
}
