import type { Failure } from "../base/errors.js";

/** One caller's side of a call. */
export interface Call {
  /** Fires on a time-out or a disconnect. */
  signal: AbortSignal;
  /** Fires the signal. */
  cancel: (reason: Failure) => void;
  progress: (message: string) => void;
  /** Caveats that the answer must carry. */
  warnings: Set<string>;
}
