import { delimiter } from "node:path";
import { createInterface } from "node:readline";
import { Failure } from "../../base/errors.js";
import { javaOf, type Jdk } from "../../base/jdks.js";
import { OwnedProcess } from "../../base/owned-process.js";
import { clip } from "../../base/words.js";
import { requestLine } from "../../jdtls/facts.js";
import type { MutantFacts, MutantRequest } from "../jvm/facts.js";
import { Output } from "../jvm/output.js";
import type { Programs } from "../jvm/programs.js";

export const pitVersion = "1.25.9";

/** PIT's mutators and filters, with the libraries that those use. */
export const pitJars: string[] = [
  `org.pitest:pitest:${pitVersion}`,
  `org.pitest:pitest-entry:${pitVersion}`,
  ...["", "-tree", "-analysis", "-commons", "-util"].map((part) => `org.ow2.asm:asm${part}:9.10.1`),
];

interface Answer {
  mutants?: MutantFacts[];
  error?: string;
}

/**
 * The JVM in which PIT makes mutants (src/jvm/mutation). PIT takes a second to start, so the JVM stays until it has been
 * idle for a while. It answers requests in order, and ends when its pipe closes.
 */
export class MutantMaker {
  private running: { jvm: OwnedProcess; waiting: ((answer: Answer) => void)[] } | undefined;
  private idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly programs: Programs,
    private readonly jdk: Jdk,
    private readonly idleMs: number,
  ) {}

  /** `jars` are the files of `pitJars`. */
  async make(jars: string[], request: MutantRequest): Promise<MutantFacts[]> {
    const classPath = [await this.programs.mutation(jars), ...jars];
    clearTimeout(this.idle);
    const { jvm, waiting } = (this.running ??= this.start(classPath));
    const { mutants, error } = await new Promise<Answer>((resolve) => {
      waiting.push(resolve);
      jvm.child.stdin.write(`${requestLine(request)}\n`);
    });
    if (waiting.length === 0) this.idle = setTimeout(() => this.stop(), this.idleMs).unref();
    if (mutants) return mutants;
    throw new Failure("run_failed", `PIT could not make the mutants: ${clip(error ?? "", 400)}`);
  }

  stop(): void {
    clearTimeout(this.idle);
    this.running?.jvm.kill();
    this.running = undefined;
  }

  private start(classPath: string[]): NonNullable<MutantMaker["running"]> {
    const options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms16m", "-cp", classPath.join(delimiter)];
    const jvm = new OwnedProcess(javaOf(this.jdk.home), [...options, "javalspmcp.Mutants"]);
    const waiting: ((answer: Answer) => void)[] = [];
    const printed = new Output();
    jvm.child.stderr.setEncoding("utf8").on("data", (text: string) => printed.add(text));
    createInterface(jvm.child.stdout).on("line", (line) => {
      if (line.startsWith("{")) waiting.shift()?.(JSON.parse(line) as Answer);
    });
    void jvm.ended.then((how) => {
      if (this.running?.jvm === jvm) this.running = undefined;
      for (const resolve of waiting) resolve({ error: `its JVM ended (${String(how)}). ${printed.text}` });
    });
    return { jvm, waiting };
  }
}
