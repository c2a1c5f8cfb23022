import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { errorsOf, lacks, maven } from "../import/tools.js";
import { startDaemon, symbols } from "../support/daemon.js";
import { commitAll, edit, fixture, git, read, write } from "../support/files.js";
import { isLong } from "../support/long.js";

const [till, receipt] = ["Till", "Receipt"].map((name) => `till/src/main/java/shop/${name}.java`);
const [rates, app] = ["Rates", "App"].map((name) => `till/src/main/kotlin/${name}.kt`);
const spec = "specs/src/test/groovy/shop/RefundSpecTest.groovy";

describe.skipIf(lacks("Maven", maven))("a Maven build with Kotlin beside Java, and Spock specifications", () => {
  let root, daemon;
  const at = ({ path, range }) => `${path.replace(/.*\//, "")}:${range.start.line}`;
  const usesOf = async (symbol) =>
    (await daemon.json("java_references", { symbol })).items.map((use) => at(use) + (use.possible ? "?" : ""));
  const errors = async () =>
    (await daemon.json("java_diagnostics")).items.map(
      (each) => `${at(each)}:${each.range.start.character} ${each.message}`,
    );
  const compiledLast = () => Number([...daemon.output.stderr.matchAll(/"compiled":(\d+)/g)].at(-1)[1]);

  beforeAll(async () => {
    root = commitAll(fixture("languages"));
    daemon = await startDaemon(root, { env: { JAVA_LSP_MCP_LOG_LEVEL: "debug" } });
    expect(await errorsOf(daemon)).toEqual([]);
  });

  afterEach(() => void git(root, "checkout", "--", "."));

  afterAll(async () => {
    await daemon.stop();
    expect(git(root, "status", "--porcelain", "--ignored")).toBe("");
  });

  test("uses come from the class files, also in inlined code, and what those lack is possible", async () => {
    expect(await usesOf("Till#getSum")).toEqual(["Receipt.java:5", "App.kt:11", "Rates.kt:11", "TillTest.java:10"]);
    // Lines 5 and 6 of App.kt call another overload, and a list's method of this name.
    expect(await usesOf("Till#add(int)")).toEqual(["RefundSpecTest.groovy:9?", "Till.java:17", "App.kt:4"]);
    expect(await usesOf("Till#LIMIT")).toEqual(["App.kt:4?"]);
    expect(await usesOf("Rate#of")).toEqual(["Receipt.java:5", "Rates.kt:8", "RateTest.kt:9"]);
  });

  test("an operator in Groovy is a possible use of the method that it calls", async () => {
    edit(root, till, "int forgotten()", "int leftShift(int cents)");
    edit(root, spec, "till.add(50)", "till << 50");
    expect(await usesOf("Till#leftShift")).toEqual(["RefundSpecTest.groovy:9?"]);
  });

  test("callers, implementations, definitions and unused code cross the languages", async () => {
    const callers = await daemon.text("java_call_hierarchy", { symbol: "Till#refund", direction: "callers", depth: 2 });
    expect(callers).toMatch(/RefundSpecTest#keeps the fee\(\) \S+:12 \(possible, by name\)/);
    expect(callers).toMatch(/Till#drain\(\).*\n +AppKt#close\(Till\) \S+App.kt:13/);
    expect((await daemon.json("java_implementation", { symbol: "Fee#on" })).items.map(at)).toEqual([
      "Rates.kt:8",
      "Rates.kt:13",
    ]);
    expect((await daemon.json("java_definition", { file: receipt, line: 5, name: "of" })).items.map(at)).toEqual([
      "Rates.kt:4",
    ]);
    expect(await daemon.text("java_type_hierarchy", { symbol: "Rate" })).toMatch(/supertypes\n +Fee \S+Fee.java:3/);
    expect(symbols(await daemon.json("java_unused", { verdict: "certain" }))).toEqual(["shop.Till#forgotten()"]);
  });

  test("an edit inside a Java method compiles only that file", async () => {
    edit(root, till, "sum += cents", "sum += new Object() { int own = cents; }.own");
    expect([await errors(), compiledLast()]).toEqual([[], 1]);
  });

  test("each compiler's errors have a file and a line", async () => {
    edit(root, spec, "new Till", "new Tll");
    expect(await errors()).toEqual(["RefundSpecTest.groovy:8:20 unable to resolve class Tll"]);
    edit(root, rates, "cents * percent", "cents * percnt");
    expect(await errors()).toEqual(["Rates.kt:5:24 Unresolved reference 'percnt'."]);
    expect(daemon.output.stderr).not.toContain("asking the build tool");
  });

  test("a refactoring that reaches another language is held, with the places", async () => {
    const before = read(root, till);
    const refusal = await daemon.failure("java_rename", { symbol: "Till#refund", newName: "back", apply: true });
    expect(refusal.hazards).toEqual([
      expect.stringMatching(/^Groovy code may use .* Edit by hand: \S+RefundSpecTest.groovy:12\.$/),
    ]);
    expect(read(root, till)).toBe(before);
    expect((await daemon.failure("java_rename", { symbol: "Rate#of", newName: "share" })).message).toContain(
      "is Kotlin",
    );
  });

  test.runIf(isLong)("so is one that compiles, and would change what a call means", async () => {
    const { hazards } = await daemon.json("java_rename", { symbol: "Till#forgotten", newName: "describe" });
    expect(hazards).toEqual([`${app}:17 would use shop.Till#describe, which it does not now.`]);
    const swapped = await daemon.json("java_change_signature", {
      symbol: "Till#refund",
      parameters: [{ name: "fee" }, { name: "cents" }],
    });
    expect(swapped.hazards).toEqual([expect.stringContaining("RefundSpecTest.groovy:12")]);
  });

  test.runIf(isLong)("a change of an API in one language is an error in the other, and jdtls follows it", async () => {
    edit(root, till, "int drain()", "int empty()");
    expect(await errors()).toEqual(["App.kt:13:30 Unresolved reference 'drain'."]);
    git(root, "checkout", "--", ".");
    write(root, { [rates]: read(root, rates).replaceAll(" of(", " share(") });
    expect(await errors()).toEqual([
      expect.stringMatching(/^Receipt.java:5:29 cannot find symbol/),
      expect.stringMatching(/^RateTest.kt:9:35 /),
    ]);
    edit(root, receipt, ".of(", ".share(");
    expect(await usesOf("Rate#share")).toContain("Receipt.java:5");
  });

  test("tests in every language run directly, and only those that an edit affects", async () => {
    expect(await daemon.json("java_test", { all: true })).toMatchObject({ passed: 3, failed: 0, ranBy: "direct" });
    edit(root, till, "cents - fee", "cents");
    const { passed, failures } = await daemon.json("java_test");
    expect([passed, failures.map(({ symbol, line }) => `${symbol}:${line}`)]).toEqual([
      0,
      ["shop.RefundSpecTest#keeps the fee():6"],
    ]);
  });
});
