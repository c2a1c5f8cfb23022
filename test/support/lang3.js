import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { copyOf, sharedCache } from "./files.js";
import { jdkTool } from "./javac.js";
import { maven, mavenCommand } from "./maven.js";

const version = "3.20.0";

export const hasMaven = maven !== undefined;

/** A new copy of the sources of Apache Commons Lang, which Maven fetches once. */
export function lang3() {
  const sources = join(sharedCache, `commons-lang3-${version}`);
  if (!existsSync(sources)) {
    mkdirSync(sharedCache, { recursive: true });
    const draft = mkdtempSync(`${sources}-`);
    const artifact = `-Dartifact=org.apache.commons:commons-lang3:${version}:jar:sources`;
    execFileSync(...mavenCommand(["-q", "-B", "dependency:copy", artifact, "-DoutputDirectory=."], { cwd: draft }));
    const jar = join(draft, `commons-lang3-${version}-sources.jar`);
    execFileSync(jdkTool("jar"), ["xf", jar, "org"], { cwd: draft });
    rmSync(jar);
    if (existsSync(sources)) rmSync(draft, { recursive: true });
    else renameSync(draft, sources);
  }
  return copyOf(sources);
}
