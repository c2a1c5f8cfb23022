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

/** For work that no caller waits for. */
export function backgroundCall(ending = new AbortController()): Call {
  return {
    signal: ending.signal,
    cancel: (reason) => ending.abort(reason),
    progress: () => undefined,
    warnings: new Warnings(),
  };
}

export function stillLoading(phase: string): Failure {
  return new Failure("initializing", `The project is still loading (${phase}). Ask again.`, { phase });
}
