// V8 lets the space for new objects grow to 32 MB while the modules load, which is a quarter of a small project's daemon.
// Only the work on a large project is noticeably slower without that.
import { setFlagsFromString } from "node:v8";

const manyFiles = 2000;

/** Call it with no files before the daemon's modules load, and then with the project's number of files. */
export function fitYoungHeapTo(files: number): void {
  setFlagsFromString(`--semi-space-growth-factor=${files > manyFiles ? 2 : 1}`);
}
