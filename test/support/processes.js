import { commandLineOf } from "../../dist/base/processes.js";
import { isWindows } from "./platform.js";

/** Elsewhere than on Windows, a process that has ended still takes signals until its parent has noticed. */
export function isRunning(pid) {
  if (!isWindows) return commandLineOf(pid) !== undefined;
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
