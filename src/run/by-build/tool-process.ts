import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { settlesWithin } from "../../base/abort.js";
import { isWindows, killGroup } from "../../base/processes.js";
import type { ToolCommand } from "../../build/invocation/tool-command.js";

/** Starts the tool, and ends its whole process group when the pipe from the daemon closes. */
const goBetween = `
const [program, ...args] = process.argv.slice(1);
require("node:child_process")
  .spawn(program, args, { stdio: ["ignore", "inherit", "inherit"], windowsHide: true })
  .on("exit", (code) => process.exit(code ?? 1));
process.stdin.resume().on("end", () => process.kill(0, "SIGKILL"));`;

const keptCharacters = 20_000;

/** A run of Maven or Gradle that ends, with all that it started, when it is stopped or when the daemon dies. */
export class ToolProcess {
  /** The end of what it has printed. */
  output = "";
  /** Resolves with the exit code, or with why there is none. */
  readonly ended: Promise<number | string>;
  private readonly child: ChildProcessWithoutNullStreams;

  constructor({ program, args, env }: ToolCommand, cwd: string) {
    const own = { ...env, PWD: cwd, JAVA_LSP_MCP_TOKEN: undefined };
    const options = { cwd, env: own, detached: !isWindows, windowsHide: true };
    this.child = spawn(process.execPath, ["--eval", goBetween, "--", program, ...args], options);
    this.child.stdin.on("error", () => undefined);
    for (const stream of [this.child.stdout, this.child.stderr])
      stream
        .setEncoding("utf8")
        .on("data", (text: string) => (this.output = (this.output + text).slice(-keptCharacters)));
    const closed = new Promise((resolve) => this.child.once("close", resolve));
    this.ended = new Promise<number | string>((resolve) => {
      this.child.once("error", (error) => resolve(error.message));
      this.child.once("exit", (code, signal) => resolve(code ?? signal!));
    }).then(async (how) => {
      // Windows finds a tree by its top, whose pid may be a stranger's once it has ended.
      if (!isWindows && this.child.pid) killGroup(this.child.pid);
      // A child that left the group may hold the pipes open.
      await settlesWithin(closed, 500);
      for (const stream of this.child.stdio) stream?.destroy();
      return how;
    });
  }

  async stop(): Promise<void> {
    if (this.child.pid && this.child.exitCode === null && this.child.signalCode === null) killGroup(this.child.pid);
    await this.ended;
  }
}
