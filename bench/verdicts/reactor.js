// Which Maven modules an edit can reach. It errs towards too many.
import { parseXml } from "@rgrove/parse-xml";
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { git, read } from "../../test/support/files.js";
import { isTest } from "./edits.js";

const child = (element, name) => element?.children.find((each) => each.name === name);
const textOf = (element, name) => child(element, name)?.text.trim();

/** Every element that names an artifact: dependencies, plugins, processor paths and the like. */
function mentions(element) {
  if (!element.children || ["dependencyManagement", "parent", "exclusions"].includes(element.name)) return [];
  const artifact = textOf(element, "artifactId");
  const tests = textOf(element, "type") === "test-jar" || /test/.test(textOf(element, "classifier") ?? "");
  return [...(artifact ? [{ artifact, tests }] : []), ...element.children.flatMap(mentions)];
}

/** The modules that a finished build has left output in. */
export function builtModules(root) {
  const poms = git(root, "ls-files", "-z", "pom.xml", "*/pom.xml")
    .split("\0")
    .filter((path) => path && !/(^|\/)src\//.test(path))
    .map((path) => ({ folder: posix.dirname(path), project: parseXml(read(root, path)).root }));
  const lineage = (project) => {
    const name = textOf(child(project, "parent"), "artifactId");
    const parent = poms.find((pom) => pom.project !== project && textOf(pom.project, "artifactId") === name);
    return [project, ...(parent ? lineage(parent.project) : [])];
  };
  return poms
    .filter(({ folder }) => existsSync(join(root, folder, "target")))
    .map(({ folder, project }) => ({
      folder,
      artifact: textOf(project, "artifactId"),
      uses: lineage(project).flatMap((each) => each.children.flatMap(mentions)),
    }));
}

/** The module of `path` first, then those that depend on it. Empty if no built module holds it. */
export function reachedModules(modules, path) {
  const owner = modules.find(({ folder }) => path.startsWith(posix.join(folder, "src/")));
  const reached = new Set(owner ? [owner] : []);
  for (const used of reached) {
    const testsOnly = used === owner && isTest(path);
    for (const user of modules) {
      if (user.uses.some(({ artifact, tests }) => artifact === used.artifact && (tests || !testsOnly)))
        reached.add(user);
    }
  }
  return [...reached].map(({ folder }) => folder);
}
