import { setImmediate } from "node:timers/promises";

/** How long work on files goes on before the event loop gets a turn. */
const turnMs = 4;

/** Calls `step` for each value in order, without holding up other calls. */
export async function inTurns<T>(values: Iterable<T>, step: (value: T) => void): Promise<void> {
  let turnEnd = performance.now() + turnMs;
  for (const value of values) {
    step(value);
    if (performance.now() < turnEnd) continue;
    await setImmediate();
    turnEnd = performance.now() + turnMs;
  }
}
