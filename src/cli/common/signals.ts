/** Calls `stop` on each signal that asks this process to end. A second Ctrl-C exits at once, with `exitCode`. */
export function onEndingSignal(stop: (signal: string) => void, exitCode = 0): void {
  let signalledAt: number | undefined;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      // npm passes the first Ctrl-C on, so it arrives twice.
      signalledAt ??= Date.now();
      if (signal === "SIGINT" && Date.now() - signalledAt > 250) process.exit(exitCode);
      stop(signal);
    });
  }
}
