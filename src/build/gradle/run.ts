import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { compareText } from "../../base/collections.js";
import { remove } from "../../base/files.js";
import { childrenOf } from "../../base/folders.js";
import { buildJdk } from "../../base/levels.js";
import {
  installedGradle,
  javaRangeOf,
  jdkForGradle,
  wrapperOf,
  type GradleInstallation,
} from "../invocation/gradle-launchers.js";
import type { BuildReport, Refusal, ReportedProject } from "../invocation/report.js";
import { failureOf, type ToolRun } from "../invocation/tool-run.js";
import { gradleCommand, gradleScript } from "./command.js";

/** Runs the wrapper's Gradle, or the installed one if the wrapper's is not available. */
export async function runGradle(run: ToolRun): Promise<BuildReport | Refusal> {
  const wrapper = wrapperOf(run.folder);
  const byWrapper = wrapper?.launcher && (await attempt(run, wrapper.launcher, "the wrapper's"));
  if (byWrapper && !("unavailable" in byWrapper)) return byWrapper;
  const installed = installedGradle(wrapper?.version, run.env);
  const none = "no Gradle is installed. Install one, or set GRADLE_HOME";
  if (!installed) return { failure: `${byWrapper?.unavailable ?? "there is no wrapper"}, and ${none}` };
  const outcome = await attempt(run, installed, "the installed");
  const result = "unavailable" in outcome ? { failure: outcome.unavailable } : outcome;
  if (!byWrapper) return result;
  if ("failure" in result)
    return { failure: `${byWrapper.unavailable}; Gradle ${installed.version} says: ${result.failure}` };
  return { ...result, refusesUsualJdk: false, note: `${result.note}, since ${byWrapper.unavailable}` };
}

async function attempt(
  run: ToolRun,
  launcher: GradleInstallation,
  whose: string,
): Promise<BuildReport | Refusal | { unavailable: string }> {
  const { scratch, jdks, config } = run;
  const { version } = launcher;
  const name = `${whose} Gradle ${version}`.trim();
  const jdk = jdkForGradle(version, jdks);
  const { oldest, newest } = javaRangeOf(version);
  if (!jdk) return { unavailable: `${name} needs a JDK from ${oldest} to ${newest}, which is not installed` };
  const [script, output] = [join(scratch, "model.gradle"), mkdtempSync(join(scratch, "model-"))];
  // Gradle gets a copy in the scratch folder, where reads are not recorded. The script's text counts in `setupOf`.
  writeFileSync(script, readFileSync(gradleScript(run.fetch ? "fetch" : "model")));
  const tasks = run.fetch ? [":javaLspFetch"] : [":javaLspGenerate", ":javaLspModel"];
  // Gradle does not read a task's input if it remembers the file's hash, and the input would then not be recorded.
  const cache = join(run.folder, ".gradle");
  for (const folder of childrenOf(cache)) if (/^\d/.test(basename(folder))) remove(join(folder, "fileHashes"));
  const command = gradleCommand({
    launcher,
    jdk,
    jdks,
    config,
    env: {
      ...run.env,
      JAVA_LSP_MODEL: output,
      JAVA_LSP_FETCH: run.fetch?.join(" "),
      JAVA_LSP_JDKS: jdks.installed.map(({ major }) => major).join(),
    },
    // The run is too short for the optimising compiler to pay.
    jvmOptions: ["-XX:TieredStopAtLevel=1", "-Duser.language=en", ...(run.jvmOptions ?? [])],
    args: ["--quiet", "--continue", "--project-cache-dir", cache, "--init-script", script, ...tasks],
  });
  const said = (await failureOf(run, command)) ?? "";
  // The root project writes its report last, even after a generator has failed.
  if (existsSync(join(output, "root"))) {
    const projects = childrenOf(output).map((file) => JSON.parse(readFileSync(file, "utf8")) as ReportedProject);
    projects.sort((a, b) => compareText(a.path!, b.path!));
    // These criteria choose the JDK of the build, whichever one starts Gradle.
    const hasCriteria = existsSync(join(run.folder, "gradle", "gradle-daemon-jvm.properties"));
    const refusesUsualJdk = !hasCriteria && jdk.major !== buildJdk(jdks).major;
    return { projects, jdk, launcher, refusesUsualJdk, note: `${name} on Java ${jdk.major}` };
  }
  if (!/org\.gradle\.wrapper\.|gradle-wrapper\.jar/.test(said)) return { failure: summaryOf(said) };
  return {
    unavailable: `${name} cannot be had (${/(?:Exception|Error): (.*)/.exec(said)?.[1] ?? "it did not start"})`,
  };
}

export function summaryOf(output: string): string {
  const section = (title: string): string => new RegExp(`^\\* ${title}:\\s([^]*?)^\\* `, "m").exec(output)?.[1] ?? "";
  const summary =
    `${section("Where")} ${section("What went wrong")}`.trim() || output.replace(/^Picked up .*/gm, "").trim();
  return summary.replace(/\s+/g, " ") || "Gradle failed without a message";
}
