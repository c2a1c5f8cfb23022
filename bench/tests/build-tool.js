// The project's own Maven or Gradle build, on a copy of its own.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { elementsAt, xmlRoot } from "../../dist/base/xml.js";
import { freshCopy } from "../verdicts/checkouts.js";
import { run } from "../verdicts/command.js";
import { store } from "../verdicts/store.js";

function build({ tool, args, env }, cwd, ...words) {
  return tool === "maven"
    ? run("mvn", ["-B", ...args, ...words], { cwd, env })
    : run("gradle", ["--console=plain", ...args, ...words], { cwd, env });
}

// Without the suffix, several executions of Surefire would write over each other's reports.
const mavenOptions = ["-Dmaven.test.failure.ignore", "-Dsurefire.reportNameSuffix=${mojo.executionId}"];

function reportedTests(root) {
  return readdirSync(root, { recursive: true })
    .filter((path) => /(surefire-reports|test-results\/test)\/TEST-[^/]*\.xml$/.test(path))
    .flatMap((path) => elementsAt(xmlRoot(readFileSync(join(root, path), "utf8")), "testcase"))
    .map((test) => {
      const has = (name) => elementsAt(test, name).length > 0;
      const outcome = has("failure") || has("error") ? "failed" : has("skipped") ? "skipped" : "passed";
      return { className: test.attributes.classname.replace(/\([\w-]+\)$/, ""), name: test.attributes.name, outcome };
    });
}

/** Every test in the build's reports, and the build's time in `ms`. The build runs once for a commit and its settings. */
export async function buildOutcomes(corpus, checkout) {
  const { name, commit, tool, jdk, args, settings } = checkout;
  const cache = store(corpus, "tests", "builds");
  const inputs = JSON.stringify([commit, tool, jdk, args, settings.env, settings.path]);
  const key = `${name}-${createHash("sha1").update(inputs).digest("hex")}`;
  const cached = cache.get(key);
  if (cached) return cached;

  const root = freshCopy(checkout);
  const options = tool === "maven" ? mavenOptions : ["--continue", "--no-daemon"];
  const { code, output, ms } = await build(checkout, root, "test", ...options);
  const tests = reportedTests(root);
  const onlyTestsFailed = tool === "gradle" && tests.some(({ outcome }) => outcome === "failed");
  if (tests.length === 0 || (code !== 0 && !onlyTestsFailed))
    throw new Error(`The build did not run its tests:\n${output.split("\n").slice(-30).join("\n")}`);
  cache.set(key, { tests, ms });
  return { tests, ms };
}

/** A copy in which the build runs one test class at a time. Gradle keeps its daemon until `stop`. */
export function singleClassBuild(checkout) {
  const root = freshCopy(checkout);
  return {
    root,

    /** Runs the class that is declared in the file `path`, in only the module that holds it. */
    test(className, path) {
      const module = path.replace(/\/?src\/.*/, "");
      if (checkout.tool === "gradle") {
        const task = `${module && `:${module.replaceAll("/", ":")}`}:test`;
        return build(checkout, root, "--offline", task, "--tests", className);
      }
      const within = module ? ["-pl", module, "-am", "-Dsurefire.failIfNoSpecifiedTests=false"] : [];
      return build(checkout, root, "-o", "test", `-Dtest=${className}`, ...within);
    },

    stop: () => checkout.tool === "gradle" && build(checkout, root, "--stop"),
  };
}
