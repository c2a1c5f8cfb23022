import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { withShortHead } from "../../dist/run/context/causes.js";
import { RunningCode } from "../../dist/run/context/code.js";
import { FailureFormatter } from "../../dist/run/context/failure-formatter.js";
import { project } from "../support/files.js";

const samples = `package javalspmcp;
import java.util.*;
public class Samples {
  public static class Group extends AssertionError {
    final List<Throwable> failures;
    Group(String message, Throwable... failures) { super(message); this.failures = Arrays.asList(failures); }
    public List<Throwable> getFailures() { return failures; }
  }
  static Throwable chain(int length, String padding) {
    Throwable error = null;
    for (int i = length; i > 0; i--) error = new Exception("<" + i + ">" + (i == 3 ? "" : padding), error);
    return error;
  }
  public static void main(String[] args) {
    Throwable cycle = new Exception("a");
    cycle.initCause(new Exception("b", cycle));
    Throwable closing = new Exception("body", new Exception("root"));
    closing.addSuppressed(new Exception("close", new Exception("disk")));
    closing.getSuppressed()[0].addSuppressed(closing);
    Group group = new Group("2 failures: one, two", new AssertionError("one"), new AssertionError("two", new Exception("why")));
    group.addSuppressed(group.failures.get(1));
    Throwable many = new Exception("many");
    for (int i = 0; i < 25; i++) many.addSuppressed(new Exception("n" + i));
    System.out.print(Json.of(new Json()
      .with("wordy", Errors.describe(chain(12, String.join("", Collections.nCopies(2000, "x")))))
      .with("endless", Errors.describe(chain(500, "")))
      .with("quoting", Errors.describe(new RuntimeException(new Exception("inner", new Exception("root")))))
      .with("cycle", Errors.describe(cycle)).with("closing", Errors.describe(closing))
      .with("group", Errors.describe(group)).with("many", Errors.describe(many))));
  }
}`;

const faults = new FailureFormatter(new RunningCode([], []), (text) => text);
let thrown;
const linesOf = (name) => faults.of(thrown[name]).message.split("\n");

beforeAll(() => {
  const folder = project({ "Samples.java": samples });
  const own = ["runner/Errors", "runner/Snapshots", "shared/Json"].map((name) =>
    join(import.meta.dirname, `../../src/jvm/${name}.java`),
  );
  execFileSync("javac", ["-d", folder, join(folder, "Samples.java"), ...own]);
  thrown = JSON.parse(execFileSync("java", ["-cp", folder, "javalspmcp.Samples"], { encoding: "utf8" }));
});

test("every cause is shown, and the long ones are cut to one length", () => {
  const texts = linesOf("wordy").map((line) => line.replace("caused by ", ""));
  expect(texts.map((text) => Number(/<(\d+)>/.exec(text)[1]))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
  expect(texts.splice(2, 1)).toEqual(["Exception: <3>"]);
  expect([...new Set(texts.map((text) => text.length))]).toEqual([
    Math.floor((3600 - "Exception: <3>".length) / 11) + "…".length,
  ]);
});

test("what is left out is counted, and the root cause stays", () => {
  const lines = linesOf("endless");
  expect([lines.length, lines[30], lines.at(-1)]).toEqual([
    61,
    "caused by 440 more exceptions, not shown",
    "caused by Exception: <500>",
  ]);
  expect(linesOf("many").slice(-2)).toEqual(["  suppressed Exception: n19", "  suppressed 5 more, not shown"]);
});

test.each([
  ["cycle", ["Exception: a", "caused by Exception: b"]],
  ["quoting", ["RuntimeException: java.lang.Exception: inner", "caused by Exception: root"]],
  [
    "closing",
    ["Exception: body", "  suppressed Exception: close", "  caused by Exception: disk", "caused by Exception: root"],
  ],
  ["group", ["javalspmcp.Samples$Group: 2 failures: one, two", "  suppressed two", "  caused by Exception: why"]],
])("%s: each exception is shown once", (name, lines) => expect(linesOf(name)).toEqual(lines));

test("making room for a comparison keeps the causes", () => {
  expect(withShortHead("long\nmessage\ncaused by this", 4)).toBe("long…\ncaused by this");
});

test("colour codes are dropped, unless they are what differs", () => {
  const red = (text) => `\x1b[31m${text}\x1b[0m`;
  const fault = (expected, actual) =>
    faults.of([{ type: "java.lang.AssertionError", message: red("no"), expected, actual, frames: [] }], red("out"));
  expect(fault(red("a"), red("b"))).toMatchObject({ message: "no", output: "out", expected: "a", actual: "b" });
  expect(fault(red("a"), "a")).toMatchObject({ expected: "\\u001b[31ma\\u001b[0m", actual: "a" });
});
