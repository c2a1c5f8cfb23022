import { existsSync } from "node:fs";
import { Failure } from "../base/errors.js";
import { roomAt } from "../base/folders.js";
import { limits } from "../base/limits.js";

/**
 * Returns a failure when a disk that jdtls writes to is nearly full. jdtls carries on when it cannot write a class or
 * an index, and then reports errors that the code does not have, even after there is room again.
 */
export function lackOfRoom({
  cacheFolder,
  data,
}: {
  cacheFolder: string;
  data: { path: string };
}): Failure | undefined {
  for (const folder of [cacheFolder, data.path].filter(existsSync)) {
    const { freeMb, hasSizes } = roomAt(folder);
    if (!hasSizes || freeMb >= limits.freeCacheMb) continue;
    return new Failure(
      "io_error",
      `The disk of ${folder} has ${freeMb} MB free, and jdtls needs ${limits.freeCacheMb}. Free some space, then ask again.`,
    );
  }
  return undefined;
}
