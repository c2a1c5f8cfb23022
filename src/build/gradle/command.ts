import { join } from "node:path";
import type { Config } from "../../base/config.js";
import { javaOf, type Jdk, type Jdks } from "../../base/jdks.js";
import { packageFolder } from "../../base/package.js";
import { isWindows } from "../../base/processes.js";
import { overlay } from "../../jdtls/initialize.js";
import type { GradleInstallation } from "../invocation/gradle-launchers.js";
import { plainWords, quotedWords, type ToolCommand } from "../invocation/tool-command.js";

export interface GradleStart {
  launcher: GradleInstallation;
  jdk: Jdk;
  jdks: Jdks;
  config: Config;
  env: NodeJS.ProcessEnv;
  /**
   * Options for the JVM that runs the build. Gradle forks that JVM, so they are passed in JAVA_TOOL_OPTIONS, and every
   * JVM that the build starts gets them too.
   */
  jvmOptions: string[];
  args: string[];
}

/** Our tasks look at the whole build as they run, which these features forbid. Gradle has renamed them over time. */
const featuresOff = ["configuration-cache", "isolated-projects"].flatMap((name) => [name, `unsafe.${name}`]);

/** The command that Gradle's own script would run, with options that leave no process behind. */
export function gradleCommand({ launcher, jdk, jdks, config, env, jvmOptions, args }: GradleStart): ToolCommand {
  const installations = ["auto-download=false", `paths=${jdks.installed.map(({ home }) => home).join(",")}`];
  const quoted = jvmOptions.map((option) => (/[\s']/.test(option) ? `"${option}"` : option));
  const toolOptions = [...quoted, env.JAVA_TOOL_OPTIONS ?? ""].join(" ").trim();
  return {
    program: javaOf(jdk.home),
    args: [
      // By this size Gradle knows that the JVM is only its client, and forks one for the build.
      "-Xmx64m",
      // Gradle's start script splits both variables with xargs, which honours quotes.
      ...quotedWords(`${env.JAVA_OPTS ?? ""} ${env.GRADLE_OPTS ?? ""}`, !isWindows),
      ...jvmOptions.filter((option) => option.startsWith("-D")),
      "-cp",
      launcher.jar,
      launcher.mainClass,
      // Gradle's daemon would stay for hours, and hold more memory than jdtls.
      "--no-daemon",
      "--console=plain",
      "-Dorg.gradle.warning.mode=none",
      ...[...featuresOff, "configureondemand", "parallel"].map((feature) => `-Dorg.gradle.${feature}=false`),
      // Gradle 9 wants these as system properties, and older ones read only project properties.
      ...installations.flatMap((each) => ["-D", "-P"].map((kind) => `${kind}org.gradle.java.installations.${each}`)),
      "-Pkotlin.compiler.execution.strategy=in-process",
      ...gradleArguments(config),
      ...args,
    ],
    env: { ...env, JAVA_HOME: jdk.home, JAVA_TOOL_OPTIONS: toolOptions || undefined },
  };
}

/** The Gradle arguments in the user's JDTLS_SETTINGS, which apply to our runs of Gradle too. */
export function gradleArguments({ settings }: Config): string[] {
  type Given = { java?: { import?: { gradle?: { arguments?: string | string[]; offline?: { enabled?: boolean } } } } };
  const { arguments: given = [], offline } = (overlay({}, settings.JDTLS_SETTINGS) as Given).java?.import?.gradle ?? {};
  return [...(typeof given === "string" ? plainWords(given) : given), ...(offline?.enabled ? ["--offline"] : [])];
}

/** The path of one of our Gradle init scripts. */
export function gradleScript(name: "model" | "fetch" | "plan" | "tests" | "compile"): string {
  return join(packageFolder, "src", "jvm", "gradle", `${name}.gradle`);
}
