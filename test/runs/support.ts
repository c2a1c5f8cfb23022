import { readdirSync } from "node:fs";
import { join } from "node:path";
import { elementsAt, xmlRoot } from "../../dist/base/xml.js";
import { read } from "../support/files.js";

/** Files by class name, such as "core/test/a.BTest", each given by what follows its package line. */
export function sources(classes) {
  const entries = Object.entries(classes).map(([key, code]) => {
    const [name, set, ...module] = key.split("/").reverse();
    const path = [...module, "src", set, "java", `${name.replaceAll(".", "/")}.java`].join("/");
    return [path, code && `package ${name.replace(/\.[^.]*$/, "")};\n${code}\n`];
  });
  return Object.fromEntries(entries);
}

export const jupiter = "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;\n";

const line = (className, name, outcome) => `${className.replace(/\$.*/, "")}#${/^\w*/.exec(name)[0]} ${outcome}`;

/** `a.BTest#sums passed` for each test of a run that was asked for with `each`. */
export function outcomesOf({ results }) {
  return results
    .map(({ className, symbol, outcome }) => line(className, symbol.replace(/^[^#]*#?/, ""), outcome))
    .sort();
}

/** The same from the JUnit XML files below a folder. */
export function reportedIn(root) {
  const roots = readdirSync(root, { recursive: true })
    .filter((path) => /TEST-[^/]*\.xml$/.test(path) && !path.includes("junitreports"))
    .map((path) => xmlRoot(read(join(root), path)));
  return roots
    .flatMap((each) => [...elementsAt(each, "testcase"), ...elementsAt(each, "testsuite", "testcase")])
    .map((test) => {
      const has = (name) => elementsAt(test, name).length > 0;
      const outcome = has("failure") || has("error") ? "failed" : has("skipped") ? "skipped" : "passed";
      return line(test.attributes.classname, test.attributes.name, outcome);
    })
    .sort();
}
