import type { ProgressToken, ServerNotification } from "@modelcontextprotocol/sdk/types.js";

const heartbeatMs = 5000;
const quietMs = 200;

/** Sends a call's progress, and repeats it during silent work, since progress is what keeps clients waiting. */
export class Progress {
  private message = "working";
  private sent = 0;
  private sentAt = -Infinity;
  private readonly heartbeat: NodeJS.Timeout | undefined;

  constructor(
    private readonly token: ProgressToken | undefined,
    private readonly notify: (notification: ServerNotification) => Promise<void>,
  ) {
    if (token !== undefined) this.heartbeat = setInterval(() => this.report(this.message), heartbeatMs);
  }

  readonly report = (message: string): void => {
    this.message = message;
    if (this.token === undefined || performance.now() - this.sentAt < quietMs) return;
    this.sentAt = performance.now();
    const params = { progressToken: this.token, progress: ++this.sent, message };
    this.notify({ method: "notifications/progress", params }).catch(() => undefined);
  };

  stop(): void {
    clearInterval(this.heartbeat);
  }
}
