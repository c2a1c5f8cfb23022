import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Config } from "../../base/config.js";
import { makeOnce, textIn } from "../../base/files.js";
import { childrenOf, privateFolder } from "../../base/folders.js";
import type { Jdk } from "../../base/jdks.js";
import { programsOnPath } from "../../base/processes.js";
import { outputOf } from "../../base/run-program.js";
import { pluginJars } from "../../jdtls/install.js";

/** One way to run Maven. Starting its classes, not its script, works the same on every system. */
export interface MavenInstallation {
  whose: string;
  version: string;
  /** All of its jars, which our extension is compiled against. */
  libraries: string[];
  /** What follows the JVM's options. */
  start: { properties: string[]; classPath: string[]; mainClass: string };
}

export const userSettings: string = join(homedir(), ".m2", "settings.xml");

const jarsIn = (folder: string): string[] => childrenOf(folder).filter((path) => path.endsWith(".jar"));

function versionAmong(jars: string[]): string {
  // Debian names its jars "3.x".
  const core = jars.find((jar) => /^maven-core-/.test(basename(jar)));
  return (core && /\d[\w.-]*(?=\.jar$)/.exec(basename(core))?.[0].replace(/\.x$/, "")) ?? "";
}

function installedAt(home: string, whose: string): MavenInstallation | undefined {
  const [boot, lib] = [jarsIn(join(home, "boot")), jarsIn(join(home, "lib"))];
  const version = versionAmong(lib);
  if (boot.length === 0 || !version) return undefined;
  const properties = [
    `-Dmaven.home=${home}`,
    `-Dclassworlds.conf=${join(home, "bin", "m2.conf")}`,
    "-Dmaven.mainClass=org.apache.maven.cling.MavenCling",
  ];
  const start = { properties, classPath: boot, mainClass: "org.codehaus.plexus.classworlds.launcher.Launcher" };
  return { whose, version, libraries: [...boot, ...lib], start };
}

export function installedMaven(env: NodeJS.ProcessEnv = process.env): MavenInstallation | undefined {
  const onPath = programsOnPath("mvn", env).map((program) => dirname(dirname(realpathSync(program))));
  const sdkman = join(homedir(), ".sdkman", "candidates", "maven", "current");
  return [...onPath, env.MAVEN_HOME, env.M2_HOME, sdkman]
    .flatMap((home) => (home ? [home, join(home, "libexec")] : []))
    .flatMap((home) => installedAt(home, "the installed") ?? [])[0];
}

/** The version that the build's wrapper asks for. */
export function wrappedVersion(top: string): string | undefined {
  const properties = textIn(top, ".mvn/wrapper/maven-wrapper.properties");
  return /^\s*distributionUrl.*apache-maven-(\d[\w.-]*?)-bin\./m.exec(properties)?.[1];
}

/** That version, if a wrapper has downloaded it. Older wrappers unpack one folder deeper. */
export function downloadedMaven(version: string, env: NodeJS.ProcessEnv = process.env): MavenInstallation | undefined {
  return childrenOf(join(env.MAVEN_USER_HOME ?? join(homedir(), ".m2"), "wrapper", "dists"))
    .filter((folder) => basename(folder).replace(/-bin$/, "") === `apache-maven-${version}`)
    .flatMap(childrenOf)
    .flatMap((folder) => [folder, join(folder, `apache-maven-${version}`)])
    .flatMap((home) => installedAt(home, "the wrapper's") ?? [])[0];
}

const sharedWithJdtls =
  /^(com\.google\.guava|jakarta\.(inject|annotation)|org\.apache\.commons\.(cli|commons-codec)|slf4j\.api)/;

/** The Maven inside jdtls, so that none need be installed. */
export async function bundledMaven(config: Config, jdk: Jdk): Promise<MavenInstallation | undefined> {
  const [runtime] = await pluginJars(config, /^org\.eclipse\.m2e\.maven\.runtime_.*\.jar$/);
  if (!runtime) return undefined;
  const folder = await makeOnce(join(config.folders.cache, "jdtls", `${basename(runtime)}.unpacked`), (draft) =>
    outputOf(join(jdk.home, "bin", "jar"), ["xf", runtime, "jars"], { cwd: privateFolder(draft) }),
  );
  const libraries = [...jarsIn(join(folder, "jars")), ...(await pluginJars(config, sharedWithJdtls))];
  const start = { properties: [], classPath: libraries, mainClass: "org.apache.maven.cli.MavenCli" };
  return { whose: "jdtls's", version: versionAmong(libraries), libraries, start };
}
