// Windows refuses to replace or delete a file while a virus scanner, an indexer or a dying JVM has it open.
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import writeFileAtomic from "write-file-atomic";
import { remembered } from "./collections.js";
import { codeOf } from "./errors.js";
import { privateFolder } from "./folders.js";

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

/** Empty if there is no such file. */
export function textIn(folder: string, name = ""): string {
  return existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "";
}

/** Stores plain data, maps and buffers in the cache. `format` must change whenever their meaning does. */
export function saveState(file: string, format: string, state: unknown): void {
  privateFolder(dirname(file));
  writeWhole(file, serialize({ format, state }));
}

/** Undefined if the file is missing, damaged or of another format. */
export function loadState<T>(file: string, format: string): T | undefined {
  try {
    const saved = deserialize(readFileSync(file)) as { format: string; state: T };
    return saved.format === format ? saved.state : undefined;
  } catch {
    return undefined;
  }
}

/** Gives `work` a new folder in `parent`, and removes it afterwards. */
export async function withScratch<T>(parent: string, work: (scratch: string) => Promise<T> | T): Promise<T> {
  const scratch = mkdtempSync(join(privateFolder(parent), "scratch-"));
  try {
    return await work(scratch);
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 8 });
  }
}

/** Callers that ask for the same target at once share the work. */
const inTheMaking = new Map<string, Promise<string>>();

/**
 * Makes a file or folder unless it exists. `make` writes it at a draft's path, and it then appears by an atomic rename.
 * So neither a kill nor a second daemon that does the same can leave half of it.
 */
export function makeOnce(target: string, make: (draft: string) => Promise<unknown> | void): Promise<string> {
  if (existsSync(target)) return Promise.resolve(target);
  const work = async (): Promise<string> => {
    await withScratch(dirname(target), async (scratch) => {
      await make(join(scratch, "draft"));
      if (!existsSync(target)) rename(join(scratch, "draft"), target);
    }).catch((error: unknown) => {
      if (!existsSync(target)) throw error;
    });
    return target;
  };
  return remembered(inTheMaking, target, () => work().finally(() => inTheMaking.delete(target)));
}

/** Replaces a file atomically. */
export function writeWhole(file: string, content: string | Buffer, options?: writeFileAtomic.Options): void {
  patiently(() => writeFileAtomic.sync(file, content, options));
}
