import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jdtlsHome } from "../../dist/jdtls/install.js";
import { childrenOf } from "../../dist/base/folders.js";
import { jdk } from "../import/tools.js";
import { startDaemon } from "../support/daemon.js";
import { project, sharedCache } from "../support/files.js";

test("a plain folder runs with the jars in lib, on Java 8 where that is installed", async () => {
  const plugins = childrenOf(join(await jdtlsHome({ settings: {}, folders: { cache: sharedCache } }), "plugins"));
  const jar = (name) => readFileSync(plugins.find((each) => each.includes(name)));
  const root = project({
    "lib/junit-4.13.2.jar": jar("org.junit_4"),
    "lib/hamcrest.jar": jar("org.hamcrest"),
    "src/a/word.txt": "w",
    "src/a/Word.java": 'package a; class Word { static Object url() { return Word.class.getResource("word.txt"); } }',
    "test/a/WordTest.java":
      "package a; public class WordTest { @org.junit.Test public void finds() { assert Word.url() == null; } }",
    "test/a/WordIT.java": "package a; public class WordIT { @org.junit.Test public void slow() {} }",
  });
  const daemon = await startDaemon(root, { env: jdk(8) ? { JAVA_EXECUTABLE: join(jdk(8), "bin", "java") } : {} });
  try {
    expect(await daemon.json("java_test", { all: true })).toMatchObject({
      passed: 0,
      failures: [{ symbol: "a.WordTest#finds()", type: "java.lang.AssertionError" }],
    });
    expect((await daemon.json("java_test", { tests: ["*IT"] })).passed).toBe(1);
  } finally {
    await daemon.stop();
  }
});

test("a read-only daemon neither lists nor runs what executes the project's code", async () => {
  const daemon = await startDaemon(project({ "A.java": "class A {}" }), { args: ["--read-only"] });
  try {
    const names = (await daemon.rpc("tools/list", {})).tools.map(({ name }) => name);
    expect(names.filter((name) => /test|run|impact/.test(name))).toEqual(["java_affected_tests", "java_impact"]);
    for (const name of ["java_test", "java_run"]) expect((await daemon.failure(name)).type).toBe("read_only");
  } finally {
    await daemon.stop();
  }
});
