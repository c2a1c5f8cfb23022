import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { totalmem } from "node:os";
import { delimiter, join } from "node:path";

export const isWindows: boolean = process.platform === "win32";

function output(program: string, args: string[]): string {
  return execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"], windowsHide: true });
}

/**
 * Undefined when no such process runs. Pids are reused, so check the command line before trusting or ending a process.
 */
export function commandLineOf(pid: number): string | undefined {
  try {
    // On Windows the query below takes a second, so first check that the process exists.
    process.kill(pid, 0);
    const query = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CommandLine`;
    const line =
      process.platform === "linux"
        ? readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ")
        : isWindows
          ? output("powershell", ["-NoProfile", "-Command", query])
          : output("ps", ["-ww", "-o", "command=", "-p", String(pid)]);
    return line.trim() || undefined;
  } catch {
    return undefined;
  }
}

/** The memory of this machine or container, in megabytes. */
export function machineMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;
}

/** JVM options for a heap of up to a quarter of the memory, from 1 to 8 GB. A full collection gives back what is unused. */
export function heapOptions(javaMajor: number): string[] {
  return [
    `-Xmx${Math.round(Math.min(Math.max(machineMemory() / 4, 1024), 8192))}m`,
    "-XX:MinHeapFreeRatio=20",
    "-XX:MaxHeapFreeRatio=40",
    ...(javaMajor > 8 ? ["-XX:-ShrinkHeapInSteps"] : []),
  ];
}

/** Kills a process that was spawned as a group leader, with its children. */
export function killGroup(pid: number): void {
  // Only taskkill reaches the children on Windows. A policy may forbid it, and the process itself must end regardless.
  if (isWindows && spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true }).status === 0) return;
  try {
    process.kill(isWindows ? pid : -pid, "SIGKILL");
  } catch {
    // The process has already ended.
  }
}

/** Every file on PATH that runs as `name`, in PATH's order. */
export function programsOnPath(name: string, env: NodeJS.ProcessEnv = process.env): string[] {
  const names = isWindows ? [`${name}.exe`, `${name}.bat`, `${name}.cmd`, name] : [name];
  return (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter(Boolean)
    .flatMap((folder) => names.map((file) => join(folder, file)))
    .filter((path) => existsSync(path) && statSync(path).isFile());
}
