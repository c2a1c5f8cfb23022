import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import type { Config } from "../../base/config.js";
import { compiled, type Program } from "../../base/java-programs.js";
import { javaOf, type Jdk } from "../../base/jdks.js";
import { isWindows } from "../../base/processes.js";
import { escapeXml } from "../../base/xml.js";
import { overlay } from "../../jdtls/initialize.js";
import type { MavenInstallation } from "../invocation/maven-launchers.js";
import { plainWords, quotedWords, type ToolCommand } from "../invocation/tool-command.js";

export interface MavenStart {
  launcher: MavenInstallation;
  jdk: Jdk;
  config: Config;
  /** The folder that may hold .mvn. */
  top: string;
  env: NodeJS.ProcessEnv;
  /** These go before the user's options, so the user's win. */
  jvmOptions: string[];
  args: string[];
}

/** The command that Maven's own script would run, in batch mode and with the user's settings. */
export function mavenCommand({ launcher, jdk, config, top, env, jvmOptions, args }: MavenStart): ToolCommand {
  const { properties, classPath, mainClass } = launcher.start;
  // Maven 3's shell script only splits at white space. Quotes count in Maven 4's, and on Windows.
  const wordsOf = isWindows || parseInt(launcher.version, 10) >= 4 ? quotedWords : plainWords;
  return {
    program: javaOf(jdk.home),
    args: [
      `-Duser.home=${homedir()}`,
      ...jvmOptions,
      ...wordsOf(jvmConfigOf(top)).map((word) =>
        word.replace(/\$\{MAVEN_PROJECTBASEDIR\}|\$MAVEN_PROJECTBASEDIR/g, () => top),
      ),
      ...wordsOf(env.MAVEN_OPTS),
      ...properties,
      `-Dmaven.multiModuleProjectDirectory=${top}`,
      "-cp",
      classPath.join(delimiter),
      mainClass,
      "--batch-mode",
      ...wordsOf(env.MAVEN_ARGS),
      ...mavenArguments(config),
      ...args,
    ],
    env: { ...env, JAVA_HOME: jdk.home, MAVEN_PROJECTBASEDIR: top },
  };
}

function jvmConfigOf(top: string): string {
  const file = join(top, ".mvn", "jvm.config");
  return existsSync(file) ? readFileSync(file, "utf8").replace(/^\uFEFF|(?<=^|\s)#.*/g, "") : "";
}

/** The Maven arguments for the user's JDTLS_SETTINGS, which apply to our runs of Maven too. */
export function mavenArguments({ settings }: Config): string[] {
  type Files = { userSettings?: string; globalSettings?: string };
  type Given = {
    java?: { configuration?: { maven?: Files }; import?: { maven?: { offline?: { enabled?: boolean } } } };
  };
  const { java } = overlay({}, settings.JDTLS_SETTINGS) as Given;
  const { userSettings, globalSettings } = java?.configuration?.maven ?? {};
  return [
    ...(userSettings ? ["-s", userSettings] : []),
    ...(globalSettings ? ["-gs", globalSettings] : []),
    ...(java?.import?.maven?.offline?.enabled ? ["-o"] : []),
  ];
}

export function extensionProgram({ libraries }: MavenInstallation, jdk: Jdk): Program {
  // Maven's own class scanner reads no newer class files.
  return { name: "maven", jdk, options: ["--release", "8", "-cp", libraries.join(delimiter)] };
}

/** The folder of our Maven extension, compiled by `jdk` against this Maven. It goes into `-Dmaven.ext.class.path`. */
export function mavenExtension(launcher: MavenInstallation, jdk: Jdk, config: Config): Promise<string> {
  return compiled(extensionProgram(launcher, jdk), config.folders.cache);
}

/** The pom to give Maven: the only one, or else one that is written into `scratch` and has them all as its modules. */
export function reactorPom(scratch: string, poms: string[]): string {
  if (poms.length === 1) return poms[0]!;
  const file = join(scratch, "pom.xml");
  const modules = poms.map((pom) => `<module>${escapeXml(relative(dirname(file), pom))}</module>`);
  const coordinates = "<groupId>java-lsp-mcp</groupId><artifactId>reactor</artifactId><version>1</version>";
  const body = `${coordinates}<packaging>pom</packaging><modules>${modules.join("")}</modules>`;
  writeFileSync(file, `<project><modelVersion>4.0.0</modelVersion>${body}</project>`);
  return file;
}
