import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../base/errors.js";
import { textIn, withScratch, writeWhole } from "../base/files.js";
import { clip } from "../base/words.js";
import type { BuildReport, Refusal } from "./invocation/report.js";
import type { ToolRun } from "./invocation/tool-run.js";

type FetchRun = Pick<ToolRun, "scratch" | "fetch">;

/**
 * The jars for these coordinates, in their order. The build tool puts them into its own cache, and we remember where.
 */
export async function fetchJars(
  wanted: string[],
  cacheFolder: string,
  ask: (run: FetchRun) => Promise<BuildReport | Refusal>,
): Promise<string[]> {
  const file = join(cacheFolder, "jars.json");
  const known = JSON.parse(textIn(file) || "{}") as Record<string, string>;
  const fetch = wanted.filter((each) => !existsSync(known[each] ?? ""));
  if (fetch.length > 0) {
    const result = await withScratch(cacheFolder, (scratch) => ask({ scratch, fetch }));
    const { coordinates = {}, missing = {} } = "projects" in result ? result.projects[0]! : {};
    const reason = "failure" in result ? result.failure : Object.values(missing)[0];
    if (reason !== undefined) {
      throw new Failure(
        "run_failed",
        `The run needs ${fetch.join(", ")}, which could not be had: ${clip(reason, 400)}`,
      );
    }
    for (const [path, name] of Object.entries(coordinates)) known[name] = path;
    writeWhole(file, JSON.stringify(known));
  }
  return wanted.map((each) => known[each]!);
}
