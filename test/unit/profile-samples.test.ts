import { expect, test } from "vitest";
import { samplesOf } from "../../src/run/profile/profile.js";

const code = { classes: new Map([["shop.Cart", {}]]), documentOf: () => ({}) };

/** Stacks are given by their classes, the innermost first. */
function shown(stack) {
  const frames = stack.split(" ").map((type) => ({ type, method: "m", line: 1 }));
  const stacks = [{ event: "jdk.ExecutionSample", frames: [...frames.keys()], count: 3 }];
  const samples = samplesOf({ frames, stacks, periods: { "jdk.ExecutionSample": 1.5 } }, "cpu", code);
  return samples.map((each) => `${each.amount}: ${each.frames.map(({ type }) => type).join(" ")}`);
}

test.each([
  ["java.util.A shop.Cart org.junit.B javalspmcp.Runner", ["4.5: java.util.A shop.Cart org.junit.B"]],
  ["org.spring.A org.junit.B javalspmcp.Runner", ["4.5: org.spring.A org.junit.B"]],
  ["org.pool.A java.lang.Thread", ["4.5: org.pool.A java.lang.Thread"]],
  ["java.util.A org.junit.B javalspmcp.Runner", []],
  ["java.util.A javalspmcp.Values shop.Cart javalspmcp.Runner", []],
  ["jdk.jfr.internal.A java.lang.Thread", []],
])("a profile keeps the program's part of %s", (stack, kept) => {
  expect(shown(stack)).toEqual(kept);
});
