// Text answers that lead with what matters, while their data stays whole.
import { afterAll, beforeAll, expect, test } from "vitest";
import { startDaemon } from "../support/daemon.js";
import { commitAll, edit, project } from "../support/files.js";

const root = commitAll(
  project({
    "src/a/Till.java": `/*
 * Copyright, and a long licence.
 */
package a;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Adds up prices. It has more to say.
 */
public class Till {
  private final List<Integer> prices = new ArrayList<>();

  // One line stays.
  List<Integer> getPrices() { return prices; }

  // Three lines
  // are
  // folded.
  public int total() { return round(getPrices().size()) + tax(); }
  int tax() { return round(1) + log(); }
  int round(int n) { return Math.abs(n) + rate(); }
  int rate() { return 2; }
  int log() { return 3; }
  private void dead() {}
  public String toString() { return ""; }
  static int twice(int n) { return n * 2 + 1; }
}
`,
    "src/a/Picks.java": `package a;
class Picks {
  static int of(Object... all) { return 0; }
  int second = of(of(1, 2, 3), 2);
  int none = of(of(1, 2, 3), 4);
}
`,
    "src/a/Tools.java": "package a;\nclass Tools {\n  int tilt;\n}\n",
  }),
);
let daemon;
beforeAll(async () => (daemon = await startDaemon(root)));
afterAll(() => daemon.stop());

test("a class's long comments and imports are folded, unless a limit is given", async () => {
  expect((await daemon.text("java_source", { file: "src/a/Till.java" })).split("\n").slice(0, 11)).toEqual([
    "a.Till: src/a/Till.java:1-30",
    "1 /* header … */",
    "4 package a;",
    "6 import … (3 lines)",
    "10 /* Adds up prices. … */",
    "13 public class Till {",
    "14   private final List<Integer> prices = new ArrayList<>();",
    "16   // One line stays.",
    "17   List<Integer> getPrices() { return prices; }",
    "19   /* Three lines are folded. … */",
    "22   public int total() { return round(getPrices().size()) + tax(); }",
  ]);
  expect(await daemon.text("java_source", { symbol: "Till", offset: 20 })).toMatch(/:10-30\n30 }\n.* are folded\./);
  expect(await daemon.text("java_source", { symbol: "Till", limit: 100 })).toContain("It has more to say");
  expect((await daemon.json("java_source", { symbol: "Till" })).totalItems).toBe(21);
});

test("callees fold accessors and the JDK", async () => {
  const args = { symbol: "Till#total", direction: "callees", depth: 1 };
  const lines = (await daemon.text("java_call_hierarchy", args)).split("\n");
  expect(lines.filter((line) => line.startsWith(" ")).map((line) => line.trim().split(" ")[0])).toEqual([
    "Till#tax()",
    "Till#round(int)",
  ]);
  expect(lines).toEqual(
    expect.arrayContaining(["Folded, 1 call of accessors: Till#getPrices", "Folded, 1 call of the JDK: List#size"]),
  );
  expect((await daemon.json("java_call_hierarchy", args)).totalItems).toBe(4);
});

test("`to` gives every path from one method to another, and no other call", async () => {
  const edges = async (args) => {
    const { items, truncated } = await daemon.json("java_call_hierarchy", args);
    expect(truncated).toBe(false);
    return items.map(({ parent, symbol }) => `${parent} ${symbol}`.replace(/\S*#|\(\w*\)/g, "")).sort();
  };
  expect(await edges({ symbol: "Till#total", to: "Till#rate" })).toEqual([
    "round rate",
    "tax round",
    "total round",
    "total tax",
  ]);
  expect(await edges({ symbol: "Till#log", to: "Till#total" })).toEqual(["log tax", "tax total"]);
  expect(await edges({ symbol: "Till#tax", to: "java.lang.Math#abs(int)" })).toEqual(["round abs", "tax round"]);
  expect(await edges({ symbol: "Till#log", to: "Till#total", direction: "callees" })).toEqual([]);
});

test("java_unused only counts what it cannot tell, unless that is asked for", async () => {
  const { items } = await daemon.json("java_unused");
  const unsure = items.filter(({ verdict }) => verdict === "cannot_tell");
  expect(unsure.map(({ symbol }) => symbol)).toContain("a.Till");
  expect(await daemon.text("java_unused")).not.toMatch(/^cannot tell: /m);
  expect(await daemon.text("java_unused", { verdict: "cannot_tell" })).toMatch(/^cannot tell: src\/a\/Till\.java/m);
  expect((await daemon.json("java_unused", { verdict: "cannot_tell" })).items).toEqual(unsure);
});

test.each([
  ["Tilt", ["a.Till"]],
  ["Tilt#total", ["a.Till"]],
  ["tolt", ["a.Tools#tilt"]],
  ["Till#price()", ["a.Till#getPrices()", "a.Till#twice(int)"]],
])("the near names of %s are of its kind", async (symbol, near) => {
  expect((await daemon.failure("java_source", { symbol })).near).toEqual(near);
});

test("a search tries each way to fill the list holes of an inner call", async () => {
  const { items } = await daemon.json("java_search", { pattern: "of(of($a..., $x, $b...), $x)" });
  expect(items.map(({ range }) => range.start.line)).toEqual([4]);
});

test("java_impact shows a move once, and only names what gained an annotation", async () => {
  const twice = "  static int twice(int n) { return n * 2 + 1; }\n";
  edit(root, "src/a/Till.java", twice, "");
  edit(root, "src/a/Tools.java", "tilt;\n", `tilt;\n${twice}`);
  edit(root, "src/a/Till.java", "public String", '@Override @SuppressWarnings({"a"}) public String');
  edit(root, "src/a/Till.java", "int log() { return 3", "@Deprecated int log() { return 4");
  const text = await daemon.text("java_impact");
  expect(text).toContain("0 added, 0 removed, 2 changed, 1 moved");
  expect(text.match(/(moved|changed) Till.*|1 gained.*/g)).toEqual([
    "moved Till#twice(int) to Tools",
    "changed Till#log()",
    "1 gained only @Override @SuppressWarnings: Till#toString()",
  ]);
  const { items } = await daemon.json("java_impact");
  expect(items.map(({ change }) => change).sort()).toEqual(["added", "changed", "changed", "removed"]);
});
