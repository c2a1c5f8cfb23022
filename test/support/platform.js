import { Socket } from "node:net";

export const isWindows = process.platform === "win32";

// `fetch` sets the delay of TCP's keep-alive, which Wine 8 refuses.
if (process.env.TEST_UNDER_WINE) Socket.prototype.setKeepAlive = () => undefined;

/** The environment that does the same for a process of ours that uses `fetch`. */
export const fetchUnderWine = process.env.TEST_UNDER_WINE ? { NODE_OPTIONS: `--import=${import.meta.url}` } : {};

/** Whether to skip since this is Windows, which it then says with the reason. */
export function onWindows(reason) {
  if (isWindows) process.stderr.write(`SKIPPED on Windows: ${reason}.\n`);
  return isWindows;
}

export const noSignals = "it has no signals that a process could catch, and none that suspend one";
export const noPosixShell = "the test needs a POSIX shell";
export const noFileLinks = "a symbolic link needs a right that most users lack";

/** The same for what only Wine lacks. */
export function underWine(reason) {
  return Boolean(process.env.TEST_UNDER_WINE) && onWindows(reason);
}

export function lacksJunctions() {
  return underWine("Wine 8 makes no junctions");
}

export function lacksGitShell() {
  return underWine("git clones through a POSIX shell, which does not run there");
}

export function lacksPowerShell() {
  return underWine("only PowerShell tells a process's command line and memory, and Wine has none");
}

export function lacksTreeKill() {
  return underWine("Wine 8's taskkill cannot end a process with its children");
}

export const noModes = "its files have no modes";
