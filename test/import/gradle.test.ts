import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startDaemon } from "../support/daemon.js";
import { edit, fixture, project, read, scratch, snapshot, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { onWindows } from "../support/platform.js";
import { errorsOf, expectClean, gradle, jdkTool, lacks, modulesOf, runGradle, usesOf } from "./tools.js";

const skip = lacks("Gradle", gradle);
const till = "app/src/main/java/com/acme/app/Till.java";

describe.skipIf(skip)("a build in both DSLs, with a catalog and an included build", () => {
  let root, daemon, before;
  beforeAll(async () => {
    root = fixture("gradle");
    before = snapshot(root);
    daemon = await startDaemon(root);
  });
  afterAll(() => daemon.stop());

  test("has no false errors, finds uses across projects and builds, and leaves no trace", async () => {
    await expectClean(daemon);
    expect(await usesOf(daemon, "Money#cents")).toEqual(["Till.java:8", "Masse.java:8"]);
    expect(await usesOf(daemon, "Lines#rule")).toEqual(["Receipt.java:6"]);
    expect(await usesOf(daemon, "Amounts#SMALL")).toEqual(["TillTest.java:10"]);
    expect(await usesOf(daemon, "BadgeMapperImpl")).toEqual(["Desk.java:9"]);
    expect(snapshot(root)).toEqual(before);
  });

  test("takes levels, encodings and dependencies from the build", async () => {
    const { app, latin, tools } = await modulesOf(daemon);
    expect(app.dependsOn).toEqual(["core", "tools"]);
    expect(tools.level).toBe(11);
    expect(latin.sourceRoots[0].encoding).toBe("ISO-8859-1");
    write(root, { "app/src/main/java/Leak.java": "class Leak { org.junit.Test test; }" });
    expect(await errorsOf(daemon)).toEqual(["app/src/main/java/Leak.java: package org.junit does not exist"]);
    write(root, { "app/src/main/java/Leak.java": null });
  });

  const about = { "app/src/main/java/About.java": "class About { int number = com.acme.app.Version.NUMBER; }" };

  test.runIf(isLong)("a build beside the daemon and its clean change no answer", async () => {
    write(root, about);
    await runGradle(root, "classes");
    await expectClean(daemon);
    write(root, { "app/build": null, "mapping/build": null });
    await expectClean(daemon);
    expect(await usesOf(daemon, "Version#NUMBER")).toEqual(["About.java:1"]);
  });

  test("a restart does not run Gradle again", async () => {
    write(root, about);
    expect(daemon.output.stderr).toContain("running Gradle");
    await daemon.stop();
    daemon = await startDaemon(root, { home: daemon.home });
    await daemon.json("java_diagnostics");
    expect(daemon.output.stderr).not.toContain("running Gradle");
    await expectClean(daemon);
    expect(await usesOf(daemon, "Version#NUMBER")).toEqual(["About.java:1"]);
  });

  test.runIf(isLong)("an edited catalog is read again, and a missing dependency explains its errors", async () => {
    edit(root, "gradle/libs.versions.toml", "3.17.0", "0.0.404");
    const { warnings, items } = await daemon.json("java_diagnostics");
    expect(warnings).toEqual([expect.stringMatching(/^Missing dependency org.apache.commons:commons-lang3:0.0.404/)]);
    expect(items.filter(({ cause }) => !cause).map(({ path }) => path)).toEqual(["app/build.gradle.kts"]);
    expect(items.filter(({ path }) => path === till).map(({ cause }) => cause)).toEqual(
      Array(2).fill("missing dependency org.apache.commons:commons-lang3:0.0.404"),
    );
  });

  test.runIf(isLong)("a broken script heads every answer, while the last good import serves", async () => {
    write(root, { "core/build.gradle": `${read(root, "core/build.gradle")}\nnonsense()\n` });
    const text = await daemon.text("java_references", { symbol: "Money#cents" });
    expect(text).toMatch(/Warning: The Gradle build failed, so its last good import is used: .*nonsense/);
    expect(text).toContain(join(root, "core/build.gradle"));
    expect(text).toContain("2 uses in 2 files");
    expect((await daemon.json("java_status")).restarts).toBe(0);
  });
});

describe.skipIf(!isLong || skip)("a project with a wrapper, served from a subproject", () => {
  const properties = "gradle/wrapper/gradle-wrapper.properties";
  const standIn = expect.stringMatching(/^The toolchain of core is Java 12, which is not installed/);
  let top, daemon, userHome;
  beforeAll(async () => {
    const folder = project({
      "main/settings.gradle": "include 'app', 'core'\nincludeBuild '../tools'\n",
      "main/core/build.gradle": "plugins { id 'java' }\njava.toolchain.languageVersion = JavaLanguageVersion.of(12)\n",
      "main/core/src/main/java/core/Core.java": "package core; public class Core {}",
      "main/app/build.gradle":
        "plugins { id 'java' }\ndependencies { implementation project(':core'), 'com.acme:tools:1' }\n",
      "main/app/src/main/java/App.java": "class App { core.Core core; String rule = com.acme.tools.Lines.rule(1); }",
    });
    top = join(folder, "main");
    cpSync(join(fixture("gradle"), "tools"), join(folder, "tools"), { recursive: true });
    const installed = dirname(dirname(gradle.jar));
    const zip = join(scratch(), `gradle-${gradle.version}-bin.zip`);
    await jdkTool("jar", dirname(installed), "c0Mf", zip, basename(installed));
    await runGradle(top, "wrapper", "--gradle-distribution-url", pathToFileURL(zip).href);
    userHome = scratch("gradle-home");
    daemon = await startDaemon(join(top, "app"), { env: { GRADLE_USER_HOME: userHome } });
  });
  afterAll(() => daemon.stop());

  test("is read by the wrapper, with the builds above the root and a stand-in for its toolchain", async () => {
    expect(await errorsOf(daemon)).toEqual([standIn]);
    expect(await usesOf(daemon, "Lines#rule")).toEqual(["App.java:1"]);
    expect((await modulesOf(daemon)).core).toMatchObject({ folder: "../core", level: 12 });
    expect((await daemon.json("java_status")).notes).toEqual([expect.stringContaining("by the wrapper's Gradle")]);
  });

  test("falls back on the installed Gradle when the wrapper's cannot be had", async () => {
    edit(top, properties, "-bin.zip", "-all.zip");
    expect(await errorsOf(daemon)).toEqual([standIn]);
    expect((await daemon.json("java_status")).notes).toEqual([
      expect.stringMatching(/installed Gradle.*cannot be had/),
    ]);
  });

  test.skipIf(onWindows("the test lists processes with ps"))("leaves no Gradle daemon", async () => {
    await daemon.stop();
    expect(execFileSync("ps", ["-eww", "-o", "args"], { encoding: "utf8" })).not.toContain(userHome);
  });
});

test.runIf(isLong)("without any Gradle the sources are still navigable, and every answer says why", async () => {
  const root = project({
    "build.gradle": "plugins { id 'java' }",
    "src/main/java/A.java": "class A { static void run() {} }",
    "src/test/java/B.java": "import org.junit.Test;\nclass B { @Test void b() { A.run(); } }",
  });
  const env = { PATH: "", GRADLE_HOME: "", HOME: scratch(), GRADLE_USER_HOME: scratch() };
  const daemon = await startDaemon(root, { env });
  try {
    expect(await daemon.text("java_references", { symbol: "A#run" })).toMatch(
      /^Warning: .*no Gradle is installed.*\n.*1 use/,
    );
    const { items } = await daemon.json("java_diagnostics");
    expect(items.map(({ cause }) => cause)).toEqual(Array(2).fill("the Gradle build failed"));
  } finally {
    await daemon.stop();
  }
});
