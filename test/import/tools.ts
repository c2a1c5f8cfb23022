import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { installedJdks, javaOf } from "../../dist/base/jdks.js";
import { installedGradle } from "../../dist/build/invocation/gradle-launchers.js";
import { places } from "../support/daemon.js";
import { mavenCommand } from "../support/maven.js";

const run = promisify(execFile);

export { maven } from "../support/maven.js";
export const gradle = installedGradle(undefined);
export const jdks = installedJdks();

export function jdk(major) {
  return jdks.find((each) => each.major === major)?.home;
}

/** Whether to skip for want of a tool, which it then says. */
export function lacks(what, found) {
  if (!found) process.stderr.write(`SKIPPED: tests that need ${what}, which is not installed. .ci/run installs it.\n`);
  return !found;
}

const builder = jdks.find(({ major }) => major >= 17).home;
const env = {
  ...process.env,
  JAVA_HOME: builder,
  JAVA_TOOL_OPTIONS: `${process.env.JAVA_TOOL_OPTIONS ?? ""} -XX:TieredStopAtLevel=1`,
};

export function mvn(root, ...args) {
  return run(...mavenCommand(["-B", "-q", ...args], { cwd: root, env }));
}

export function runGradle(root, ...args) {
  return run(javaOf(builder), ["-cp", gradle.jar, gradle.mainClass, "--no-daemon", "-q", ...args], { cwd: root, env });
}

export function jdkTool(name, cwd, ...args) {
  return run(join(builder, "bin", name), args, { cwd });
}

/** Every error as `path: message` without javac's location, after the warnings that head the answer. */
export async function errorsOf(daemon) {
  const { items, warnings = [] } = await daemon.json("java_diagnostics", { limit: 1000 });
  return [...warnings, ...items.map(({ path, message }) => `${path}: ${message.replace(/; location.*/, "")}`)];
}

/** javac's message for a name that it cannot resolve, such as "class Gone". */
export function unknown(symbol) {
  return `cannot find symbol; symbol: ${symbol}`;
}

export async function expectClean(daemon) {
  expect(await errorsOf(daemon)).toEqual([]);
}

/** `File.java:line` of each use. */
export async function usesOf(daemon, symbol) {
  return places(await daemon.json("java_references", { symbol })).map((place) => place.replace(/.*\//, ""));
}

export async function modulesOf(daemon) {
  await daemon.json("java_diagnostics");
  return Object.fromEntries((await daemon.json("java_status")).modules.map((module) => [module.name, module]));
}
