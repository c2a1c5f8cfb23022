/** Finds the Java project that an agent works in. It runs after each of the agent's tools, so it reads very little. */
import { existsSync, readdirSync, realpathSync, type Dirent } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

const buildFiles = [
  "pom.xml",
  "build.gradle",
  "build.gradle.kts",
  "settings.gradle",
  "settings.gradle.kts",
  ".classpath",
];
/** How many folders below `src` are searched for a Java file. */
const mostFolders = 200;

const holds = (folder: string, name: string): boolean => existsSync(join(folder, name));
const hasBuild = (folder: string): boolean => buildFiles.some((name) => holds(folder, name));

/**
 * The folder in which the client began, if the agent is still inside it and in the same git worktree, so that hooks and
 * tools share one daemon. Otherwise the outermost Java project around the agent's folder.
 */
export function projectRoot(cwd: string, begunIn: string | undefined): string | undefined {
  const around = [realpathSync.native(cwd)];
  for (let folder = around[0]!; !holds(folder, ".git") && folder !== dirname(folder);)
    around.push((folder = dirname(folder)));
  const isInGit = holds(around.at(-1)!, ".git");
  const folders = around.filter((folder) => folder !== homedir() && folder !== dirname(folder)).reverse();
  const own = folders.find((folder) => begunIn && existsSync(begunIn) && folder === realpathSync.native(begunIn));
  if (own && isJavaProject(own)) return own;
  // Outside git, nothing says where a project without a build file ends.
  return folders.find((folder) => (isInGit || folder === around[0] ? isJavaProject(folder) : hasBuild(folder)));
}

/** A build, a repository with a build in one of its folders, or Java files at the top or below `src`. */
function isJavaProject(folder: string): boolean {
  if (hasBuild(folder)) return true;
  const entries = entriesOf(folder);
  // The Gradle build in the `android` folder of a React Native or Flutter app does not make that a Java project.
  const isModule = (entry: Dirent): boolean =>
    entry.isDirectory() &&
    entry.name !== "android" &&
    !holds(join(folder, entry.name), ".git") &&
    hasBuild(join(folder, entry.name));
  if (entries.some(isJavaFile) || (holds(folder, ".git") && entries.some(isModule))) return true;
  const pending = [join(folder, "src")];
  for (let seen = 0, next; seen < mostFolders && (next = pending.pop()); seen++) {
    const inside = entriesOf(next);
    if (inside.some(isJavaFile)) return true;
    for (const entry of inside) if (entry.isDirectory()) pending.push(join(next, entry.name));
  }
  return false;
}

function isJavaFile({ name }: Dirent): boolean {
  return name.endsWith(".java");
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
