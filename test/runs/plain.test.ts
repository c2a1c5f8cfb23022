import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { junitJars } from "../support/shop.js";
import { jdk } from "../import/tools.js";
import { startDaemon } from "../support/daemon.js";
import { project } from "../support/files.js";

test("a plain folder runs and is debugged with the jars in lib, on Java 8 where that is installed", async () => {
  const root = project({
    ...(await junitJars()),
    "src/a/word.txt": "w",
    "src/a/Word.java":
      'package a; class Word { private static int asked; static class In { static Object url(int n) { return Word.class.getResource("word.txt"); } } static Object url() { for (int i = 3; ; i++) return In.url(i); } }',
    "test/a/WordTest.java":
      "package a; public class WordTest { @org.junit.Test public void finds() { assert Word.url() == null; } }",
    "test/a/WordIT.java": "package a; public class WordIT { @org.junit.Test public void slow() {} }",
  });
  const daemon = await startDaemon(root, {
    env: { JAVA_LSP_MCP_DEBUG_IDLE_SECONDS: "5", ...(jdk(8) && { JAVA_EXECUTABLE: join(jdk(8), "bin", "java") }) },
  });
  try {
    expect(await daemon.json("java_test", { all: true })).toMatchObject({
      passed: 0,
      failures: [{ symbol: "a.WordTest#finds()", type: "java.lang.AssertionError" }],
    });
    expect((await daemon.json("java_test", { tests: ["*IT"] })).passed).toBe(1);

    const sum = "java.util.stream.IntStream.of(n).map(x -> x + asked).sum()";
    const watch = [{ at: "Word.In#url", expressions: [sum] }];
    expect(await daemon.json("java_test", { all: true, watch, profile: "alloc" })).toMatchObject({
      hits: [{ values: { [sum]: "3" } }],
      profile: { kind: "alloc" },
    });
    const { runId } = await daemon.json("java_debug", {
      action: "start",
      tests: ["WordTest"],
      breakpoints: ["Word.In#url"],
    });
    expect((await daemon.json("java_debug", { action: "evaluate", expression: `(asked = 4) + ${sum}` })).value).toBe(
      "11",
    );
    expect((await daemon.failure("java_test", { runId })).message).toBe(`${runId} was ended after 5 s without a call.`);

    await daemon.json("java_debug", { action: "start", tests: ["WordTest"], breakpoints: ["WordTest#finds"] });
    renameSync(join(daemon.home, "cache", "roots"), join(daemon.home, "cleared"));
    expect(await daemon.failure("java_debug", { action: "continue" })).toMatchObject({
      type: "io_error",
      message: "The cache was cleared during the run. Run it again.",
    });
  } finally {
    await daemon.stop();
  }
});

test("a read-only daemon neither lists nor runs what executes the project's code", async () => {
  const daemon = await startDaemon(project({ "A.java": "class A {}" }), { args: ["--read-only"] });
  try {
    const names = (await daemon.rpc("tools/list", {})).tools.map(({ name }) => name);
    expect(names.filter((name) => /test|run|impact|debug|profile/.test(name))).toEqual([
      "java_affected_tests",
      "java_impact",
    ]);
    for (const name of ["java_test", "java_run", "java_debug", "java_profile"])
      expect((await daemon.failure(name)).type).toBe("read_only");
  } finally {
    await daemon.stop();
  }
});
