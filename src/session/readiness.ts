import { settlesWithin, unlessAborted } from "../base/abort.js";
import type { Supervisor } from "../jdtls/supervisor.js";
import { hasReached, type Stage } from "./needs.js";
import type { Session } from "./session.js";
import { stillLoading, type Call } from "./state/call.js";

/** Starts jdtls for a call that needs it, and lets each call wait until the start has reached its stage. */
export class Readiness {
  /** The session whose jdtls is still importing or indexing. */
  starting: Session | undefined;
  private readonly waiting = new Set<() => void>();

  constructor(private readonly supervisor: Supervisor<Session>) {}

  advance(session: Session | undefined): void {
    this.starting = session;
    for (const wake of this.waiting) wake();
    this.waiting.clear();
  }

  async wait(stage: Stage, call: Call, deadline: number): Promise<Session> {
    const { supervisor } = this;
    if (stage !== "model") supervisor.wake();
    if (supervisor.running) return supervisor.running;
    const ready = unlessAborted(supervisor.ready(), call.signal);
    let isOver = false;
    const over = ready.catch(() => undefined).then(() => (isOver = true));
    do {
      const { starting } = this;
      if (starting?.isAlive && starting.stage !== "index" && hasReached(starting.stage, stage)) return starting;
      call.progress(supervisor.phase);
      const advanced = new Promise<void>((wake) => this.waiting.add(wake));
      await settlesWithin(Promise.race([over, advanced]), Math.min(1000, deadline - Date.now()));
      if (isOver) return ready;
    } while (Date.now() < deadline);
    throw stillLoading(supervisor.phase);
  }
}
