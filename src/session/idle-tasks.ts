import { memoryOfTrees } from "../base/memory.js";
import { jcmd } from "../jdtls/jcmd.js";
import type { ReadWriteLock } from "./read-write-lock.js";
import type { Session, SessionParts } from "./session.js";
import type { DeclarationIndex } from "./state/declarations.js";

const compileAfterMs = 1500;
const tidyAfterMs = 8000;
/**
 * A background compile is cancelled by a sync, and must then start from scratch. So it is tried only this often, and
 * only on projects of up to this many files.
 */
const [mostTries, mostFiles] = [2, 2500];
/** By what factor jdtls's memory may grow before its garbage is collected again. */
const growth = 1.5;

/**
 * Work that runs only while no call is active, so that it does not slow answers: the first compile after a start, and
 * later saving the declaration index and shrinking jdtls's heap.
 */
export class IdleTasks {
  private timer: NodeJS.Timeout | undefined;
  /** jdtls's memory in megabytes after the last collection. */
  private readonly tidied = new WeakMap<Session, number>();
  private readonly tries = new WeakMap<Session, number>();

  /** `idleSession` gives the running session while no call is active. */
  constructor(
    private readonly parts: Pick<SessionParts, "config" | "jdks" | "mirror" | "baseline" | "log"> & {
      declarations: DeclarationIndex;
    },
    private readonly lock: ReadWriteLock,
    private readonly idleSession: () => Session | undefined,
  ) {}

  /** Restarts the idle timer. */
  schedule(): void {
    clearTimeout(this.timer);
    const session = this.idleSession();
    if (!session) return;
    const isDue =
      !session.isCompiled && (this.tries.get(session) ?? 0) < mostTries && this.parts.mirror.files.size <= mostFiles;
    const work = async (): Promise<void> => {
      if (this.idleSession() !== session) return;
      if (!isDue) return this.tidy(session);
      this.tries.set(session, (this.tries.get(session) ?? 0) + 1);
      const wanted = new AbortController();
      const hold = await this.lock.enter("shared", undefined, () => wanted.abort());
      try {
        if (this.idleSession() !== session) return;
        if (!this.parts.baseline.javac) session.javac.start();
        await session.problems(wanted.signal);
      } finally {
        hold.release();
      }
      this.schedule();
    };
    const start = (): void =>
      void work().catch((error: unknown) => this.parts.log.debug({ err: error }, "an idle task failed"));
    this.timer = setTimeout(start, isDue ? compileAfterMs : tidyAfterMs).unref();
  }

  private async tidy(session: Session): Promise<void> {
    this.parts.declarations.save();
    const { child } = session.client.process;
    // With JDTLS_COMMAND the pid is a launcher's and not the JVM's, and jcmd's signal would end the launcher.
    if (!child.pid || this.parts.config.settings.JDTLS_COMMAND) return;
    const memory = async (): Promise<number> => (await memoryOfTrees([child.pid!]))[0]!;
    if ((await memory()) <= (this.tidied.get(session) ?? -1) * growth) return;
    // Indexing, compiling and searching leave the heap far larger than later work needs, and only a full collection shrinks it.
    await jcmd(this.parts.jdks.server, child.pid, ["GC.run"]);
    this.tidied.set(session, await memory());
  }
}
