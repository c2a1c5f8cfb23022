import { expect, test } from "vitest";
import { mismatches } from "../../src/cli/script/expectation.js";
import { filled, valueAt } from "../../src/cli/script/values.js";

test.each([
  [{ a: 1 }, { a: 1, b: 2 }, true],
  [{ a: null }, {}, false],
  [{ a: "1" }, { a: 1 }, false],
  [{ a: {} }, { a: 3 }, false],
  [[], [1], false],
  [[2, 1], [1, 2, 3], true],
  [[1, 1], [1, 2], false],
  [[{ a: 1 }, { a: 1, b: 2 }], [{ a: 1, b: 2 }, { a: 1 }], true],
  [{ n: { $min: 1, $max: 2 } }, { n: 2 }, true],
  [{ n: { $max: 2 } }, { n: null }, false],
  [{ s: { $matches: "^a.c$" } }, { s: "abc" }, true],
  [{ items: { $not: [{ a: 1 }] } }, { items: [{ a: 2 }] }, true],
  [{ itmes: { $not: [{ a: 1 }] } }, { items: [{ a: 1 }] }, false],
])("%j in %j: %s", (expected, actual, holds) => {
  expect(mismatches(expected, actual).length === 0).toBe(holds);
});

test("a saved value keeps its type alone, and stays text within a text", () => {
  const values = new Map([
    ["n", 3],
    ["s", "$& ${n}"],
  ]);
  expect(filled({ a: "${n}", b: ["${s}#f(${n})", "$${n} $x"] }, values)).toEqual({
    a: 3,
    b: ["$& ${n}#f(3)", "${n} $x"],
  });
  expect(["a[0].b", "a.0.b", "a.length", "a.map"].map((path) => valueAt({ a: [{ b: 7 }] }, path))).toEqual([
    7,
    7,
    1,
    undefined,
  ]);
});
