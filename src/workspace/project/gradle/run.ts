import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../../../base/collections.js";
import { privateFolder } from "../../../base/folders.js";
import { isWindows, killGroup } from "../../../base/processes.js";
import { childrenOf, javaOf, type Jdk, type Jdks } from "../../../jdtls/jdks.js";
import { initScript, type GradleProject } from "./init-script.js";
import { installedGradle, javaRangeOf, jdkForGradle, wrapperOf, type Launcher } from "./launchers.js";

export interface GradleModel {
  projects: GradleProject[];
  /** The JDK that Gradle ran on. */
  jdk: Jdk;
  /** Which Gradle that was, for the status. */
  note: string;
}

export interface GradleRun {
  /** The build, in the mirror. */
  folder: string;
  scratch: string;
  jdks: Jdks;
  args: string[];
  signal: AbortSignal;
}

/** Asks Gradle for the model of a build. A string says why there is none. */
export async function runGradle(run: GradleRun): Promise<GradleModel | string> {
  const wrapper = wrapperOf(run.folder);
  const byWrapper = wrapper?.launcher && (await attempt(run, wrapper.launcher, "the wrapper's"));
  if (byWrapper && !("unavailable" in byWrapper)) return byWrapper.result;
  const installed = installedGradle(wrapper?.version);
  const none = "no Gradle is installed. Install one, or set GRADLE_HOME";
  if (!installed) return byWrapper ? `${byWrapper.unavailable}, and ${none}` : `there is no wrapper, and ${none}`;
  const outcome = await attempt(run, installed, "the installed");
  const result = "unavailable" in outcome ? outcome.unavailable : outcome.result;
  if (!byWrapper) return result;
  if (typeof result === "string") return `${byWrapper.unavailable}; Gradle ${installed.version} says: ${result}`;
  return { ...result, note: `${result.note}, since ${byWrapper.unavailable}` };
}

async function attempt(
  { folder, scratch, jdks, args, signal }: GradleRun,
  { version, jar, mainClass }: Launcher,
  whose: string,
): Promise<{ result: GradleModel | string } | { unavailable: string }> {
  const name = `${whose} Gradle ${version}`.trim();
  const jdk = jdkForGradle(version, jdks);
  const { oldest, newest } = javaRangeOf(version);
  if (!jdk) return { unavailable: `${name} needs a JDK from ${oldest} to ${newest}, which is not installed` };
  const work = mkdtempSync(join(privateFolder(scratch), "run-"));
  try {
    const [script, output] = [join(work, "model.gradle"), privateFolder(join(work, "model"))];
    writeFileSync(script, initScript);
    const options = [
      // Gradle's daemon would stay for hours, and hold more memory than jdtls.
      "--no-daemon",
      "--quiet",
      "--console=plain",
      ...["configuration-cache", "unsafe.configuration-cache", "unsafe.isolated-projects", "configureondemand"].map(
        (feature) => `-Dorg.gradle.${feature}=false`,
      ),
      "-Porg.gradle.java.installations.auto-download=false",
      `-Porg.gradle.java.installations.paths=${jdks.installed.map(({ home }) => home).join(",")}`,
    ];
    const env = {
      ...process.env,
      JAVA_LSP_MCP_TOKEN: undefined,
      JAVA_HOME: jdk.home,
      // The run is too short for the optimising compiler to pay, and only this reaches the JVM that Gradle forks.
      JAVA_TOOL_OPTIONS: `-XX:TieredStopAtLevel=1 ${process.env.JAVA_TOOL_OPTIONS ?? ""}`,
      JAVA_LSP_MODEL: output,
      JAVA_LSP_JDKS: jdks.installed.map(({ major }) => major).join(),
    };
    const jvm = ["-Xmx128m", "-Duser.language=en", "-cp", jar, mainClass];
    const line = [...jvm, ...options, ...args, "--init-script", script, ":javaLspModel"];
    const said = await failureOf(javaOf(jdk.home), line, folder, env, signal);
    if (said === undefined) {
      const projects = childrenOf(output).map((file) => JSON.parse(readFileSync(file, "utf8")) as GradleProject);
      projects.sort((a, b) => compareText(a.path, b.path));
      return { result: { projects, jdk, note: `${name} on Java ${jdk.major}` } };
    }
    if (!/org\.gradle\.wrapper\.|gradle-wrapper\.jar/.test(said)) return { result: summaryOf(said) };
    return {
      unavailable: `${name} cannot be had (${/(?:Exception|Error): (.*)/.exec(said)?.[1] ?? "it did not start"})`,
    };
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

/** The end of the program's output if it fails. Nothing that it started outlives an abort or the daemon. */
async function failureOf(
  program: string,
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<string | undefined> {
  signal.throwIfAborted();
  const child = spawn(program, args, {
    cwd,
    env,
    detached: !isWindows,
    stdio: ["ignore", "ignore", "pipe"],
    windowsHide: true,
  });
  let said = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (said = (said + text).slice(-20_000)));
  const kill = (): void => void (child.pid && killGroup(child.pid));
  signal.addEventListener("abort", kill);
  process.once("exit", kill);
  try {
    const [code] = (await once(child, "close")) as [number | null];
    signal.throwIfAborted();
    return code === 0 ? undefined : said;
  } finally {
    signal.removeEventListener("abort", kill);
    process.off("exit", kill);
  }
}

function summaryOf(output: string): string {
  const section = (title: string): string => new RegExp(`^\\* ${title}:\\s([^]*?)^\\* `, "m").exec(output)?.[1] ?? "";
  const summary =
    `${section("Where")} ${section("What went wrong")}`.trim() || output.replace(/^Picked up .*/gm, "").trim();
  return summary.replace(/\s+/g, " ") || "Gradle failed without a message";
}
