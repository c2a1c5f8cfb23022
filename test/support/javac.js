import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { chooseJdks } from "../../dist/jdtls/jdks.js";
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
  const errors = [...stderr.matchAll(/^(.+\.java):(\d+): error:/gm)].map(([, path, line]) => `${path}:${line}`);
  if (status !== 0 && errors.length === 0) throw new Error(`javac failed: ${stderr}`);
  return [...new Set(errors)];
}

/** For the `path:line:column` of each method's name, the same for each of its uses, as javac binds them. */
export function javacUses(root) {
  const args = ["-XX:TieredStopAtLevel=1", join(import.meta.dirname, "JavacUses.java"), root];
  const { stdout, stderr, status } = spawnSync(jdkTool("java"), args, { encoding: "utf8", maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(stderr);
  const uses = new Map();
  for (const [kind, method, use] of stdout
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split("\t"))) {
    if (kind === "method") uses.set(method, new Set());
    else uses.get(method).add(use);
  }
  return uses;
}
