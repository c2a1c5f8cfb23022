import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { maven } from "../import/tools.js";
import { jupiter, sources } from "../runs/support.js";
import { startDaemon } from "../support/daemon.js";
import { fixture, project, read, scratch, snapshot, write } from "../support/files.js";
import { isLong } from "../support/long.js";

describe.skipIf(!maven)("test=true (needs Maven)", () => {
  const root = project({
    "pom.xml": read(fixture("junit"), "pom.xml"),
    "src/main/resources/a/rate.txt": "7",
    ...sources({
      "main/a.Tax": `public class Tax {
        public int due(int net) { return net / 10; }
        public int rate() throws Exception { return getClass().getResourceAsStream("rate.txt").read() - '0'; }
        public int unused() { return 1; }
      }`,
      "test/a.TaxTest": `${jupiter}class TaxTest {
        @Test void tenth() { assertEquals(2, new Tax().due(20)); }
        @Test void rate() throws Exception { assertEquals(7, new Tax().rate()); }
        @Test void byName() throws Exception { Tax.class.getMethod("UNUSED".toLowerCase()); }
        @Test void broken() { fail("known"); }
      }`,
    }),
  });
  let daemon;
  beforeAll(async () => (daemon = await startDaemon(root)));
  afterAll(() => daemon.stop());
  const rule = { pattern: "$x / 10", replacement: "$x / 5", test: true };

  test("a test that newly fails holds a change back, and one that failed before does not", async () => {
    const before = snapshot(root);
    const refused = await daemon.failure("java_rewrite", { ...rule, apply: true });
    expect(refused).toMatchObject({
      type: "refused",
      tests: { passed: 2, failed: 2, newlyFailed: 1, failures: [{ symbol: "a.TaxTest#tenth()", actual: "4" }] },
    });
    expect(refused.message).toContain("Tests on the result: 2 passed, 1 newly failed, 1 failed before too.");
    const preview = await daemon.text("java_rename", { symbol: "Tax#unused", newName: "spare", test: true });
    expect(preview).toMatch(/apply=true would be refused.*a\.TaxTest#byName/s);
    expect(snapshot(root)).toEqual(before);
    expect((await daemon.failure("java_test", { failed: true })).type).toBe("no_tests");
  });

  test("the tests see renamed classes and moved resources", async () => {
    const changes = [
      { tool: "java_rename", arguments: { symbol: "a", newName: "b" } },
      { tool: "java_rename", arguments: { symbol: "TaxTest", newName: "DueTest" } },
    ];
    const { applied, tests } = await daemon.json("java_batch", { changes, test: true, apply: true });
    expect([applied, tests]).toMatchObject([true, { passed: 3, failed: 1, newlyFailed: 0 }]);
  });

  test.runIf(isLong)("force overrides a failure", async () => {
    const forced = await daemon.json("java_rewrite", { ...rule, apply: true, force: true });
    expect([forced.applied, forced.tests.newlyFailed]).toEqual([true, 1]);
  });
});

test.runIf(maven && isLong)("a run by Maven that outlasts its call is picked up by the next one", async () => {
  const signals = scratch("signals");
  const pathOf = (name) => `java.nio.file.Paths.get(${JSON.stringify(join(signals, name))})`;
  const unforked = "<configuration><forkCount>0</forkCount></configuration>";
  const root = project({
    "pom.xml": read(fixture("junit"), "pom.xml").replace("<version>3.5.2</version>", `$&${unforked}`),
    ...sources({
      "main/a.Tax": "class Tax { int due() { return 1 + 1; } }",
      "test/a.TaxTest": `${jupiter}class TaxTest { @Test void waits() throws Exception {
        java.nio.file.Files.createFile(${pathOf("started")});
        while (!java.nio.file.Files.exists(${pathOf("go")})) Thread.yield();
        assertEquals(3, new Tax().due());
      } }`,
    }),
  });
  const daemon = await startDaemon(root, { env: { JAVA_LSP_MCP_WAIT_SECONDS: "2" } });
  onTestFinished(() => daemon.stop());
  const ask = () => daemon.ask("java_rewrite", { pattern: "1 + 1", replacement: "3", test: true, apply: true });
  while (!existsSync(join(signals, "started"))) expect((await ask()).error.type).toBe("initializing");
  expect((await ask()).error.message).toContain("The change's tests are still running");
  write(signals, { go: "" });
  let answer;
  do answer = await ask();
  while (answer.error?.type === "initializing");
  expect(answer).toMatchObject({ applied: true, tests: { passed: 1, failed: 0, ranBy: "maven" } });
});
