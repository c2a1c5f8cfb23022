export type Access = "shared" | "exclusive";

export interface Pass {
  /** Turns an exclusive pass into a shared one, with no other writer in between. */
  share(): void;
  release(): void;
}

/** A readers-writer lock that admits in order of arrival. With only exclusive passes it is a plain queue. */
export class ReadWriteLock {
  private readonly holders = new Set<{ access: Access }>();
  private readonly queue: { access: Access; admit: () => void }[] = [];

  get waiting(): number {
    return this.queue.length;
  }

  enter(access: Access, signal?: AbortSignal): Promise<Pass> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const leave = (): void => {
        this.queue.splice(this.queue.indexOf(ticket), 1);
        reject(signal!.reason as Error);
        this.admitNext();
      };
      const admit = (): void => {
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
      const ticket = { access, admit };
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
