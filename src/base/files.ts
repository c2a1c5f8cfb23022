// Windows refuses to replace or delete a file while a virus scanner, an indexer or a dying JVM has it open.
import { renameSync, rmSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { codeOf } from "./errors.js";

const passing = new Set(["EBUSY", "EPERM", ...(process.platform === "win32" ? ["EACCES", "ENOTEMPTY"] : [])]);
const pausesMs = [10, 20, 40, 80, 160, 320, 640, 1280];

/**
 * Retries a file operation for up to 2.5 s while the file is in use. It blocks, since its callers must not yield to the
 * event loop.
 */
export function patiently<T>(step: () => T): T {
  for (const pauseMs of pausesMs) {
    try {
      return step();
    } catch (error) {
      if (!passing.has(codeOf(error) ?? "")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    }
  }
  return step();
}

/** Removes a file or a whole folder of ours, if it exists. */
export function remove(path: string): void {
  patiently(() => rmSync(path, { recursive: true, force: true }));
}

export function rename(from: string, to: string): void {
  patiently(() => renameSync(from, to));
}

/** Replaces a file atomically. */
export function writeWhole(file: string, content: string | Buffer, options?: writeFileAtomic.Options): void {
  patiently(() => writeFileAtomic.sync(file, content, options));
}
