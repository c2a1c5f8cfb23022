import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { javaOf } from "../../dist/base/jdks.js";
import { commandLineOf } from "../../dist/base/processes.js";
import { startDaemon } from "../support/daemon.js";
import { commitAll, edit, fixture, git, scratch, snapshot, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { lacksPowerShell } from "../support/platform.js";
import { errorsOf, expectClean, jdk, jdks, jdkTool, lacks, modulesOf, unknown, usesOf } from "./tools.js";

async function paddingJar(method) {
  const source = `package org.example; public class Padding { public static String ${method}(String s) { return s; } }`;
  const work = write(scratch(), { "Padding.java": source });
  await jdkTool("javac", work, "--release", "8", "-d", ".", "Padding.java");
  await jdkTool("jar", work, "cf", "padding.jar", "org");
  return readFileSync(join(work, "padding.jar"));
}

describe("a root with plain folders, Java modules, Eclipse projects and unrelated Maven builds", () => {
  let root, daemon, before;
  beforeAll(async () => {
    root = commitAll(write(fixture("layouts"), { "loose/lib/padding.jar": await paddingJar("left") }));
    git(root, "worktree", "add", "-q", "trees/feature");
    before = snapshot(root);
    daemon = await startDaemon(root);
  });
  afterAll(() => daemon.stop());

  test("has no false errors, finds uses across projects and leaves no trace", async () => {
    await expectClean(daemon);
    expect(await usesOf(daemon, "Money#cents")).toEqual(["Till.java:7"]);
    expect(await usesOf(daemon, "Shape#area")).toEqual(["Report.java:8"]);
    expect(await usesOf(daemon, "Engine#zünden")).toEqual(["Car.java:4"]);
    expect(await usesOf(daemon, "Main#south")).toEqual(["Main.java:8"]);
    expect(snapshot(root)).toEqual(before);
  });

  test("the status names each module's kind, and the files that a project excludes", async () => {
    const { modules, uncoveredFiles, jdtlsPid } = await daemon.json("java_status");
    expect(
      modules
        .map(({ name, kind }) => `${kind} ${name}`)
        .sort()
        .join(", "),
    ).toBe(
      "eclipse car, eclipse engine, maven north, maven south, plain shapes.api, plain shapes.impl, plain workspace",
    );
    expect(uncoveredFiles).toEqual(["eclipse/engine/code/old/Steam.java"]);
    if (!lacksPowerShell()) expect(commandLineOf(jdtlsPid)).not.toContain("lombok");
  });

  test("module-info.java is enforced", async () => {
    write(root, { "modular/impl/shapes/impl/Spy.java": "package shapes.impl; class Spy { shapes.hidden.Secret s; }" });
    expect(await errorsOf(daemon)).toEqual([expect.stringContaining("package shapes.hidden is not visible")]);
    edit(root, "modular/api/module-info.java", "exports", "exports shapes.hidden;\n    exports");
    await expectClean(daemon);
  });

  test("a path into a nested worktree says how to serve it", async () => {
    const file = "trees/feature/loose/core/src/com/acme/core/Money.java";
    expect((await daemon.failure("java_document_symbols", { file })).message).toMatch(/nested git worktree.*serve/);
  });

  test("a BOM, CRLF, tabs and astral characters move no position, and javac rejects the BOM", async () => {
    const lines = ["package com.acme.app;", "class Odd {", '\tObject 𝒳 = "😀" + com.acme.core.Money.cents(1);', "}"];
    write(root, { "loose/app/src/com/acme/app/Odd.java": `\uFEFF${lines.join("\r\n")}` });
    expect(await errorsOf(daemon)).toContain("loose/app/src/com/acme/app/Odd.java: illegal character: '\\ufeff'");
    const [{ range }] = (await daemon.json("java_references", { symbol: "Money#cents" })).items;
    expect(range.start).toEqual({ line: 3, character: lines[2].indexOf("cents") + 1 });
    expect((await daemon.json("java_definition", { symbol: "Odd#𝒳" })).items[0].range.start.character).toBe(9);
    write(root, { "loose/app/src/com/acme/app/Odd.java": lines.join("\r\n").replace("cents", "cent") });
    expect((await daemon.json("java_diagnostics")).items.map((item) => item.range.start)).toEqual([range.start]);
    write(root, { "loose/app/src/com/acme/app/Odd.java": null });
  });

  test.runIf(isLong)("a replaced jar takes effect", async () => {
    expect(await daemon.text("java_source", { symbol: "org.example.Padding" })).toContain(" left(");
    write(root, { "loose/lib/padding.jar": await paddingJar("right") });
    expect(await daemon.text("java_source", { symbol: "org.example.Padding" })).toContain(" right(");
    expect(await errorsOf(daemon)).toEqual([expect.stringContaining(unknown("method left(java.lang.String)"))]);
  });
});

test("a plain folder is analysed against JAVA_EXECUTABLE", async () => {
  const eight = lacks("a JDK 8", jdk(8)) ? undefined : javaOf(jdk(8));
  const root = write(scratch(), { "src/a/First.java": "package a; class First {}" });
  const daemon = await startDaemon(root, { env: { JAVA_EXECUTABLE: eight } });
  try {
    await expectClean(daemon);
    write(root, { "src/a/First.java": 'package a; class First { Typo typo; String s = " ".strip(); }' });
    expect(await errorsOf(daemon)).toEqual([
      `src/a/First.java: ${unknown("class Typo")}`,
      ...(eight ? [`src/a/First.java: ${unknown("method strip()")}`] : []),
    ]);
  } finally {
    await daemon.stop();
  }
});

describe.skipIf(!isLong || lacks("the JDKs 8, 21 and 25", jdk(8) && jdk(21) && jdk(25)))(
  "modules at several levels",
  () => {
    let root, daemon;
    beforeAll(async () => (daemon = await startDaemon((root = fixture("levels")))));
    afterAll(() => daemon.stop());
    const borrowed = (...levels) =>
      levels
        .filter((level) => level > jdks[0].major)
        .map((level) => expect.stringMatching(`^Your own build fails here.* java${level} .*Java ${level} stands in`));

    test("each gets the build's JDK, or the oldest that reaches its level", async () => {
      const before = snapshot(root);
      expect(await errorsOf(daemon)).toEqual(borrowed(21, 25));
      expect(await usesOf(daemon, "Eight#number")).toHaveLength(3);
      const modules = await modulesOf(daemon);
      const majorOf = ({ jdk: home }) => jdks.find((each) => each.home === home).major;
      expect([modules.java8, modules.java21, modules.java25].map(majorOf)).toEqual(
        [8, 21, 25].map((level) => Math.max(level, jdks[0].major)),
      );
      expect(snapshot(root)).toEqual(before);
    });

    test("a newer API is an error at an older level", async () => {
      write(root, {
        "java17/src/main/java/Late.java": "class Late { Object first = java.util.List.of(1).getFirst(); }",
      });
      expect(await errorsOf(daemon)).toEqual([
        ...borrowed(21, 25),
        expect.stringContaining(unknown("method getFirst()")),
      ]);
      write(root, { "java17/src/main/java/Late.java": null });
    });

    test("a compact source file keeps the import that settles a name which two modules bring", async () => {
      const file = "java25/src/main/java/Compact.java";
      const code = (unused) =>
        `import module java.desktop;\nimport java.util.List;\n${unused}\nvoid main() { List<JButton> all; }\n`;
      write(root, { [file]: code("import java.util.Set;\n") });
      const { newErrors, diff } = await daemon.json("java_organize_imports", { file });
      write(root, { [file]: null });
      expect([newErrors, diff.match(/^[-+]import.*/gm)]).toEqual([[], ["-import java.util.Set;"]]);
    });

    test("a level that no JDK reaches is one message", async () => {
      edit(root, "java21/pom.xml", "release>21<", "release>26<");
      expect(await errorsOf(daemon)).toEqual([expect.stringMatching(/^Java 26 is needed by java21/), ...borrowed(25)]);
    });
  },
);
