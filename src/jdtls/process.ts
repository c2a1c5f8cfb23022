import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import spawn from "cross-spawn";
import { isWindows, killGroup } from "../base/processes.js";
import type { CommandLine } from "./command-line.js";
import { HeapWatch } from "./heap-watch.js";

const outOfMemoryExit = 3;
const outOfMemory = "ran out of memory (raise the limit with JDTLS_JVM_ARGS, such as -Xmx4g)";

/** The JVM as a process. It knows nothing of the protocol. */
export class JdtlsProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves with the reason when the process ends. */
  readonly ended: Promise<string>;
  private stderrTail = "";
  private killReason: string | undefined;
  private running = true;

  constructor(
    readonly commandLine: CommandLine,
    cwd: string,
  ) {
    const { program, args, env } = commandLine;
    // In a process group of its own, a terminal's Ctrl-C cannot cut an orderly stop short, and one kill also reaches a
    // launcher's JVM.
    this.child = spawn(program, args, { env, cwd, detached: !isWindows, windowsHide: true }) as typeof this.child;
    this.child.stdin.on("error", () => undefined);
    const heap = new HeapWatch();
    createInterface(this.child.stderr).on("line", (line) => {
      if (!heap.take(line)) this.stderrTail = `${this.stderrTail}${line}\n`.slice(-2000);
      else if (heap.isSpent) this.kill(outOfMemory);
    });
    const killOnExit = (): void => this.kill("was stopped");
    process.once("exit", killOnExit);
    this.ended = new Promise<string>((resolve) => {
      this.child.once("error", (error) => resolve(`could not be started: ${error.message}`));
      this.child.once("exit", (code, signal) => {
        this.running = false;
        // The last of stderr may still be in the pipe, but a grandchild can hold the pipe open for ever.
        const describe = (): void => resolve(this.killReason ?? this.describeExit(code, signal));
        this.child.once("close", describe);
        setTimeout(describe, 100);
      });
    }).finally(() => process.off("exit", killOnExit));
  }

  kill(reason: string): void {
    if (!this.running || this.child.pid === undefined) return;
    this.killReason ??= reason;
    killGroup(this.child.pid);
  }

  private describeExit(code: number | null, signal: string | null): string {
    if (code === outOfMemoryExit) return outOfMemory;
    const said = this.stderrTail.replace(/^WARNING: .*\n?/gm, "").trim();
    return `${signal ? `was ended by ${signal}` : `exited with code ${code}`}${said ? `: ${said}` : ""}`;
  }
}
