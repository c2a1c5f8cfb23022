import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { programsOnPath } from "../../dist/base/processes.js";
import { copyOf, sharedCache } from "./files.js";
import { isWindows } from "./platform.js";
import { jdkTool } from "./javac.js";

const version = "3.20.0";

export const hasMaven = programsOnPath("mvn").length > 0;

/** A new copy of the sources of Apache Commons Lang, which Maven fetches once. */
export function lang3() {
  const sources = join(sharedCache, `commons-lang3-${version}`);
  if (!existsSync(sources)) {
    mkdirSync(sharedCache, { recursive: true });
    const draft = mkdtempSync(`${sources}-`);
    const artifact = `-Dartifact=org.apache.commons:commons-lang3:${version}:jar:sources`;
    // On Windows the launcher is a batch file, which only a shell can start.
    execFileSync("mvn", ["-q", "-B", "dependency:copy", artifact, "-DoutputDirectory=."], {
      cwd: draft,
      shell: isWindows,
    });
    const jar = join(draft, `commons-lang3-${version}-sources.jar`);
    execFileSync(jdkTool("jar"), ["xf", jar, "org"], { cwd: draft });
    rmSync(jar);
    if (existsSync(sources)) rmSync(draft, { recursive: true });
    else renameSync(draft, sources);
  }
  return copyOf(sources);
}
