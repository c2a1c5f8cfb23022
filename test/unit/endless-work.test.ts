import { expect, test } from "vitest";
import { Warnings } from "../../src/base/warnings.js";
import { mismatchesWithin } from "../../src/cli/script/expectation.js";
import { wildcards } from "../../src/run/context/run.js";
import { warnOfShortWait } from "../../src/tools/runs/kit.js";
import { seeded } from "../support/random.js";

test("a script's $matches is given up when the time is over", () => {
  const expected = { $matches: "^(a+)+$" };
  expect(mismatchesWithin(20, expected, `${"a".repeat(80)}b`)).toBe(undefined);
  expect(mismatchesWithin(600_000, expected, "aaa")).toEqual([]);
  expect(mismatchesWithin(600_000, expected, "b")).toHaveLength(1);
});

test("a test's name with many stars matches as with .*, and needs no backtracking", () => {
  const { pick, below } = seeded(1);
  const word = (letters) => Array.from({ length: below(8) }, () => pick([...letters])).join("");
  const fits = (pattern, name) => new RegExp(`^${pattern}$`, "u").test(name);
  for (let round = 0; round < 2000; round++) {
    const [pattern, name] = [word("ab**"), word("ab")];
    expect(fits(wildcards(pattern), name), `${pattern} ${name}`).toBe(fits(pattern.replaceAll("*", ".*"), name));
  }
  expect(fits(wildcards(`${"*a".repeat(40)}*b`), "a".repeat(200))).toBe(false);
});

test.each([
  [undefined, []],
  [252, []],
  [3600, [expect.stringMatching(/^waitSeconds was cut to 252, .* 280 s \(JAVA_LSP_MCP_CALL_SECONDS\)/)]],
])("waitSeconds=%s says whether it was cut", (waitSeconds, messages) => {
  const settings = { JAVA_LSP_MCP_WAIT_SECONDS: 50, JAVA_LSP_MCP_CALL_SECONDS: 280 };
  const call = { warnings: new Warnings() };
  warnOfShortWait({ config: { settings }, call }, { waitSeconds });
  expect([...call.warnings].map(({ message }) => message)).toEqual(messages);
});
