import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../base/errors.js";
import { remove, writeWhole } from "../base/files.js";
import { privateFolder } from "../base/folders.js";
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
  const file = join(privateFolder(cacheFolder), "jars.json");
  const known = (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {}) as Record<string, string>;
  const fetch = wanted.filter((each) => !existsSync(known[each] ?? ""));
  if (fetch.length > 0) {
    const scratch = mkdtempSync(join(cacheFolder, "fetch-"));
    const result = await ask({ scratch, fetch }).finally(() => remove(scratch));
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

/** Stands for the build of a plain folder, so that Maven's own settings say where jars come from. */
export function emptyPom(folder: string): string {
  const coordinates = "<groupId>java-lsp-mcp</groupId><artifactId>fetch</artifactId><version>1</version>";
  writeFileSync(join(folder, "pom.xml"), `<project><modelVersion>4.0.0</modelVersion>${coordinates}</project>`);
  return join(folder, "pom.xml");
}
