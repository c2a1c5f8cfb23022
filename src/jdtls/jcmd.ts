import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Jdk } from "../base/jdks.js";

/** Sends a diagnostic command to a running JVM, and gives what it prints. */
export async function jcmd(jdk: Jdk, pid: number | "-l", command: string[]): Promise<string> {
  const args = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", String(pid), ...command];
  const options = { timeout: 60_000, windowsHide: true };
  return (await promisify(execFile)(join(jdk.home, "bin", "jcmd"), args, options)).stdout;
}
