export type Access = "shared" | "exclusive";

export interface Pass {
  /** Downgrades an exclusive hold on the lock to a shared one, with no other writer in between. */
  share(): void;
  release(): void;
}

/** How long a writer waits before it asks the readers to release the lock. */
const patienceMs = 250;

/** A readers-writer lock that is granted in order of arrival. With only exclusive access it is a plain queue. */
export class ReadWriteLock {
  private readonly holders = new Set<{ access: Access; giveWay?: () => void }>();
  private readonly queue: { access: Access; admit: () => void }[] = [];

  get waiting(): number {
    return this.queue.length;
  }

  /** `giveWay` is called when this holder has shared access and keeps a writer waiting. */
  enter(access: Access, signal?: AbortSignal, giveWay?: () => void): Promise<Pass> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const urge = (): void => {
        for (const holder of this.holders) if (holder.access === "shared") holder.giveWay?.();
      };
      const timer = access === "exclusive" ? setInterval(urge, patienceMs).unref() : undefined;
      const leave = (): void => {
        clearInterval(timer);
        this.queue.splice(this.queue.indexOf(ticket), 1);
        reject(signal!.reason as Error);
        this.admitNext();
      };
      const admit = (): void => {
        clearInterval(timer);
        signal?.removeEventListener("abort", leave);
        this.holders.add(ticket);
        resolve({
          share: () => {
            ticket.access = "shared";
            this.admitNext();
          },
          release: () => {
            this.holders.delete(ticket);
            this.admitNext();
          },
        });
      };
      const ticket = { access, admit, giveWay };
      signal?.addEventListener("abort", leave, { once: true });
      this.queue.push(ticket);
      this.admitNext();
    });
  }

  async run<T>(access: Access, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const pass = await this.enter(access, signal);
    try {
      return await work();
    } finally {
      pass.release();
    }
  }

  private admitNext(): void {
    const fits = (access: Access): boolean =>
      [...this.holders].every((holder) => access === "shared" && holder.access === "shared");
    while (this.queue[0] && fits(this.queue[0].access)) this.queue.shift()!.admit();
  }
}
