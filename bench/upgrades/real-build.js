// What Maven itself says of a commit.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { git } from "../../test/support/files.js";
import { run } from "../verdicts/command.js";

export function checkOut(root, commit) {
  git(root, "checkout", "-q", "-f", "--detach", commit);
  git(root, "clean", "-q", "-f", "-d", "-x");
}

/** `Class#method` of each test that failed, without parameters. */
function failedTests(root) {
  const reports = readdirSync(root, { recursive: true }).filter((path) => /surefire-reports.TEST-.*\.xml$/.test(path));
  const cases = reports.flatMap((path) => [
    ...readFileSync(join(root, path), "utf8").matchAll(/<testcase ([^>]*[^/])>\s*<(?:failure|error)/g),
  ]);
  const valueOf = (attributes, name) => new RegExp(`\\b${name}="([^"([{]*)`).exec(attributes)[1];
  return [...new Set(cases.map(([, each]) => `${valueOf(each, "classname")}#${valueOf(each, "name")}`))].sort();
}

/** Builds a commit from scratch. `blamed` has the `path:line` of each compile error. */
export async function realBuild(root, commit, runsTests) {
  checkOut(root, commit);
  const env = { ...process.env, JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" };
  const { code, output } = await run("mvn", ["-B", runsTests ? "test" : "test-compile"], { cwd: root, env });
  const errors = [...output.matchAll(/^\[ERROR\] (\/\S+\.java):\[(\d+)/gm)];
  return {
    passes: code === 0,
    blamed: [...new Set(errors.map(([, file, line]) => `${relative(root, file)}:${line}`))],
    failed: failedTests(root),
    said: /^\[ERROR\] .{0,300}/m.exec(output)?.[0],
  };
}
