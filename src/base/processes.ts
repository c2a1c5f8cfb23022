import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { totalmem } from "node:os";
import { delimiter, join } from "node:path";

export const isWindows: boolean = process.platform === "win32";

function output(program: string, args: string[]): string {
  return execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"], windowsHide: true });
}

function property(pid: number, linux: () => string, ps: string, windows: string): string | undefined {
  try {
    const query = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').${windows}`;
    if (process.platform === "linux") return linux().trim() || undefined;
    if (isWindows) return output("powershell", ["-NoProfile", "-Command", query]).trim() || undefined;
    return output("ps", ["-ww", "-o", `${ps}=`, "-p", String(pid)]).trim() || undefined;
  } catch {
    return undefined;
  }
}

/** Undefined when no such process runs. Pids are reused, so compare this before trusting or ending one. */
export function commandLineOf(pid: number): string | undefined {
  const linux = (): string => readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
  return property(pid, linux, "command", "CommandLine");
}

/** Resident memory in megabytes. */
export function memoryOf(pid: number): number | undefined {
  const linux = (): string => /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? "";
  const kilobytes = property(pid, linux, "rss", "WorkingSetSize / 1024");
  return kilobytes ? Math.round(parseInt(kilobytes, 10) / 1024) : undefined;
}

/** The JVM option for a heap of a quarter of the memory, from 1 to 8 GB. */
export function heapLimit(): string {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return `-Xmx${Math.round(Math.min(Math.max(memory / 2 ** 20 / 4, 1024), 8192))}m`;
}

/** Kills a process that was spawned as a group leader, with its children. */
export function killGroup(pid: number): void {
  try {
    if (isWindows) output("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, "SIGKILL");
  } catch {
    // It has already ended.
  }
}

/** Every file on PATH that runs as `name`, in PATH's order. */
export function programsOnPath(name: string, env: NodeJS.ProcessEnv = process.env): string[] {
  const names = isWindows ? [`${name}.exe`, `${name}.bat`, `${name}.cmd`, name] : [name];
  return (env.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .flatMap((folder) => names.map((file) => join(folder, file)))
    .filter((path) => existsSync(path) && statSync(path).isFile());
}
