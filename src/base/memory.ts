import { readdirSync, readFileSync } from "node:fs";
import { groupBy } from "./collections.js";
import { outputOf } from "./run-program.js";

type Row = [pid: number, parent: number, kilobytes: number];

/** The resident megabytes of each of these processes, together with all that it has started. */
export async function memoryOfTrees(pids: number[]): Promise<number[]> {
  const rows = process.platform === "linux" ? fromProc() : await fromProgram();
  const children = groupBy(rows, ([, parent]) => parent);
  return pids.map((top) => {
    // Windows keeps the pid of a parent that has ended, so the tree can hold a loop.
    const tree = new Set(rows.filter(([pid]) => pid === top));
    for (const [pid] of tree) for (const child of children.get(pid) ?? []) tree.add(child);
    return Math.round([...tree].reduce((sum, [, , kilobytes]) => sum + kilobytes, 0) / 1024);
  });
}

/** Gives the system back what this process's heap no longer needs. The process stands still for a moment. */
export async function shrinkOwnHeap(): Promise<void> {
  const { Session } = await import("node:inspector/promises");
  const session = new Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage").finally(() => setImmediate(() => session.disconnect()));
}

function fromProc(): Row[] {
  return readdirSync("/proc").flatMap((name): Row[] => {
    try {
      const status = /^\d+$/.test(name) ? readFileSync(`/proc/${name}/status`, "utf8") : "";
      const [, parent, kilobytes] = /^PPid:\s*(\d+).*^VmRSS:\s*(\d+)/ms.exec(status) ?? [];
      return kilobytes ? [[Number(name), Number(parent), Number(kilobytes)]] : [];
    } catch {
      // The process has ended meanwhile.
      return [];
    }
  });
}

async function fromProgram(): Promise<Row[]> {
  const query =
    "Get-CimInstance Win32_Process | % { $_.ProcessId, $_.ParentProcessId, ($_.WorkingSetSize -shr 10) -join ' ' }";
  const [program, ...args] =
    process.platform === "win32" ? ["powershell", "-NoProfile", "-Command", query] : ["ps", "-axo", "pid,ppid,rss"];
  const stdout = await outputOf(program, args).catch(() => "");
  return [...stdout.matchAll(/(\d+) +(\d+) +(\d+)/g)].map((found) => found.slice(1).map(Number) as Row);
}
