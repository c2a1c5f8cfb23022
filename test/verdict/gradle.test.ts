import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { errorsOf, gradle, lacks, usesOf } from "../import/tools.js";
import { startDaemon } from "../support/daemon.js";
import { edit, project, read, snapshot, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { errorLines } from "./support.js";

const script = `plugins { id 'java' }
repositories { mavenCentral() }
def words = tasks.register('words') {
  def (list, folder) = [file('words.txt'), layout.buildDirectory.dir('generated/words')]
  inputs.file(list)
  outputs.dir(folder)
  doLast { folder.get().file('Word.java').asFile.text = "enum Word { \${list.text} }" }
}
sourceSets {
  main.java.srcDir(words)
  tools { compileClasspath += main.output }
}
dependencies { toolsImplementation 'junit:junit:4.13.2' }
compileJava {
  options.compilerArgs += ['--release', '11']
  exclude '**/Sketch*.java'
  exclude { it.name == 'Scrap.java' }
}
`;

describe.skipIf(lacks("Gradle", gradle))("a Gradle build of many kinds", () => {
  let root, daemon, before;
  beforeAll(async () => {
    root = project({
      "settings.gradle": "rootProject.name = 'kinds'",
      "gradle.properties":
        "org.gradle.warning.mode=fail\norg.gradle.configuration-cache=true\norg.gradle.isolated-projects=true\n",
      "build.gradle": script,
      "words.txt": "ONE",
      "src/main/java/Main.java": "public class Main {\n Object word = Word.ONE; }",
      "src/main/java/SketchOne.java": "class SketchOne { Gone gone; }",
      "src/main/java/Scrap.java": "class Scrap { Gone gone; }",
      "src/tools/java/Tool.java": "record Tool(Main main, org.junit.Test test) {}",
    });
    before = snapshot(root);
    daemon = await startDaemon(root, { env: { JAVA_LSP_MCP_BUILD_SECONDS: "400" } });
  });
  afterAll(() => daemon.stop());

  test("has no errors, with sources that were never generated, and is left untouched", async () => {
    expect(await errorsOf(daemon)).toEqual([]);
    expect(await usesOf(daemon, "Word#ONE")).toEqual(["Main.java:2"]);
    expect(snapshot(root)).toEqual(before);
  });

  test("each source set has its own release and class path", async () => {
    write(root, {
      "src/main/java/New.java":
        "class New {\n Object all = java.util.stream.Stream.of().toList();\n org.junit.Test test; }",
    });
    expect(await errorLines(daemon)).toEqual(["New.java:2", "New.java:3"]);
    write(root, { "src/main/java/New.java": null });
  });

  test.runIf(isLong)("a generator runs again when its input changes", async () => {
    edit(root, "words.txt", "ONE", "TWO");
    expect(await errorLines(daemon)).toEqual(["Main.java:2"]);
  });

  test.runIf(isLong)("a build that hangs gets `initializing`, and then its time limit", async () => {
    await daemon.stop();
    const env = { JAVA_LSP_MCP_BUILD_SECONDS: "8", JAVA_LSP_MCP_WAIT_SECONDS: "1" };
    daemon = await startDaemon(root, { home: daemon.home, env });
    const ask = () => daemon.ask("java_references", { symbol: "Main" });
    await expect.poll(ask, { timeout: 300_000 }).toMatchObject({ totalItems: 1 });
    write(root, { "build.gradle": `${read(root, "build.gradle")}\nThread.sleep(1000000)` });
    expect((await ask()).error).toMatchObject({ type: "initializing", phase: "importing: running Gradle in the root" });
    await expect
      .poll(ask, { timeout: 300_000 })
      .toMatchObject({ totalItems: 1, warnings: [expect.stringContaining("did not end in 8 s")] });
  });
});
