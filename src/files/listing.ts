import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { slashed } from "../base/folders.js";
import type { Mirror } from "./mirror.js";
import { statOrNothing } from "./stamp.js";

/** What lies below a folder of the mirror, also where a build tool put it. */
export function filesBelow(mirror: Mirror, folder: string): string[] {
  if (!statOrNothing(mirror.absolute(folder))?.isDirectory()) return [];
  const names = readdirSync(mirror.absolute(folder), { recursive: true, encoding: "utf8" });
  return names.map((name) => posix.join(folder, slashed(name)));
}
