import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../base/errors.js";
import { remove, textIn } from "../../base/files.js";
import type { Jdk } from "../../base/jdks.js";
import { buildJdk, jdkForLevel } from "../../base/levels.js";
import { isWindows } from "../../base/processes.js";
import {
  bundledMaven,
  downloadedMaven,
  installedMaven,
  wrappedVersion,
  type MavenInstallation,
} from "../invocation/maven-launchers.js";
import type { BuildReport, Refusal } from "../invocation/report.js";
import { failureOf, type ToolRun } from "../invocation/tool-run.js";
import { mavenCommand } from "./command.js";

/** Paths are absolute, in the mirror. */
export interface MavenBuild {
  /** More than one when the root is a module that needs its siblings. */
  poms: string[];
  /** The folder that may hold .mvn. */
  top: string;
}

/** Runs the Maven that the user would run. If that cannot read the build, each newer one is tried in turn. */
export async function runMaven(run: ToolRun, build: MavenBuild): Promise<BuildReport | Refusal> {
  const wanted = wrappedVersion(build.top);
  let [best, tried] = [undefined as BuildReport | Refusal | undefined, ""];
  const isNewer = (version: string): boolean => version.localeCompare(tried, "en", { numeric: true }) > 0;
  const download = async (version: string): Promise<MavenInstallation | undefined> => {
    const script = join(build.top, "mvnw");
    if (isWindows || !existsSync(script)) return undefined;
    const env = { ...run.env, JAVA_HOME: buildJdk(run.jdks).home };
    await failureOf(run, { program: "sh", args: [script, "--version"], env });
    return downloadedMaven(version, run.env);
  };
  const candidates = [
    () => (wanted ? downloadedMaven(wanted, run.env) : undefined),
    () => installedMaven(run.env),
    () => bundledMaven(run.config, run.jdks.server),
    () => (wanted && isNewer(wanted) ? download(wanted) : undefined),
  ];
  for (const candidate of candidates) {
    const launcher = await candidate();
    if (!launcher || !isNewer(launcher.version)) continue;
    tried = launcher.version;
    const result = await attempt(run, build, launcher);
    if ("projects" in result && !result.projects.some(({ unread }) => unread)) return result;
    if (!best || ("failure" in best && ("projects" in result || !best.errors))) best = result;
  }
  return best ?? { failure: "no Maven is installed" };
}

async function attempt(
  run: ToolRun,
  { poms, top }: MavenBuild,
  launcher: MavenInstallation,
): Promise<BuildReport | Refusal> {
  const { whose, version } = launcher;
  const jdk = jdkFor(launcher, run);
  remove(join(run.scratch, "events"));
  const command = await mavenCommand({
    ...run,
    launcher,
    jdk,
    top,
    poms,
    folder: run.scratch,
    request: { model: "yes", fetch: run.fetch },
    args: ["-Dkotlin.compiler.daemon=false", "validate"],
    // The run is too short for the optimising compiler to pay.
    jvmOptions: ["-XX:TieredStopAtLevel=1", "-Duser.language=en", ...(run.jvmOptions ?? [])],
  }).catch((error: unknown) => ({ failure: messageOf(error) }));
  if ("failure" in command) return command;
  const said = await failureOf(run, command);
  const event = textIn(run.scratch, "events");
  if (!event) return { failure: summaryOf(said) };
  const { projects, errors } = JSON.parse(event) as Partial<BuildReport & Refusal>;
  const refusesUsualJdk = whose !== "jdtls's" && jdk.home !== buildJdk(run.jdks).home;
  if (projects)
    return {
      projects,
      jdk,
      launcher,
      top,
      poms,
      refusesUsualJdk,
      note: `${whose} Maven ${version} on Java ${jdk.major}`,
    };
  const needsNewer =
    parseInt(version, 10) < 4 &&
    poms.some((pom) => /POM\/4\.[1-9]|<modelVersion>\s*4\.[1-9]/.test(readFileSync(pom, "utf8")));
  if (needsNewer) return { failure: "its model version needs Maven 4, which is not installed" };
  return { failure: errors?.[0]?.message ?? summaryOf(said), errors };
}

function jdkFor({ version, whose }: MavenInstallation, { jdks }: ToolRun): Jdk {
  const oldest = parseInt(version, 10) >= 4 ? 17 : whose === "jdtls's" ? 11 : 8;
  return buildJdk(jdks).major >= oldest ? buildJdk(jdks) : jdkForLevel(oldest, jdks);
}

/** The first lines of a failed tool's output that say something. */
export function summaryOf(output = ""): string {
  const noise = /^(Picked up |SLF4J|WARNING: |FAILURE: |\* |\s+at )/;
  const lines = output.split("\n").filter((line) => line.trim() && !noise.test(line));
  return lines.slice(0, 3).join(" ").replace(/\s+/g, " ") || "it failed without a message";
}
