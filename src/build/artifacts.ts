import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Failure } from "../base/errors.js";
import { textIn, writeWhole } from "../base/files.js";
import { childrenOf } from "../base/folders.js";
import { clip } from "../base/words.js";
import type { BuildReport, Refusal } from "./invocation/report.js";

/** Has a build tool resolve these coordinates through its repositories. */
export type Fetcher = (wanted: string[]) => Promise<BuildReport | Refusal>;

export interface Fetched {
  /** By coordinates. */
  jars: Map<string, string>;
  /** Why some are not among them. */
  reason?: string | undefined;
}

/** The jars that can be had for these coordinates. The build tool puts them into its own cache, and we remember where. */
export async function availableJars(wanted: string[], cacheFolder: string, fetcher: Fetcher): Promise<Fetched> {
  const file = join(cacheFolder, "jars.json");
  const stored = (): Record<string, string> => JSON.parse(textIn(file) || "{}") as Record<string, string>;
  let [known, reason] = [stored(), undefined as string | undefined];
  const absent = wanted.filter((each) => !existsSync(known[each] ?? ""));
  if (absent.length > 0) {
    const result = await fetcher(absent);
    const { coordinates = {}, missing = {} } = "projects" in result ? result.projects[0]! : {};
    reason = "failure" in result ? result.failure : Object.values(missing)[0];
    known = stored();
    for (const [path, name] of Object.entries(coordinates)) known[name] = path;
    writeWhole(file, JSON.stringify(known));
  }
  const present = wanted.filter((each) => existsSync(known[each] ?? ""));
  return { jars: new Map(present.map((each) => [each, known[each]!])), reason };
}

/** The downloaded sources of a jar. Maven keeps them beside it, and Gradle in a folder beside the jar's, named by a hash. */
export function sourcesBeside(jar: string): string | undefined {
  const [folder, name] = [
    dirname(jar),
    basename(jar).replace(/(-tests)?\.jar$/, (_, tests) => `${tests ? "-test" : ""}-sources.jar`),
  ];
  const folders = /^[\da-f]{30,40}$/.test(basename(folder)) ? childrenOf(dirname(folder)) : [folder];
  return jar.endsWith(".jar") ? folders.map((each) => join(each, name)).find(existsSync) : undefined;
}

/** The jars that a run needs, in their order. */
export async function fetchJars(wanted: string[], cacheFolder: string, fetcher: Fetcher): Promise<string[]> {
  const { jars, reason = "" } = await availableJars(wanted, cacheFolder, fetcher);
  const absent = wanted.filter((each) => !jars.has(each));
  if (absent.length === 0) return wanted.map((each) => jars.get(each)!);
  throw new Failure("run_failed", `The run needs ${absent.join(", ")}, which could not be had: ${clip(reason, 400)}`);
}
