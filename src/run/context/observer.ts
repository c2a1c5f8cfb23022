import type { Launch } from "../../build/launch.js";
import type { RunEvent } from "../jvm/facts.js";
import type { Jvm } from "../jvm/jvm.js";
import type { Programs } from "../jvm/programs.js";
import type { RunFolder } from "../jvm/run-folders.js";
import type { ClassFile, RunningCode } from "./code.js";
import type { FailureFormatter } from "./failure-formatter.js";
import type { ProbeCompiler } from "./probe-compiler.js";
import type { Run } from "./run.js";

/** A run with its place and its means, while it lasts. */
export interface RunContext {
  run: Run;
  runFolder: RunFolder;
  programs: Programs;
  code: RunningCode;
  faults: FailureFormatter;
  compilerFor(file: ClassFile): Promise<ProbeCompiler>;
}

/** Looks into the JVMs of a run: a watch, a debugger or a profiler. */
export interface Observer {
  /** Before anything runs. */
  prepare?(): Promise<void>;
  /** Before each JVM: its options, and further fields for our runner's request. */
  next(launch: Launch): Promise<{ options?: string[]; request?: object }>;
  /** Once that JVM is on its way. */
  started?(jvm: Jvm): void;
  onEvent?(event: RunEvent): void;
  /** However the run has ended. */
  finish?(): Promise<void>;
}

/** What a run's observers want of its next JVM. */
export async function jvmSettingsOf(
  observers: Observer[],
  launch: Launch,
): Promise<{ options: string[]; request: object }> {
  const additions = await Promise.all(observers.map((each) => each.next(launch)));
  return {
    options: additions.flatMap(({ options = [] }) => options),
    request: additions.reduce((all, { request }) => ({ ...all, ...request }), {}),
  };
}
