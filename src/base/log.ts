import { destination, pino, stdTimeFunctions, type Logger } from "pino";

export type { Logger };

/** JSON lines on stderr, which leaves stdout to results and protocols. */
export function createLogger(level: string): Logger {
  const stream = destination({ fd: 2, sync: true });
  // A full disk or a closed pipe may lose log lines, but must not end the process.
  stream.on("error", () => undefined);
  return pino({ level, base: undefined, timestamp: stdTimeFunctions.isoTime }, stream);
}
