import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { isWindows } from "../../base/processes.js";

export interface Detached {
  hasEnded(): boolean;
  /** Stops watching, so that this process can exit. */
  release(): void;
}

/** Starts a program that outlives this one, with its stderr going to `log`. It must not write to stdout. */
export function launchDetached(program: string, args: string[], log: string): Detached {
  // opencode ends all descendants of a server when it quits. A shell that exits at once takes ours out of that tree.
  const [command, ...words] = isWindows ? [program, ...args] : ["/bin/sh", "-c", '"$@" &', "sh", program, ...args];
  const output = openSync(log, "a", 0o600);
  const child = spawn(command, words, { detached: true, windowsHide: true, stdio: ["ignore", "pipe", output] });
  closeSync(output);
  let ended = false;
  const end = (): void => void (ended = true);
  // The program inherits the pipe, which therefore closes only when it ends.
  child.stdout!.resume();
  child.once("error", end).once("close", end).unref();
  return { hasEnded: () => ended, release: () => void child.stdout!.destroy() };
}
