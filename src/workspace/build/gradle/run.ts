import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../../../base/collections.js";
import { childrenOf } from "../../../base/folders.js";
import { overlay } from "../../../jdtls/initialize.js";
import { javaOf } from "../../../jdtls/jdks.js";
import type { Refusal, Report, ReportedProject } from "../report.js";
import { failureOf, type ToolRun } from "../tool-run.js";
import { initScript } from "./init-script.js";
import { fetchScript } from "./launch-script.js";
import { installedGradle, javaRangeOf, jdkForGradle, wrapperOf, type Launcher } from "./launchers.js";

/** The settings by which jdtls's users pass arguments to Gradle hold for our run of it too. */
export function gradleArguments({ settings }: ToolRun["config"]): string[] {
  type Given = { java?: { import?: { gradle?: { arguments?: string | string[]; offline?: { enabled?: boolean } } } } };
  const { arguments: given = [], offline } = (overlay({}, settings.JDTLS_SETTINGS) as Given).java?.import?.gradle ?? {};
  const args = typeof given === "string" ? given.split(/\s+/).filter(Boolean) : given;
  return [...args, ...(offline?.enabled ? ["--offline"] : [])];
}

/** Asks the wrapper's Gradle, or the installed one where that cannot be had. */
export async function runGradle(run: ToolRun): Promise<Report | Refusal> {
  const wrapper = wrapperOf(run.folder);
  const byWrapper = wrapper?.launcher && (await attempt(run, wrapper.launcher, "the wrapper's"));
  if (byWrapper && !("unavailable" in byWrapper)) return byWrapper;
  const installed = installedGradle(wrapper?.version);
  const none = "no Gradle is installed. Install one, or set GRADLE_HOME";
  if (!installed) return { failure: `${byWrapper?.unavailable ?? "there is no wrapper"}, and ${none}` };
  const outcome = await attempt(run, installed, "the installed");
  const result = "unavailable" in outcome ? { failure: outcome.unavailable } : outcome;
  if (!byWrapper) return result;
  if ("failure" in result)
    return { failure: `${byWrapper.unavailable}; Gradle ${installed.version} says: ${result.failure}` };
  return { ...result, note: `${result.note}, since ${byWrapper.unavailable}` };
}

/** Our tasks look at the whole build as they run, which these features forbid. Gradle has renamed them over time. */
const featuresOff = ["configuration-cache", "isolated-projects"].flatMap((name) => [name, `unsafe.${name}`]);

async function attempt(
  run: ToolRun,
  { version, jar, mainClass }: Launcher,
  whose: string,
): Promise<Report | Refusal | { unavailable: string }> {
  const { scratch, jdks, config } = run;
  const name = `${whose} Gradle ${version}`.trim();
  const jdk = jdkForGradle(version, jdks);
  const { oldest, newest } = javaRangeOf(version);
  if (!jdk) return { unavailable: `${name} needs a JDK from ${oldest} to ${newest}, which is not installed` };
  const [script, output] = [join(scratch, "model.gradle"), mkdtempSync(join(scratch, "model-"))];
  writeFileSync(script, run.fetch ? fetchScript : initScript);
  const installations = ["auto-download=false", `paths=${jdks.installed.map(({ home }) => home).join(",")}`];
  const options = [
    // Gradle's daemon would stay for hours, and hold more memory than jdtls.
    ...["--no-daemon", "--quiet", "--console=plain", "--continue", "-Dorg.gradle.warning.mode=none"],
    ...[...featuresOff, "configureondemand", "parallel"].map((feature) => `-Dorg.gradle.${feature}=false`),
    // Gradle 9 wants these as system properties, and older ones read only project properties.
    ...installations.flatMap((each) => ["-D", "-P"].map((kind) => `${kind}org.gradle.java.installations.${each}`)),
    "-Pkotlin.compiler.execution.strategy=in-process",
  ];
  const env = {
    JAVA_HOME: jdk.home,
    // The run is too short for the optimising compiler to pay, and only this reaches the JVM that Gradle forks.
    JAVA_TOOL_OPTIONS: `-XX:TieredStopAtLevel=1 ${process.env.JAVA_TOOL_OPTIONS ?? ""}`,
    JAVA_LSP_MODEL: output,
    JAVA_LSP_FETCH: run.fetch?.join(" "),
    JAVA_LSP_JDKS: jdks.installed.map(({ major }) => major).join(),
  };
  const jvm = ["-Xmx128m", "-Duser.language=en", "-cp", jar, mainClass];
  const line = [
    ...jvm,
    ...options,
    ...gradleArguments(config),
    "--init-script",
    script,
    ...(run.fetch ? [":javaLspFetch"] : [":javaLspGenerate", ":javaLspModel"]),
  ];
  const said = (await failureOf(run, javaOf(jdk.home), line, env)) ?? "";
  // The root reports last, also after a generator has failed.
  if (existsSync(join(output, "root"))) {
    const projects = childrenOf(output).map((file) => JSON.parse(readFileSync(file, "utf8")) as ReportedProject);
    projects.sort((a, b) => compareText(a.path!, b.path!));
    return { projects, jdk, note: `${name} on Java ${jdk.major}` };
  }
  if (!/org\.gradle\.wrapper\.|gradle-wrapper\.jar/.test(said)) return { failure: summaryOf(said) };
  return {
    unavailable: `${name} cannot be had (${/(?:Exception|Error): (.*)/.exec(said)?.[1] ?? "it did not start"})`,
  };
}

function summaryOf(output: string): string {
  const section = (title: string): string => new RegExp(`^\\* ${title}:\\s([^]*?)^\\* `, "m").exec(output)?.[1] ?? "";
  const summary =
    `${section("Where")} ${section("What went wrong")}`.trim() || output.replace(/^Picked up .*/gm, "").trim();
  return summary.replace(/\s+/g, " ") || "Gradle failed without a message";
}
