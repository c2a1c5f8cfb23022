// The updates to try. The breaking ones come from BUMP (https://github.com/chains-project/bump, by Frank Reyes, Yogya
// Gamage, Gabriel Skoglund, Benoit Baudry and Martin Monperrus). The harmless ones are updates that the same projects
// merged, and count only if the real build passes with them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../test/support/files.js";

/** The tests of these projects need no network, no service and no browser. The others are only compiled. */
export const tested = ["sign-maven-plugin", "wsdoc", "plexus-archiver"];

/** A project may have a dozen updates of one library, which would all show the same. */
const mostPerLibrary = 3;

function hasCommit(root, commit) {
  try {
    return git(root, "cat-file", "-t", commit).trim() === "commit";
  } catch {
    return false;
  }
}

/** BUMP's updates that break the compile, or the tests of a project in `tested`. */
export function breakingUpdates(bump, checkouts) {
  const [folder, projects, taken] = [join(bump, "data/benchmark"), readdirSync(checkouts), new Map()];
  return readdirSync(folder)
    .sort()
    .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")))
    .filter(({ project }) => projects.includes(project))
    .filter(
      ({ project, failureCategory: kind }) =>
        kind === "COMPILATION_FAILURE" || (kind === "TEST_FAILURE" && tested.includes(project)),
    )
    .filter(({ project, breakingCommit }) => hasCommit(join(checkouts, project), breakingCommit))
    .map(({ project, breakingCommit: commit, failureCategory, updatedDependency: updated }) => ({
      project,
      commit,
      isBreaking: true,
      runsTests: failureCategory === "TEST_FAILURE",
      library: `${updated.dependencyGroupID}:${updated.dependencyArtifactID}`,
      to: updated.newVersion,
    }))
    .filter(({ project, library }) => {
      const key = `${project} ${library}`;
      return taken.set(key, (taken.get(key) ?? 0) + 1).get(key) <= mostPerLibrary;
    });
}

/** The last commits before `commit` that raise one library in one line of a pom, each of another library. */
export function mergedUpdates(checkouts, { project, commit }, most) {
  const root = join(checkouts, project);
  const found = new Map();
  for (const line of git(root, "log", "--no-merges", "-n", "150", "--format=%H %s", `${commit}^`).split("\n")) {
    const [, id, artifact, to] = /^(\w+) .*\b(?:bump|update) (?:\S+:)?(\S+) from \S+ to (\S+)/i.exec(line) ?? [];
    if (!id || found.has(artifact) || found.size === most) continue;
    const [, pom] = /^1\t1\t(\S*pom\.xml)\n$/.exec(git(root, "show", "--numstat", "--format=", id)) ?? [];
    const text = pom ? git(root, "show", `${id}:${pom}`).replace(/<build>[^]*?<\/build>|\s/g, "") : "";
    const [, group] = new RegExp(`<dependency><groupId>([\\w.-]+)</groupId><artifactId>${artifact}<`).exec(text) ?? [];
    const library = `${group}:${artifact}`;
    if (group) found.set(artifact, { project, commit: id, runsTests: tested.includes(project), library, to });
  }
  return [...found.values()];
}
