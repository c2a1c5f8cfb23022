import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, relative } from "node:path";
import type { Config } from "../../base/config.js";
import { textIn } from "../../base/files.js";
import { compiled, type Program } from "../../base/java-programs.js";
import { javaOf, type Jdk, type Jdks } from "../../base/jdks.js";
import { isWindows } from "../../base/processes.js";
import { escapeXml } from "../../base/xml.js";
import { requestLine } from "../../jdtls/facts.js";
import { overlay } from "../../jdtls/initialize.js";
import type { MavenInstallation } from "../invocation/maven-launchers.js";
import { plainWords, quotedWords, type ToolCommand } from "../invocation/tool-command.js";

export interface MavenStart {
  launcher: MavenInstallation;
  jdk: Jdk;
  jdks: Jdks;
  config: Config;
  /** The folder that may hold .mvn. */
  top: string;
  env: NodeJS.ProcessEnv;
  poms: string[];
  /** A folder of this run's own. */
  folder: string;
  /** For our extension. With `model` or `plan` it describes the projects in place of building them. */
  request: object;
  /** These go before the user's options, so the user's win. */
  jvmOptions: string[];
  args: string[];
}

/**
 * The command that Maven's own script would run, in batch mode and with the user's settings. It adds our extension
 * (src/jvm/maven), which reads the file "request" in `folder`, and appends lines of JSON to "events" there.
 */
export async function mavenCommand(start: MavenStart): Promise<ToolCommand> {
  const { launcher, jdk, jdks, config, top, poms, folder, request, env, jvmOptions, args } = start;
  const extension = `-Dmaven.ext.class.path=${await compiled(extensionProgram(launcher, jdks.server), config.folders.cache)}`;
  writeFileSync(join(folder, "request"), requestLine(request));
  const { properties, classPath, mainClass } = launcher.start;
  // Maven 3's shell script only splits at white space. Quotes count in Maven 4's, and on Windows.
  const wordsOf = isWindows || parseInt(launcher.version, 10) >= 4 ? quotedWords : plainWords;
  const jvmConfig = textIn(top, ".mvn/jvm.config").replace(/^\uFEFF|(?<=^|\s)#.*/g, "");
  return {
    program: javaOf(jdk.home),
    args: [
      `-Duser.home=${homedir()}`,
      ...jvmOptions,
      extension,
      `-Djavalspmcp.folder=${folder}`,
      ...wordsOf(jvmConfig).map((word) =>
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
      // As an argument it wins over the user's options, but would become a system property of any tests.
      ...("model" in request ? [extension] : []),
      "--quiet",
      "--file",
      reactorPom(folder, poms),
      ...args,
    ],
    env: { ...env, JAVA_HOME: jdk.home, MAVEN_PROJECTBASEDIR: top },
  };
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

/**
 * The pom to give Maven: the only one, or else one that is written into `folder` and has them all as its modules. Without
 * any, Maven's own settings say where jars come from.
 */
function reactorPom(folder: string, poms: string[]): string {
  if (poms.length === 1) return poms[0]!;
  const modules = poms.map((pom) => `<module>${escapeXml(relative(folder, pom))}</module>`);
  const coordinates = "<groupId>java-lsp-mcp</groupId><artifactId>reactor</artifactId><version>1</version>";
  const body = `${coordinates}<packaging>pom</packaging><modules>${modules.join("")}</modules>`;
  writeFileSync(join(folder, "pom.xml"), `<project><modelVersion>4.0.0</modelVersion>${body}</project>`);
  return join(folder, "pom.xml");
}
