// The project's own build, on a copy of its own.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { elementsAt, xmlRoot } from "../../dist/workspace/build/xml.js";
import { freshCopy } from "../verdicts/checkouts.js";
import { run } from "../verdicts/command.js";

export function buildTool(checkout) {
  const { tool, args, env } = checkout;
  const cwd = freshCopy(checkout);
  const build = (...words) =>
    tool === "maven"
      ? run("mvn", ["-B", ...args, ...words], { cwd, env })
      : run("gradle", ["--console=plain", ...args, ...words], { cwd, env });
  return {
    root: cwd,

    /** Every test as its class, name and outcome. */
    async all() {
      await build("test", tool === "maven" ? "-Dmaven.test.failure.ignore" : "--continue");
      return readdirSync(cwd, { recursive: true })
        .filter((path) => /(surefire-reports|test-results\/test)\/TEST-.*\.xml$/.test(path))
        .flatMap((path) => elementsAt(xmlRoot(readFileSync(join(cwd, path), "utf8")), "testcase"))
        .map((test) => {
          const has = (name) => elementsAt(test, name).length > 0;
          const outcome = has("failure") || has("error") ? "failed" : has("skipped") ? "skipped" : "passed";
          return { className: test.attributes.classname, name: test.attributes.name, outcome };
        });
    },

    /** One class, in only the module that holds it. */
    one(name, path) {
      const module = path.replace(/\/?src\/.*/, "");
      if (tool === "gradle")
        return build("--offline", `${module && `:${module.replaceAll("/", ":")}`}:test`, "--tests", name);
      const within = module ? ["-pl", module, "-am", "-Dsurefire.failIfNoSpecifiedTests=false"] : [];
      return build("-o", "test", `-Dtest=${name}`, ...within);
    },

    stop: () => tool === "gradle" && build("--stop"),
  };
}
