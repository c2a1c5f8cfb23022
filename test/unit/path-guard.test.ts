import fc from "fast-check";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { guardPath } from "../../src/files/path-guard.js";
import { project } from "../support/files.js";
import { lacksJunctions } from "../support/platform.js";

test.skipIf(lacksJunctions())("no spelling of a path gets out of the root", () => {
  const base = project({ "root/src/A.java": "", "root-twin/Secret.java": "", "outside/Secret.java": "" });
  const root = join(base, "root");
  symlinkSync(join(base, "outside"), join(root, "out"), "junction");
  symlinkSync(join(root, "src"), join(root, "in"), "junction");
  symlinkSync(join(base, "missing"), join(root, "dangling"), "junction");
  const names = [
    "..",
    ".",
    "",
    "src",
    "in",
    "out",
    "dangling",
    "root",
    "root-twin",
    "outside",
    "A.java",
    "Secret.java",
    "%2e%2e",
    "%2F",
    "\0",
    "é",
  ];
  const spelling = fc.tuple(
    fc.constantFrom("", "/", `${root}/`, `file://${root}/`, `FILE:${root}/`, "file://host/", "jar:file:/"),
    fc.array(fc.constantFrom(...names), { maxLength: 6 }),
    fc.constantFrom("/", "\\"),
  );
  let admitted = 0;
  const check = ([start, parts, separator]) => {
    let path;
    try {
      path = guardPath(root, start + parts.join(separator));
    } catch (error) {
      return ["path_outside_workspace", "invalid_arguments"].includes(error.type);
    }
    admitted++;
    return !/^(\/|(out|in|dangling)(\/|$))|(^|\/)\.\.(\/|$)/.test(path);
  };
  fc.assert(fc.property(spelling, check), { seed: 1, numRuns: 3000 });
  expect(admitted).toBeGreaterThan(300);
  expect(guardPath(root, "in/../in/A.java")).toBe("src/A.java");
});
