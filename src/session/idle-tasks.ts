/**
 * Work that runs only while no call is active and no test runs, so that it does not slow answers. In this order:
 * 1. The bindings that are missing from the store are added. jdtls is started for that. The work ends as soon as a call comes.
 * 2. If jdtls runs, it does its first compile.
 * 3. The declaration index is saved, and jdtls's heap is shrunk.
 * 4. jdtls is stopped once nothing has used it for long, and the daemon's own heap is shrunk.
 */
import { memoryOfTrees, shrinkOwnHeap } from "../base/memory.js";
import { jcmd } from "../jdtls/jcmd.js";
import type { Supervisor } from "../jdtls/supervisor.js";
import { Retry } from "./needs.js";
import { Resolver, type Binder } from "./resolver.js";
import type { Scheduler } from "./scheduler.js";
import type { Session, SessionParts } from "./session.js";
import { newCall } from "./state/call.js";
import type { ViewParts } from "./view.js";

/** Stores the bindings that are missing. It throws a `Retry` if that takes a jdtls, and none is ready. */
export type StoreFiller = (view: Binder) => Promise<void>;

/** How long the daemon must have been idle. Filling the store waits less while jdtls runs, since that stops at no cost. */
const afterMs = { fill: 250, start: 1500, compile: 1500, tidy: 8000, tests: 500 };
/**
 * A background compile is cancelled by a sync, and must then start from scratch. So it is tried only this often, and
 * only on projects of up to this many files.
 */
const [mostTries, mostFiles] = [2, 2500];
/** By what factor jdtls's memory may grow before its garbage is collected again. */
const growth = 1.5;

export class IdleTasks {
  filler: StoreFiller | undefined;
  private timer: NodeJS.Timeout | undefined;
  private filling: AbortController | undefined;
  /** The sessions in which filling failed, each with the state of the code. It is tried again after a change. */
  private readonly failed = new WeakMap<Session, object>();
  /** These two are by jdtls's client. The first has its memory in megabytes after the last collection. */
  private readonly tidied = new WeakMap<object, number>();
  private readonly tries = new WeakMap<object, number>();

  constructor(
    private readonly parts: SessionParts & ViewParts,
    private readonly supervisor: Supervisor<Session>,
    private readonly scheduler: Scheduler<Session>,
  ) {}

  /** Restarts the idle timer. */
  schedule(): void {
    clearTimeout(this.timer);
    this.filling?.abort();
    const session = this.idleSession;
    if (!session) return;
    const client = session.server.running;
    const mayFill = !session.importer.hasFailed && this.failed.get(session) !== session.codeState;
    if (this.filler && session.store?.isFilled === false && mayFill)
      this.after(client ? afterMs.fill : afterMs.start, session, () => this.fill(session));
    else if (
      client &&
      !session.isCompiled &&
      (this.tries.get(client) ?? 0) < mostTries &&
      session.files.size <= mostFiles
    )
      this.after(afterMs.compile, session, () => this.compile(session));
    else
      this.after(Math.min(afterMs.tidy, client ? this.restInMs(session) : Infinity), session, () => this.tidy(session));
  }

  private get idleSession(): Session | undefined {
    return this.scheduler.activeCalls === 0 ? this.supervisor.running : undefined;
  }

  private after(delayMs: number, session: Session, task: () => Promise<void>): void {
    const start = (): void => {
      if (this.idleSession !== session) return;
      if (this.parts.runs.isTesting) return this.after(afterMs.tests, session, task);
      task().catch((error: unknown) => this.parts.log.debug({ err: error }, "an idle task failed"));
    };
    clearTimeout(this.timer);
    this.timer = setTimeout(start, delayMs).unref();
  }

  private async fill(session: Session): Promise<void> {
    const ending = (this.filling = new AbortController());
    try {
      const work = async (): Promise<void> => {
        session.requireCurrent();
        await this.filler!(new Resolver(this.parts, session, newCall(ending)));
        // A call may have found a file damaged meanwhile.
        session.store!.isFilled = !ending.signal.aborted;
      };
      await this.scheduler.mirrorLock.run("shared", work, ending.signal);
      this.parts.declarations.save();
    } catch (error) {
      if (ending.signal.aborted) return;
      if (error instanceof Retry && !session.isActive && session.isAlive) return this.supervisor.wake();
      // A compile comes first, and only the next call hands its classes to jdtls.
      if (!(error instanceof Retry)) this.parts.log.warn({ err: error }, "could not store the bindings");
    }
    if (ending.signal.aborted) return;
    if (!session.store!.isFilled) this.failed.set(session, session.codeState);
    this.schedule();
  }

  private async compile(session: Session): Promise<void> {
    this.tries.set(session.client, (this.tries.get(session.client) ?? 0) + 1);
    const wanted = new AbortController();
    const hold = await this.scheduler.mirrorLock.enter("shared", undefined, () => wanted.abort());
    try {
      if (this.idleSession !== session) return;
      if (!this.parts.baseline.javac) session.javac.start();
      await session.problems(wanted.signal);
    } finally {
      hold.release();
      this.schedule();
    }
  }

  private async tidy(session: Session): Promise<void> {
    const client = session.server.running;
    if (client) this.after(this.restInMs(session), session, () => this.rest(session));
    this.parts.declarations.save();
    const pid = client?.process.child.pid;
    // With JDTLS_COMMAND the pid is a launcher's and not the JVM's, and jcmd's signal would end the launcher.
    if (!pid || this.parts.config.settings.JDTLS_COMMAND || this.restInMs(session) === 0) return;
    const memory = async (): Promise<number> => (await memoryOfTrees([pid]))[0]!;
    if ((await memory()) <= (this.tidied.get(client) ?? -1) * growth) return;
    // Indexing, compiling and searching leave the heap far larger than later work needs, and only a full collection shrinks it.
    await jcmd(this.parts.jdks.server, pid, ["GC.run"]);
    this.tidied.set(client, await memory());
  }

  private restInMs({ client }: Session): number {
    const idleMs = this.parts.config.settings.JAVA_LSP_MCP_JDTLS_IDLE_SECONDS * 1000;
    return Math.max(0, client.usedAt + idleMs - performance.now());
  }

  private async rest(session: Session): Promise<void> {
    const hold = await this.scheduler.mirrorLock.enter("exclusive");
    const isDue = this.idleSession === session && session.isActive;
    try {
      if (isDue) this.supervisor.rest();
    } finally {
      hold.release();
    }
    if (!isDue) return;
    this.parts.log.info("stopping jdtls, which is idle");
    await shrinkOwnHeap();
  }
}
