/**
 * Starts a process that leaves nothing behind. When it ends, or the daemon does, all that it started is killed.
 *
 * A process group is not enough for that, since a server leaves its group when it puts itself in the background. So the
 * process gets a random number as a mark, which all its descendants inherit. On Linux the mark is the soft limit on file
 * locks. The kernel ignores that limit, and it survives a cleared or overwritten environment. Without `prlimit`, the
 * mark is a variable. A small shell waits beside the process until its pipe from the daemon closes, which also happens
 * if the daemon is killed. It then kills the group, and every process that has the mark.
 *
 * Windows has no such shell. There the process's tree is killed, as long as its top still runs.
 */
import { spawn, type ChildProcessWithoutNullStreams, type StdioPipe } from "node:child_process";
import { randomInt } from "node:crypto";
import { accessSync, constants, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { settlesWithin } from "./abort.js";
import { isWindows, killGroup, programsOnPath } from "./processes.js";

const variable = "JAVA_LSP_MCP_PROCESS";

/** It looks again after each kill, since a process may have forked meanwhile. The dead may stay listed. */
const sweep = `
read group; read end
[ -z "$group" ] || kill -s KILL -- "-$group"
for round in 1 2 3 4 5 6 7 8 9 10; do
  found=$(marked "$1")
  [ -n "$found" ] && [ "$found" != "$before" ] || break
  kill -s KILL $found
  before=$found
done`;

/** Shell commands that print the ids of the processes with the mark $1. */
const searches = {
  limit: `grep -ls "^Max file locks  *$1 " /proc/[0-9]*/limits | cut -d/ -f3`,
  variable:
    process.platform === "linux"
      ? `grep -ls "${variable}=$1" /proc/[0-9]*/environ | cut -d/ -f3`
      : `ps -axEww -o pid= -o command= | awk "/${variable}[=]$1/ { print \\$1 }"`,
};

function succeeds(check: () => unknown): boolean {
  try {
    return check() !== false;
  } catch {
    return false;
  }
}

/** `prlimit`, if it can mark this program. One that cannot be run is started directly, to fail as Node reports it. */
function markerFor(program: string, cwd: string, env: NodeJS.ProcessEnv): string | undefined {
  if (process.platform !== "linux") return undefined;
  const file = program.includes("/") ? resolve(cwd, program) : (programsOnPath(program, env)[0] ?? "");
  const isFree = (): boolean => /^Max file locks +\S+ +unlimited/m.test(readFileSync("/proc/self/limits", "utf8"));
  return succeeds(isFree) && succeeds(() => accessSync(file, constants.X_OK))
    ? programsOnPath("prlimit")[0]
    : undefined;
}

export class OwnedProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves with the exit code, the signal or the error of its start, once all is killed and its output is read. */
  readonly ended: Promise<number | NodeJS.Signals | Error>;
  private hasExited = false;

  /**
   * The process never gets the daemon's token. Without `hasInput` it reads from the null device and `child` has no
   * `stdin`, since Gradle can fail on Windows when its input is a closed pipe.
   */
  constructor(
    program: string,
    args: string[],
    { cwd, env = process.env, hasInput = true }: { cwd?: string; env?: NodeJS.ProcessEnv; hasInput?: boolean } = {},
  ) {
    const mark = String(randomInt(10 ** 13, 10 ** 14));
    const marker = markerFor(program, cwd ?? "/", env);
    const own = { ...env, JAVA_LSP_MCP_TOKEN: undefined, ...(!marker && !isWindows && { [variable]: mark }) };
    const stdio = [hasInput ? "pipe" : "ignore", "pipe", "pipe"] as StdioPipe[];
    const options = { cwd, env: own, stdio, detached: !isWindows, windowsHide: true };
    const child = marker
      ? spawn(marker, [`--locks=${mark}:`, "--", program, ...args], options)
      : spawn(program, args, options);
    this.child = child;
    if (hasInput) child.stdin.on("error", () => undefined);
    const killRest = isWindows ? undefined : sweeperFor(child.pid, mark, searches[marker ? "limit" : "variable"]);
    const kill = (): void => this.kill();
    if (isWindows) process.once("exit", kill);
    const closed = new Promise((done) => child.once("close", done));
    this.ended = new Promise<number | NodeJS.Signals | Error>((done) => {
      child.once("error", done);
      child.once("exit", (code, signal) => done(code ?? signal!));
    }).then(async (how) => {
      this.hasExited = true;
      process.off("exit", kill);
      await killRest?.();
      // A process that could not be killed may hold the pipes open.
      await settlesWithin(closed, 500);
      for (const stream of child.stdio) stream?.destroy();
      return how;
    });
  }

  /** Undefined once it has exited, when the number may be a stranger's. */
  get pid(): number | undefined {
    return this.hasExited ? undefined : this.child.pid;
  }

  /** Passes on what it prints to either stream. Lines end alike on every system. */
  onOutput(take: (text: string) => void): void {
    for (const stream of [this.child.stdout, this.child.stderr])
      stream.setEncoding("utf8").on("data", (text: string) => take(isWindows ? text.replace(/\r(?=\n|$)/g, "") : text));
  }

  kill(): void {
    if (this.pid) killGroup(this.pid);
  }
}

/** Starts the waiting shell. The result has it kill now, and resolves when it has. */
function sweeperFor(group: number | undefined, mark: string, search: string): () => Promise<unknown> {
  const shell = spawn("/bin/sh", ["-c", `marked() { ${search}; }${sweep}`, "java-lsp-mcp-sweeper", mark], {
    cwd: "/",
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const ended = new Promise((done) => shell.once("error", done).once("exit", done));
  shell.stdin.on("error", () => undefined).write(`${group ?? ""}\n`);
  return () => {
    shell.stdin.end();
    return settlesWithin(ended, 10_000);
  };
}
