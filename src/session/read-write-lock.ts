export type Access = "shared" | "exclusive";

/** One holder's access to a lock. */
export interface Hold {
  /** Whether anybody waits for the lock. */
  isWanted(): boolean;
  /** Turns exclusive access into shared access, with no other writer in between. */
  share(): void;
  /** Turns shared access into exclusive access, ahead of all who wait. Only one holder may do this at a time. */
  upgrade(): Promise<void>;
  release(): void;
}

interface Ticket {
  access: Access;
  giveWay: (() => void) | undefined;
  admit?: () => void;
}

/** How long a writer waits before it asks the readers to release the lock. */
const patienceMs = 250;

/** A readers-writer lock that is granted in order of arrival. With only exclusive access it is a plain queue. */
export class ReadWriteLock {
  private readonly holders = new Set<Ticket>();
  private readonly queue: Ticket[] = [];

  /** `giveWay` is called when this holder has shared access and keeps a writer waiting. */
  async enter(access: Access, signal?: AbortSignal, giveWay?: () => void): Promise<Hold> {
    const ticket: Ticket = { access, giveWay };
    signal?.throwIfAborted();
    this.queue.push(ticket);
    await this.turnOf(ticket, signal);
    return {
      isWanted: () => this.queue.length > 0,
      share: () => {
        ticket.access = "shared";
        this.admitNext();
      },
      upgrade: () => {
        this.holders.delete(ticket);
        this.queue.unshift(Object.assign(ticket, { access: "exclusive" }));
        return this.turnOf(ticket);
      },
      release: () => {
        this.holders.delete(ticket);
        this.admitNext();
      },
    };
  }

  async run<T>(access: Access, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const hold = await this.enter(access, signal);
    try {
      return await work();
    } finally {
      hold.release();
    }
  }

  /** Resolves when a ticket in the queue is admitted. */
  private turnOf(ticket: Ticket, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const urge = (): void => {
        for (const holder of this.holders) if (holder.access === "shared") holder.giveWay?.();
      };
      const timer = ticket.access === "exclusive" ? setInterval(urge, patienceMs).unref() : undefined;
      const leave = (): void => {
        clearInterval(timer);
        this.queue.splice(this.queue.indexOf(ticket), 1);
        reject(signal!.reason as Error);
        this.admitNext();
      };
      ticket.admit = () => {
        clearInterval(timer);
        signal?.removeEventListener("abort", leave);
        this.holders.add(ticket);
        resolve();
      };
      signal?.addEventListener("abort", leave, { once: true });
      this.admitNext();
    });
  }

  private admitNext(): void {
    const fits = (access: Access): boolean =>
      [...this.holders].every((holder) => access === "shared" && holder.access === "shared");
    while (this.queue[0] && fits(this.queue[0].access)) this.queue.shift()!.admit!();
  }
}
