import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";

export interface Detached {
  hasEnded(): boolean;
  /** Stops watching, so that this process can exit. */
  release(): void;
}

/**
 * Clients kill all descendants of a server when they quit. This script starts the daemon and exits at once, so that the
 * daemon is no descendant.
 */
const goBetween = `require("node:child_process")
  .spawn(process.argv[1], process.argv.slice(2), { detached: true, windowsHide: true, stdio: "inherit" })
  .unref()`;

/** Starts a program that outlives this one, with its stderr going to `log`. It must not write to stdout. */
export function launchDetached(program: string, args: string[], log: string): Detached {
  const output = openSync(log, "a", 0o600);
  const child = spawn(process.execPath, ["--eval", goBetween, program, ...args], {
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "pipe", output],
  });
  closeSync(output);
  let ended = false;
  const end = (): void => void (ended = true);
  // The program inherits the pipe, which therefore closes only when it ends.
  child.stdout!.resume();
  child.once("error", end).once("close", end).unref();
  return { hasEnded: () => ended, release: () => void child.stdout!.destroy() };
}
