import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { childrenOf } from "../../base/folders.js";
import type { Jdk, Jdks } from "../../base/jdks.js";
import { programsOnPath } from "../../base/processes.js";

/** One way to run Gradle. Starting its jar, not its script, works the same on every system. */
export interface GradleInstallation {
  version: string;
  jar: string;
  mainClass: string;
}

export function gradleUserHome(env: NodeJS.ProcessEnv = process.env): string {
  return env.GRADLE_USER_HOME ?? join(homedir(), ".gradle");
}

function installedAt(home: string): GradleInstallation | undefined {
  const jars = [join(home, "lib"), join(home, "libexec", "lib")].flatMap(childrenOf);
  const [jar] = [/^gradle-gradle-cli-main-\d/, /^gradle-launcher-\d/].flatMap((name) =>
    jars.filter((each) => name.test(basename(each))),
  );
  if (!jar) return undefined;
  return { version: /\d.*(?=\.jar$)/.exec(basename(jar))![0], jar, mainClass: "org.gradle.launcher.GradleMain" };
}

/** The version that the build's wrapper asks for, and the wrapper itself if its jar is there. */
export function wrapperOf(folder: string): { version: string; launcher?: GradleInstallation } | undefined {
  const file = join(folder, "gradle", "wrapper", "gradle-wrapper.properties");
  if (!existsSync(file)) return undefined;
  const version =
    /^\s*distributionUrl.*?(\d+\.\d[\w.-]*?)(-bin|-all)?\.zip/m.exec(readFileSync(file, "utf8"))?.[1] ?? "";
  const jar = join(dirname(file), "gradle-wrapper.jar");
  const mainClass = "org.gradle.wrapper.GradleWrapperMain";
  return { version, launcher: existsSync(jar) ? { version, jar, mainClass } : undefined };
}

/** The installed Gradle that is nearest to the wanted version, else the one that the environment names. */
export function installedGradle(
  wanted: string | undefined,
  env: NodeJS.ProcessEnv = process.env,
): GradleInstallation | undefined {
  const homes = [
    ...(env.GRADLE_HOME ? [env.GRADLE_HOME] : []),
    ...programsOnPath("gradle", env).map((program) => dirname(dirname(realpathSync(program)))),
    ...childrenOf(join(homedir(), ".sdkman", "candidates", "gradle")).reverse(),
    ...childrenOf(join(gradleUserHome(env), "wrapper", "dists"))
      .reverse()
      .flatMap(childrenOf)
      .flatMap(childrenOf),
  ];
  const found = homes.flatMap((home) => installedAt(home) ?? []);
  const sameMajor = ({ version }: GradleInstallation): boolean => parseInt(version, 10) === parseInt(wanted ?? "", 10);
  return found.find(({ version }) => version === wanted) ?? found.find(sameMajor) ?? found[0];
}

/** The first Gradle version that runs on each Java, from Java 9 up. */
const firstForJava = "4.3 4.7 5.0 5.4 6.0 6.3 6.7 7.0 7.3 7.5 7.6 8.3 8.5 8.8 8.10 8.14 9.1 9.4".split(" ");

export function javaRangeOf(version: string): { oldest: number; newest: number } {
  const reaches = (other: string): boolean => !version || version.localeCompare(other, "en", { numeric: true }) >= 0;
  return { oldest: reaches("9.0") ? 17 : 8, newest: 8 + firstForJava.filter(reaches).length };
}

/** The JDK that the user's shell would give Gradle, if this version runs on it; else the newest that it does run on. */
export function jdkForGradle(version: string, jdks: Jdks): Jdk | undefined {
  const { oldest, newest } = javaRangeOf(version);
  const preferred = [jdks.project, jdks.usual, ...[...jdks.installed].sort((a, b) => b.major - a.major)];
  return preferred.find((jdk) => jdk && oldest <= jdk.major && jdk.major <= newest);
}
