// The checkouts of a corpus folder, with what its optional corpus.json says of each.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { git, scratch } from "../../test/support/files.js";

/**
 * corpus.json is `{ "defaults": settings, "repositories": { name: settings } }`, and every setting is optional:
 *
 * - `tool`: "maven" or "gradle". By default Maven, if there is a pom.xml.
 * - `jdk`, `path`, `env`: JAVA_HOME, folders to put first on the PATH, and other variables, for both sides.
 * - `goals`, `args`: what the build runs in place of `test-compile` or `testClasses`, and further arguments.
 * - `editsFrom`: the folders that edits are drawn from.
 * - `incremental`: trusts Gradle's incremental compiler, where a full build for each edit takes too long.
 * - `released`: the commit is a published release, so Maven 3.9 may download the modules that an edit cannot reach.
 * - `edits`: how many edits that break a test the benchmark of test selection makes (default 40, or 0 for none).
 * - `note`: for the reader, such as what was patched.
 */
export function checkouts(folder, names) {
  const file = join(folder, "corpus.json");
  const { defaults = {}, repositories = {} } = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  const all = readdirSync(folder).filter((name) => existsSync(join(folder, name, ".git")));
  const unknown = names.filter((name) => !all.includes(name));
  if (unknown.length > 0) throw new Error(`${folder} has no checkout named ${unknown.join(", ")}`);
  return (names.length > 0 ? names : all.sort()).map((name) =>
    checkout(name, join(folder, name), { ...defaults, ...repositories[name] }),
  );
}

function checkout(name, root, settings) {
  const { jdk = process.env.JAVA_HOME, path = [], args = [], editsFrom = [""], incremental, released } = settings;
  const tool = settings.tool ?? (existsSync(join(root, "pom.xml")) ? "maven" : "gradle");
  const goals = settings.goals ?? [tool === "maven" ? "test-compile" : "testClasses"];
  const env = {
    ...process.env,
    ...settings.env,
    ...(jdk && { JAVA_HOME: jdk }),
    PATH: [...path, ...(jdk ? [join(jdk, "bin")] : []), process.env.PATH].join(delimiter),
  };
  const commit = git(root, "rev-parse", "HEAD").trim();
  const version = git(root, "describe", "--tags", "--always").trim();
  return {
    name,
    root,
    commit,
    version,
    tool,
    goals,
    args,
    editsFrom,
    edits: settings.edits ?? 40,
    incremental,
    released,
    settings,
    env,
    jdk: jdkVersion(env),
  };
}

function jdkVersion(env) {
  const [, version] = /javac (?:1\.)?(\d+)/.exec(execFileSync("sh", ["-c", "javac -version 2>&1"], { env }));
  return Number(version);
}

/** The committed files in a new folder, free of build output. */
export function freshCopy({ name, root, commit }) {
  const copy = join(scratch("copy"), name);
  git(root, "clone", "-q", "--shared", "--no-checkout", ".", copy);
  git(copy, "checkout", "-q", "--detach", commit);
  return copy;
}
