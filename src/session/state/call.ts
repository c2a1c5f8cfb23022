import { Failure } from "../../base/errors.js";
import { Warnings } from "../../base/warnings.js";

/** What a job knows of its caller: how to cancel, report progress and add warnings. */
export interface Call {
  /** Fires on a time-out or a disconnect. */
  signal: AbortSignal;
  /** Fires the signal. */
  cancel: (reason: Failure) => void;
  progress: (message: string) => void;
  /** Caveats that the answer must carry. */
  warnings: Warnings;
  /** The caller's environment, if it sent one for a tool that runs code. It must never be logged or stored. */
  env?: NodeJS.ProcessEnv | undefined;
}

/** A call that `ending` cancels. Without a caller, it is for work that nobody waits for. */
export function newCall(ending = new AbortController(), caller?: Pick<Call, "progress" | "env">): Call {
  return {
    signal: ending.signal,
    cancel: (reason) => ending.abort(reason),
    progress: caller?.progress ?? (() => undefined),
    warnings: new Warnings(),
    env: caller?.env,
  };
}

export function stillLoading(phase: string): Failure {
  return new Failure("initializing", `The project is still loading (${phase}). Ask again.`, { phase });
}
