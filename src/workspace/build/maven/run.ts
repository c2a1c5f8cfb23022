import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { parse } from "shell-quote";
import { messageOf } from "../../../base/errors.js";
import { remove } from "../../../base/files.js";
import { isWindows } from "../../../base/processes.js";
import { compiled, type Program } from "../../../javac/programs.js";
import { overlay } from "../../../jdtls/initialize.js";
import { javaOf, type Jdk } from "../../../jdtls/jdks.js";
import { buildJdk, jdkForLevel } from "../../../jdtls/levels.js";
import type { Refusal, Report } from "../report.js";
import { failureOf, type ToolRun } from "../tool-run.js";
import { escapeXml } from "../xml.js";
import { bundledMaven, downloadedMaven, installedMaven, wrappedVersion, type Launcher } from "./launchers.js";

/** Paths are absolute, in the mirror. */
export interface MavenBuild {
  /** More than one when the root is a module that needs its siblings. */
  poms: string[];
  /** The folder that may hold .mvn. */
  top: string;
}

/** The settings by which jdtls's users direct Maven hold for our run of it. */
export function mavenArguments({ settings }: ToolRun["config"]): string[] {
  type Files = { userSettings?: string; globalSettings?: string };
  type Given = {
    java?: { configuration?: { maven?: Files }; import?: { maven?: { offline?: { enabled?: boolean } } } };
  };
  const { java } = overlay({}, settings.JDTLS_SETTINGS) as Given;
  const { userSettings, globalSettings } = java?.configuration?.maven ?? {};
  return [
    ...wordsOf(process.env.MAVEN_ARGS),
    ...(userSettings ? ["-s", userSettings] : []),
    ...(globalSettings ? ["-gs", globalSettings] : []),
    ...(java?.import?.maven?.offline?.enabled ? ["-o"] : []),
  ];
}

/** Asks the Maven that the user would run. Where that cannot read the build, each newer one gets its turn. */
export async function runMaven(run: ToolRun, build: MavenBuild): Promise<Report | Refusal> {
  const wanted = wrappedVersion(build.top);
  let [best, tried] = [undefined as Report | Refusal | undefined, ""];
  const isNewer = (version: string): boolean => version.localeCompare(tried, "en", { numeric: true }) > 0;
  const download = async (version: string): Promise<Launcher | undefined> => {
    const script = join(build.top, "mvnw");
    if (isWindows || !existsSync(script)) return undefined;
    await failureOf(run, "sh", [script, "--version"], { JAVA_HOME: buildJdk(run.jdks).home });
    return downloadedMaven(version);
  };
  const candidates = [
    () => (wanted ? downloadedMaven(wanted) : undefined),
    () => installedMaven(),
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

export function extensionProgram({ libraries }: Launcher, jdk: Jdk): Program {
  // Maven's own class scanner reads no newer class files.
  return { name: "maven", jdk, options: ["--release", "8", "-cp", libraries.join(delimiter)] };
}

async function attempt(run: ToolRun, { poms, top }: MavenBuild, launcher: Launcher): Promise<Report | Refusal> {
  const { whose, version, start } = launcher;
  const jdk = jdkFor(launcher, run);
  const output = join(run.scratch, "model.json");
  remove(output);
  const extension = await compiled(extensionProgram(launcher, run.jdks.server), run.config.folders.cache).catch(
    (error: unknown) => ({ failure: messageOf(error) }),
  );
  if (typeof extension !== "string") return extension;
  const jvmConfig = join(top, ".mvn", "jvm.config");
  const given = [
    ...wordsOf(existsSync(jvmConfig) ? readFileSync(jvmConfig, "utf8").replace(/^\uFEFF|#.*/g, "") : "", top),
    ...wordsOf(process.env.MAVEN_OPTS),
  ];
  const line = [
    // The run is too short for the optimising compiler to pay.
    ...["-XX:TieredStopAtLevel=1", "-Duser.language=en", `-Duser.home=${homedir()}`],
    ...given,
    ...start.properties,
    ...[`-Dmaven.multiModuleProjectDirectory=${top}`, "-cp", start.classPath.join(delimiter), start.mainClass],
    "-Dkotlin.compiler.daemon=false",
    ...["--batch-mode", "--quiet", `-Dmaven.ext.class.path=${extension}`, ...mavenArguments(run.config)],
    ...["--file", poms.length > 1 ? aggregate(run.scratch, poms) : poms[0]!, "validate"],
  ];
  const env = { JAVA_HOME: jdk.home, JAVA_LSP_MODEL: output, JAVA_LSP_FETCH: run.fetch?.join(" ") };
  const said = await failureOf(run, javaOf(jdk.home), line, env);
  if (!existsSync(output)) return { failure: summaryOf(said ?? "") };
  const { projects, errors } = JSON.parse(readFileSync(output, "utf8")) as Partial<Report & Refusal>;
  if (projects) return { projects, jdk, note: `${whose} Maven ${version} on Java ${jdk.major}` };
  const needsNewer =
    parseInt(version, 10) < 4 &&
    poms.some((pom) => /POM\/4\.[1-9]|<modelVersion>\s*4\.[1-9]/.test(readFileSync(pom, "utf8")));
  if (needsNewer) return { failure: "its model version needs Maven 4, which is not installed" };
  return { failure: errors?.[0]?.message ?? summaryOf(said ?? ""), errors };
}

function jdkFor({ version, whose }: Launcher, { jdks }: ToolRun): Jdk {
  const oldest = parseInt(version, 10) >= 4 ? 17 : whose === "jdtls's" ? 11 : 8;
  return buildJdk(jdks).major >= oldest ? buildJdk(jdks) : jdkForLevel(oldest, jdks);
}

/** A pom that puts the modules into one reactor. */
function aggregate(scratch: string, poms: string[]): string {
  const file = join(scratch, "pom.xml");
  const modules = poms.map((pom) => `<module>${escapeXml(relative(dirname(file), pom))}</module>`);
  const coordinates = "<groupId>java-lsp-mcp</groupId><artifactId>reactor</artifactId><version>1</version>";
  const body = `${coordinates}<packaging>pom</packaging><modules>${modules.join("")}</modules>`;
  writeFileSync(file, `<project><modelVersion>4.0.0</modelVersion>${body}</project>`);
  return file;
}

function wordsOf(text = "", top = ""): string[] {
  return parse(text, { ...process.env, MAVEN_PROJECTBASEDIR: top }).flatMap((word) =>
    typeof word === "string" ? word : "pattern" in word ? word.pattern : [],
  );
}

function summaryOf(output: string): string {
  const lines = output.split("\n").filter((line) => line.trim() && !/^(Picked up |SLF4J|WARNING: |\s+at )/.test(line));
  return lines.slice(0, 3).join(" ").replace(/\s+/g, " ") || "Maven failed without a message";
}
