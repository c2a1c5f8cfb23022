import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Jdk } from "./jdks.js";

/** Sends a diagnostic command to a running JVM. */
export async function jcmd(jdk: Jdk, pid: number, command: string[]): Promise<void> {
  const args = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", String(pid), ...command];
  await promisify(execFile)(join(jdk.home, "bin", "jcmd"), args, { timeout: 60_000, windowsHide: true });
}
