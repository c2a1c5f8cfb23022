/** Calls `stop` on each signal that asks a server to end. A second Ctrl-C is the quick way out. */
export function onEndingSignal(stop: (signal: string) => void): void {
  let signalledAt: number | undefined;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      // npm passes the first Ctrl-C on, so it arrives twice.
      signalledAt ??= Date.now();
      if (signal === "SIGINT" && Date.now() - signalledAt > 250) process.exit(0);
      stop(signal);
    });
  }
}
