import fc from "fast-check";
import { expect, test } from "vitest";
import { flowchart } from "../../src/tools/kit/mermaid.js";
import { parsesAsMermaid } from "../support/mermaid.js";

test("a flowchart parses whatever its names contain", async () => {
  const unit = fc.oneof(
    fc.constantFrom(...'"`[]{}()<>#;|&%\\\n', "-->", "end", "%%{init}%%", "direction TB"),
    fc.string({ unit: "binary", maxLength: 2 }),
  );
  const name = fc.string({ unit, maxLength: 5 });
  const check = async (a, b) => {
    const chart = flowchart("LR", [a], [[a, b]]);
    expect(chart.split("\n")).toHaveLength(3);
    expect(await parsesAsMermaid(chart)).toBe(true);
  };
  await fc.assert(fc.asyncProperty(name, name, check), { seed: 1, numRuns: 200 });
});

test("a huge graph is cut to what Mermaid takes, and says so", async () => {
  const chart = flowchart(
    "LR",
    [],
    Array.from({ length: 1000 }, (_, n) => ["root", `node ${n}`]),
  );
  expect(chart).toContain("600 more left out");
  expect(await parsesAsMermaid(chart)).toBe(true);
});
