/** Has the JVM write a line for each collection, such as `[900ms] GC(3) Pause Full (…) 99M->98M(99M) 12.345ms`. */
export const gcLogFlag = "-Xlog:gc:stderr:uptimemillis";

/** A series of full collections must reach both this count and this total pause before the heap counts as exhausted. */
const shortestRun = { count: 8, ms: 5000 };
const largestShare = 0.8;

/**
 * Tells from the collector's log that the heap is exhausted. With a heap that is nearly full, the serial collector
 * frees a few bytes at a time for many minutes and never throws, and jdtls still answers probes in between.
 */
export class HeapWatch {
  /** Whether the last run of full collections left next to no time for work. */
  isSpent = false;
  private run = { startMs: 0, count: 0, pausedMs: 0 };

  /** False for a line that is not the collector's. */
  take(line: string): boolean {
    const [, uptime] = /^\[(\d+)ms *\]/.exec(line) ?? [];
    const [, pause] = /Pause Full .* (\d+)[.,]\d+ms$/.exec(line) ?? [];
    if (uptime && pause) this.add(Number(uptime), Number(pause));
    return uptime !== undefined;
  }

  private add(endMs: number, ms: number): void {
    const { run } = this;
    run.count++;
    run.pausedMs += ms;
    if (run.pausedMs < largestShare * (endMs - run.startMs)) this.run = { startMs: endMs - ms, count: 1, pausedMs: ms };
    else this.isSpent = run.count >= shortestRun.count && run.pausedMs >= shortestRun.ms;
  }
}
