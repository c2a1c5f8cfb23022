import { uniqueBy } from "./collections.js";
import type { Jdk, Jdks } from "./jdks.js";

/** 8 for "1.8". */
export function levelOf(version: string): number {
  return parseInt(version.replace(/^1\./, ""), 10);
}

/** The compiler knows no level below 8. */
export function versionName(level: number): string {
  return level <= 8 ? "1.8" : String(level);
}

export function runtimeName({ major }: Jdk): string {
  return `JavaSE-${versionName(major)}`;
}

/** The JDK that the user's shell gives a build, unless JAVA_EXECUTABLE names another. */
export function buildJdk({ project, usual, server }: Jdks): Jdk {
  return project ?? usual ?? server;
}

/**
 * One JDK of each version, the default first. If JAVA_EXECUTABLE is set, other JDKs are used only for higher levels.
 */
export function runtimesOf({ project, server, installed }: Jdks): Jdk[] {
  const usable = installed.filter(({ major }) => major >= (project?.major ?? 8));
  return uniqueBy([project ?? server, ...usable], ({ major }) => major);
}

/** The oldest JDK that supports the language level, else the newest JDK. */
export function jdkForLevel(level: number, jdks: Jdks): Jdk {
  const sorted = runtimesOf(jdks).sort((a, b) => a.major - b.major);
  return sorted.find(({ major }) => major >= level) ?? sorted.at(-1)!;
}
