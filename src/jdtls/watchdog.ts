import { settlesWithin } from "../base/abort.js";

/** No import or build that is still making progress takes this long. */
const longestWorkMs = 30 * 60_000;

/**
 * Kills a jdtls that hangs. While a request is open, it sends probes, which a live jdtls answers at once however slow
 * the work is. A probe without an answer means that the JVM is frozen. A deadlock in a JVM that still answers probes
 * shows as work that ignores its cancellation, or that never ends.
 */
export class Watchdog {
  private armed = false;
  private probing = false;

  constructor(
    private readonly hangMs: number,
    private readonly probe: () => Promise<unknown>,
    private readonly kill: (reason: string) => void,
  ) {}

  arm(): void {
    this.armed = true;
  }

  async watch<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
    const period = this.hangMs / 10;
    let runningMs = 0;
    let cancelledMs = 0;
    const timer = setInterval(() => {
      runningMs += period;
      if (signal?.aborted) cancelledMs += period;
      if (runningMs > longestWorkMs || cancelledMs > this.hangMs * 3) this.kill("was stuck on a request");
      else if (this.armed && !this.probing) this.checkAlive().catch(() => undefined);
    }, period).unref();
    try {
      return await work;
    } finally {
      clearInterval(timer);
    }
  }

  private async checkAlive(): Promise<void> {
    this.probing = true;
    const answered = await settlesWithin(this.probe(), this.hangMs);
    this.probing = false;
    if (!answered) this.kill(`stopped responding for ${this.hangMs / 1000} s`);
  }
}
