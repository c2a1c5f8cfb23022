import { existsSync, statfsSync } from "node:fs";
import { Failure } from "../base/errors.js";
import { limits } from "../base/limits.js";
import type { Site } from "./site.js";

const megabytes = (bytes: number): number => Math.floor(bytes / 2 ** 20);

/**
 * Set when a disk that jdtls writes to is nearly full. It carries on when it cannot write a class or an index, and then
 * reports errors that the code does not have, even after there is room again.
 */
export function lackOfRoom({ cacheFolder, data }: Site): Failure | undefined {
  for (const folder of [cacheFolder, data.path].filter(existsSync)) {
    const { blocks, bavail, bsize } = statfsSync(folder);
    // Some virtual file systems give no sizes.
    if (blocks === 0 || bavail * bsize >= limits.freeCacheBytes) continue;
    const [free, needed] = [bavail * bsize, limits.freeCacheBytes].map(megabytes);
    return new Failure(
      "io_error",
      `The disk of ${folder} has ${free} MB free, and jdtls needs ${needed}. Free some space, then ask again.`,
    );
  }
  return undefined;
}
