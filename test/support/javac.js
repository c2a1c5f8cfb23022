import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { slashed } from "../../dist/base/folders.js";
import { chooseJdks } from "../../dist/base/jdks.js";
import { javaFiles, scratch } from "./files.js";

/** The JDK that the daemon picks too. */
export const jdk = chooseJdks({ JDTLS_JAVA_HOME: process.env.JDTLS_JAVA_HOME }).server;

export function jdkTool(name) {
  return join(jdk.home, "bin", name);
}

/** Compiles every source under the root, and returns the `path:line` of each error. */
export function javacErrors(root, extraArgs = []) {
  const output = scratch("classes");
  const list = join(output, "sources.txt");
  writeFileSync(
    list,
    javaFiles(root)
      .map((path) => JSON.stringify(path))
      .join("\n"),
  );
  const options = ["-J-XX:TieredStopAtLevel=1", "-nowarn", "-proc:none", "-Xmaxerrs", "10000", "-encoding", "UTF-8"];
  const { status, stderr } = spawnSync(jdkTool("javac"), [...options, "-d", output, ...extraArgs, `@${list}`], {
    cwd: root,
    encoding: "utf8",
  });
  const errors = [...stderr.matchAll(/^(.+\.java):(\d+): error:/gm)].map(
    ([, path, line]) => `${slashed(path)}:${line}`,
  );
  if (status !== 0 && errors.length === 0) throw new Error(`javac failed: ${stderr}`);
  return [...new Set(errors)];
}

/** For the `path:line:column` of each declaration's name: its kind, and the places of its uses and implementations. */
export function javacBindings(root) {
  const args = ["-XX:TieredStopAtLevel=1", join(import.meta.dirname, "JavacUses.java"), root, "-cp"];
  const jars = existsSync(join(root, "lib"))
    ? readdirSync(join(root, "lib")).map((name) => join(root, "lib", name))
    : [];
  const { stdout, stderr, status } = spawnSync(jdkTool("java"), [...args, jars.join(delimiter) || "none"], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(stderr);
  const declarations = new Map();
  for (const [kind, declaration, place] of stdout
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split("\t"))) {
    if (place === undefined) declarations.set(declaration, { kind, uses: new Set(), implementations: new Set() });
    else declarations.get(declaration)[`${kind}s`].add(place);
  }
  return declarations;
}

/** The uses of each method. */
export function javacUses(root, declarations = javacBindings(root)) {
  return new Map(
    [...declarations].filter(([, { kind }]) => kind === "method").map(([place, { uses }]) => [place, uses]),
  );
}
