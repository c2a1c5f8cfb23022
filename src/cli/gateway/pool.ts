import type { UserConfig } from "../../base/config.js";
import { allDaemons, findDaemon, type Discovery } from "../../base/discovery.js";
import type { Logger } from "../../base/log.js";
import { memoryOfTrees } from "../../base/memory.js";
import { machineMemory } from "../../base/processes.js";
import { retireDaemon, stopDaemon } from "../daemons/control.js";
import { LocalRoute } from "../daemons/local-route.js";
import type { Roots } from "./roots.js";

/** The memory that a new daemon is assumed to need, before it can be measured. */
const newcomerMb = 600;
const lookEveryMs = 5000;

export type Running = Discovery & { memoryMb: number; usedAt: number };

/**
 * The daemons of the roots. They start on demand, and the least recently used are stopped to keep within the memory
 * budget.
 */
export class Pool {
  readonly budgetMb: number;
  private readonly members = new Map<string, { route: LocalRoute; calls: number; usedAt: number; isOurs: boolean }>();
  private readonly lifetime = new AbortController();
  private trimming: Promise<void> = Promise.resolve();

  constructor(
    private readonly config: UserConfig,
    private readonly roots: Roots,
    private readonly log: Logger,
  ) {
    this.budgetMb = config.settings.JAVA_LSP_MCP_MEMORY_MB ?? Math.round(machineMemory() * 0.6);
    const look = (): void => void setTimeout(() => void this.trim().then(look), lookEveryMs).unref();
    look();
  }

  /** The root's daemon is not stopped for memory while `job` runs. */
  async use<T>(root: string, job: (route: LocalRoute) => Promise<T>): Promise<T> {
    const settings = { ...this.config.settings, JAVA_LSP_WORKSPACE_ROOT: root };
    const member = this.members.get(root) ?? {
      route: new LocalRoute({ ...this.config, settings, root }, this.lifetime.signal),
      calls: 0,
      usedAt: 0,
      isOurs: false,
    };
    this.members.set(root, member);
    member.calls++;
    member.usedAt = Date.now();
    try {
      if (!findDaemon(this.config.folders, root)) {
        member.isOurs = true;
        await this.trim(newcomerMb);
      }
      return await job(member.route);
    } finally {
      member.calls--;
      member.usedAt = Date.now();
    }
  }

  /** The running daemons, the least recently used first. */
  async running(): Promise<Running[]> {
    const daemons = allDaemons(this.config.folders).filter(({ root }) => this.roots.holds(root));
    const memory = daemons.length > 0 ? await memoryOfTrees(daemons.map(({ pid }) => pid)) : [];
    const usedAt = ({ root, startedAt }: Discovery): number => this.members.get(root)?.usedAt ?? Date.parse(startedAt);
    return daemons
      .map((daemon, index) => ({ ...daemon, memoryMb: memory[index]!, usedAt: usedAt(daemon) }))
      .sort((a, b) => a.usedAt - b.usedAt);
  }

  async stop(root: string): Promise<void> {
    const daemon = findDaemon(this.config.folders, root);
    if (daemon) await stopDaemon(this.config.folders, daemon);
  }

  /** Stops the daemons that this pool started. */
  async close(): Promise<void> {
    const ours = [...this.members].filter(([, { isOurs }]) => isOurs);
    await Promise.allSettled(
      ours.map(async ([root, { route, calls }]) => {
        // A daemon that is still starting has no discovery file yet, so wait for it.
        if (calls > 0) await route.open();
        if (findDaemon(this.config.folders, root)?.background) await this.stop(root);
      }),
    );
    this.lifetime.abort();
  }

  /**
   * Stops idle daemons until `wantedMb` more fit into the budget. Unless room is needed for a new daemon, the most
   * recently used one stays, or a single large project could never be served.
   */
  private trim(wantedMb = 0): Promise<void> {
    const work = async (): Promise<void> => {
      const running = await this.running();
      let total = running.reduce((sum, { memoryMb }) => sum + memoryMb, wantedMb);
      for (const daemon of wantedMb > 0 ? running : running.slice(0, -1)) {
        const { root, memoryMb, background } = daemon;
        if (total <= this.budgetMb) return;
        if (!background || this.members.get(root)?.calls || !(await retireDaemon(this.config.folders, daemon)))
          continue;
        this.log.info({ root, memoryMb, budgetMb: this.budgetMb }, "stopped a daemon for its memory");
        total -= memoryMb;
      }
    };
    const warn = (error: unknown): void => this.log.warn({ err: error }, "could not keep to the memory budget");
    return (this.trimming = this.trimming.then(work).catch(warn));
  }
}
