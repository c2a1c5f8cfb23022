// The projects and their commits. A commit counts if it changes at most 200 lines of main code that are no comments.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../test/support/files.js";
import { checkouts } from "../verdicts/checkouts.js";

const mostLines = 200;

/** `module` has the code, and `env` is for both sides. PIT needs Java 11, so all run on the default JDK. */
const projects = {
  jsemver: { isJupiter: true },
  // Its Mockito is older than Java's modules.
  semver4j: { env: { JDK_JAVA_OPTIONS: "--add-opens=java.base/java.lang=ALL-UNNAMED" } },
  "java-diff-utils": { isJupiter: true, module: "java-diff-utils" },
};

export function projectsIn(corpus, names) {
  const unknown = names.filter((name) => !Object.hasOwn(projects, name));
  if (unknown.length > 0) throw new Error(`The projects are ${Object.keys(projects).join(", ")}.`);
  return checkouts(corpus, names.length > 0 ? names : Object.keys(projects)).map((checkout) => {
    const { env, ...rest } = projects[checkout.name];
    const JAVA_HOME = JSON.parse(readFileSync(join(corpus, "corpus.json"), "utf8")).defaults?.jdk;
    const PATH = JAVA_HOME ? `${join(JAVA_HOME, "bin")}:${checkout.env.PATH}` : checkout.env.PATH;
    return { ...checkout, ...rest, env: { ...checkout.env, JAVA_HOME, PATH, ...env } };
  });
}

/** Sets a copy to a commit. The JDK no longer compiles for Java 6, which some old commits ask for. */
export function checkOut(root, commit) {
  git(root, "checkout", "-qf", "--detach", commit);
  git(root, "clean", "-qfdx");
  const pom = readFileSync(join(root, "pom.xml"), "utf8");
  const newer = pom.replace(/<(source|target|testSource|testTarget)>1\.[56]</g, "<$1>1.7<");
  if (newer !== pom) writeFileSync(join(root, "pom.xml"), newer);
}

/** By path, the new and changed lines that are not blank, comments or imports. */
function changedLines({ root, module }, commit) {
  const folder = `${module ? `${module}/` : ""}src/main/java`;
  const diff = git(root, "diff", "-w", "-U0", "--no-renames", `${commit}^`, commit, "--", folder);
  const lines = {};
  let path, line;
  for (const text of diff.split("\n")) {
    if (text.startsWith("+++ ")) path = text.slice("+++ b/".length);
    else if (text.startsWith("@@")) line = Number(/\+(\d+)/.exec(text)[1]);
    else if (text.startsWith("+")) {
      if (!/^\+\s*($|\/?\*|\/\/|import |package )/.test(text)) (lines[path] ??= []).push(line);
      line++;
    }
  }
  return lines;
}

/** The latest first. */
export function* changesOf(project) {
  const commits = git(project.root, "log", "--no-merges", "--format=%h", "--abbrev=7", "--", "*src/main/java/*.java");
  for (const commit of commits.trim().split("\n").slice(0, -1)) {
    const lines = changedLines(project, commit);
    const size = Object.values(lines).flat().length;
    if (size > 0 && size <= mostLines) yield { commit, lines, size };
  }
}
