import { once } from "node:events";
import type { SpawnOptions } from "node:child_process";
import { text } from "node:stream/consumers";
import spawn from "cross-spawn";

/** What a program prints. It may be a .bat or .cmd launcher, which Node's own `execFile` refuses on Windows. */
export async function outputOf(program: string, args: string[], options: SpawnOptions = {}): Promise<string> {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
  const [, stdout, stderr] = await Promise.all([once(child, "close"), text(child.stdout!), text(child.stderr!)]);
  if (child.exitCode === 0) return stdout;
  throw new Error(`${program} ended with ${child.signalCode ?? child.exitCode}: ${(stderr || stdout).trim()}`);
}
