export const isWindows = process.platform === "win32";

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
