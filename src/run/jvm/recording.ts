import { statSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../base/errors.js";
import type { Jdk } from "../../base/jdks.js";
import { clip } from "../../base/words.js";
import { jcmd } from "../../jdtls/jcmd.js";
import type { StackFrame } from "./facts.js";

export const profileKinds = ["cpu", "alloc", "lock", "wall"] as const;
export type ProfileKind = (typeof profileKinds)[number];

/** What src/jvm/recording makes of a flight recording. */
export interface RecordedStacks {
  frames: StackFrame[];
  stacks: {
    event: string;
    /** The class that was allocated or waited for. */
    about?: string;
    /** Its outermost frames are missing. */
    isCut: boolean;
    /** Indexes, the innermost first. */
    frames: number[];
    count: number;
    /** Bytes or milliseconds. */
    amount: number;
  }[];
  /** By event, the milliseconds that one sample stands for. */
  periods: Record<string, number>;
}

/** A test run spends little of its time in the project's code, so it takes the shortest period to rank that. */
const sampled = { period: "1 ms" };
const timed = { threshold: "1 ms" };

/**
 * The only events that our recordings hold. JFR's stock settings would add the environment and the system properties.
 */
const events: Record<ProfileKind, Record<string, Record<string, string>>> = {
  cpu: { ExecutionSample: sampled },
  alloc: { ObjectAllocationSample: { throttle: "1000/s" } },
  lock: { JavaMonitorEnter: { threshold: "0 ms" }, ThreadPark: { threshold: "0 ms" } },
  wall: {
    ExecutionSample: sampled,
    NativeMethodSample: sampled,
    JavaMonitorEnter: timed,
    JavaMonitorWait: timed,
    ThreadPark: timed,
    ThreadSleep: timed,
  },
};

/** These stand in for the allocation sampler, which came with JDK 16. */
const olderAllocations = { ObjectAllocationInNewTLAB: {}, ObjectAllocationOutsideTLAB: {} };

export function eventsOf(kind: ProfileKind): string[] {
  return Object.keys({ ...events[kind], ...(kind === "alloc" && olderAllocations) }).map((name) => `jdk.${name}`);
}

/** As `event#setting=value`, for a JVM of that version. */
export function recordingSettings(kind: ProfileKind, major: number): string[] {
  const wanted = { ...(kind === "alloc" && major < 16 ? olderAllocations : events[kind]), ActiveSetting: {} };
  return Object.entries(wanted).flatMap(([event, settings]) =>
    Object.entries({ enabled: "true", stackTrace: "true", ...settings }).map(
      ([name, value]) => `jdk.${event}#${name}=${value}`,
    ),
  );
}

/** Checks that the process is a JVM of this user. jcmd sends it a signal, which would end any other program. */
async function requireOwnJvm(jdk: Jdk, pid: number): Promise<void> {
  const listed = (await jcmd(jdk, "-l", [])).split("\n").some((line) => line.startsWith(`${pid} `));
  const owner = statSync(`/proc/${pid}`, { throwIfNoEntry: false })?.uid ?? process.getuid?.();
  if (listed && owner === process.getuid?.()) return;
  const hint = "jcmd -l lists them, without those that run with -XX:-UsePerfData.";
  throw new Failure("invalid_arguments", `${pid} is no JVM of this user. ${hint}`);
}

/** Records a running JVM into `file`. The recording ends by itself, so it does not outlast a daemon that is killed. */
export async function recordProcess(
  jdk: Jdk,
  { pid, kind, seconds }: { pid: number; kind: ProfileKind; seconds: number },
  file: string,
  signal: AbortSignal,
): Promise<void> {
  await requireOwnJvm(jdk, pid);
  const tell = (...words: string[]): Promise<string> =>
    jcmd(jdk, pid, words).catch((error: Error & { stdout?: string }) => error.stdout || error.message);
  const major = Number(/JDK (\d+)/.exec(await tell("VM.version"))?.[1]);
  const settings = recordingSettings(kind, major).map((each) =>
    each.replace(/(.*)#(.*)=(.*)/, '<event name="$1"><setting name="$2">$3</setting></event>'),
  );
  writeFileSync(`${file}.jfc`, `<configuration version="2.0">${settings.join("")}</configuration>`);
  const name = `name=java-lsp-mcp-${basename(file, ".jfr")}`;
  const options = [`settings="${file}.jfc"`, `filename="${file}"`, `duration=${seconds + 30}s`, "dumponexit=true"];
  const said = await tell("JFR.start", name, ...options);
  if (!said.includes("Started recording"))
    throw new Failure("run_failed", `${pid} could not be recorded: ${clip(said.trim(), 500)}`);
  await sleep(seconds * 1000, undefined, { signal }).finally(async () => {
    // The JVM may have ended meanwhile. In that case it has already written the file.
    if (
      await requireOwnJvm(jdk, pid).then(
        () => true,
        () => false,
      )
    )
      await tell("JFR.stop", name);
  });
}
