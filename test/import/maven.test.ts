import { cpSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startDaemon } from "../support/daemon.js";
import { edit, fixture, read, repository, scratch, snapshot, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { isWindows, lacksJunctions } from "../support/platform.js";
import { errorsOf, expectClean, jdkTool, lacks, maven, modulesOf, mvn, unknown, usesOf } from "./tools.js";

const money = "core/src/main/java/com/acme/core/Money.java";
const till = "app/src/main/java/com/acme/app/Till.java";
const allUses = ["Tip.java:6", "Till.java:8", "Price.java:7", "Masse.java:8"];
const restarts = async (daemon) => (await daemon.json("java_status")).restarts;

describe("a build of several modules, under an awkward path", () => {
  // On Windows, Java cannot be given a path that the system's code page cannot spell.
  const root = join(scratch(), isWindows ? "mes projets é" : "mes projets é 项目");
  let daemon, before;
  beforeAll(async () => {
    cpSync(join(repository, "fixtures/maven"), root, { recursive: true });
    const link = join(scratch(), "link");
    if (!lacksJunctions()) symlinkSync(root, link, "junction");
    before = snapshot(root);
    daemon = await startDaemon(existsSync(link) ? link : root);
  });
  afterAll(() => daemon.stop());

  test("has no false errors, finds uses across modules and leaves no trace", async () => {
    await expectClean(daemon);
    expect(await usesOf(daemon, "Money#cents")).toEqual(allUses);
    expect(snapshot(root)).toEqual(before);
  });

  test("reads each module in its declared encoding", async () => {
    const text = await daemon.text("java_references", { symbol: "Money#cents" });
    expect(text).toContain("7:28 价格: return '元' + Money.cents(2);");
    expect(text).toContain('8:39 größe: return "Maß".length() + Money.cents(umlaut);');
    expect(await daemon.text("java_hover", { symbol: "Masse#größe" })).toContain("größe()");
  });

  test("the status lists modules, source roots and uncovered files", async () => {
    const { app, latin } = await modulesOf(daemon);
    expect(app).toMatchObject({ kind: "maven", folder: "app", level: 17, dependsOn: ["core"] });
    expect(app.sourceRoots.filter((each) => each.test).map(({ folder }) => folder)).toEqual(["app/src/test/java"]);
    expect(latin.sourceRoots).toEqual([{ folder: "latin/src/main/java", test: false, encoding: "ISO-8859-1" }]);
    expect(await daemon.text("java_status")).toContain("1 source file not compiled:\n  scripts/Release.java");
  });

  test("a file outside every source root is outlined, and says so", async () => {
    const text = await daemon.text("java_document_symbols", { file: "scripts/Release.java" });
    expect(text).toMatch(/^Warning: scripts\/Release.java is outside every source root[^]*static void main/);
  });

  test("an edited pom is reimported in place", async () => {
    const pom = read(root, "app/pom.xml");
    edit(root, "app/pom.xml", "<version>3.17.0</version>", "<version>3.17.0</version><scope>test</scope>");
    expect(await errorsOf(daemon)).toContain(`${till}: ${unknown("variable StringUtils")}`);
    write(root, { "app/pom.xml": pom });
    await expectClean(daemon);
    write(root, { "core/src/main/java/Point.java": "record Point(int x) {}" });
    edit(root, "pom.xml", "release>17<", "release>11<");
    expect((await errorsOf(daemon)).join()).toContain("Point.java");
    edit(root, "pom.xml", "release>11<", "release>17<");
    await expectClean(daemon);
    write(root, { "core/src/main/java/Point.java": null });
    expect(await restarts(daemon)).toBe(0);
  });

  test("a missing dependency heads every answer, and explains its errors only", async () => {
    const [pom, source] = [read(root, "app/pom.xml"), read(root, till)];
    edit(root, "app/pom.xml", "3.17.0", "0.0.404");
    edit(root, till, "public String total", "Typo typo;\n    public String total");
    const missing = "org.apache.commons:commons-lang3:0.0.404";
    expect(await daemon.text("java_references", { symbol: "Money#cents" })).toMatch(
      new RegExp(`^Warning: Missing dependency ${missing}.*\\n.*4 uses`),
    );
    const { items } = await daemon.json("java_diagnostics", { file: till });
    expect(items.map(({ message, cause }) => [message.replace(/; location.*/, ""), cause])).toEqual([
      ["package org.apache.commons.lang3 does not exist", `missing dependency ${missing}`],
      [unknown("class Typo"), undefined],
      [unknown("variable StringUtils"), `missing dependency ${missing}`],
    ]);
    write(root, { "app/pom.xml": pom, [till]: source });
    await expectClean(daemon);
  });

  test("generated sources that no step of the build claims are searched, outlast a clean, and explain errors", async () => {
    const generated = "core/target/generated-sources/parser/com/acme/parser";
    const type = (name) => `package com.acme.parser;\npublic class ${name} {}\n`;
    const user = "core/src/main/java/User.java";
    const causes = async () => (await daemon.json("java_diagnostics")).items.map(({ cause }) => cause);
    write(root, {
      [user]: "import com.acme.parser.Lexer;\nclass User { Lexer lexer; }",
      [`${generated}/Lexer.java`]: type("Lexer"),
    });
    expect(await causes()).toEqual(Array(2).fill(expect.stringContaining("declared in generated sources")));
    write(root, { "core/target": null });
    expect(await usesOf(daemon, "Lexer")).toEqual(["User.java:1", "User.java:2"]);
    write(root, { [`${generated}/Scanner.java`]: type("Scanner") });
    expect(await causes()).toEqual([undefined, undefined]);
    write(root, { [user]: null, "core/target": null });
  });

  test.skipIf(!isLong || lacks("Maven", maven))(
    "Maven beside the daemon changes no answer, and still fails on broken code",
    async () => {
      await mvn(root, "compile");
      await expectClean(daemon);
      await mvn(root, "clean");
      await expectClean(daemon);
      expect(await usesOf(daemon, "Money#cents")).toEqual(allUses);
      edit(root, money, "euros * 100", "dollars * 100");
      expect(await errorsOf(daemon)).toEqual([`${money}: ${unknown("variable dollars")}`]);
      await expect(mvn(root, "compile")).rejects.toMatchObject({
        stdout: expect.stringContaining("cannot find symbol"),
      });
      edit(root, money, "dollars * 100", "euros * 100");
    },
  );

  test("a Kotlin source that the build does not compile declares nothing, as in the build", async () => {
    write(root, {
      "core/src/main/kotlin/Rates.kt": "package com.acme.core\n\ndata class Rate(val percent: Int)\n",
      "core/src/main/java/com/acme/core/Tax.java": "package com.acme.core;\nclass Tax { Rate rate; }\n",
    });
    const { warnings, items } = await daemon.json("java_diagnostics");
    expect([warnings, items.map(({ cause }) => cause)]).toEqual([undefined, [undefined]]);
    expect((await daemon.json("java_references", { symbol: "Tax" })).warnings).toEqual([
      expect.stringMatching(/^The build does not compile 1 Kotlin file \(Rates.kt\)/),
    ]);
    write(root, { "core/src/main/kotlin": null, "core/src/main/java/com/acme/core/Tax.java": null });
    await expectClean(daemon);
  });

  test.runIf(isLong)("added and removed modules are imported, and broken poms leave navigation working", async () => {
    const parent = (version) =>
      `<parent><groupId>com.acme</groupId><artifactId>maven-parent</artifactId><version>${version}</version></parent>`;
    const pom = read(root, "app/pom.xml");
    edit(root, "pom.xml", "<module>gbk</module>", "<module>extra</module>");
    write(root, {
      gbk: null,
      "extra/pom.xml": pom.replace(/<parent>[^]*<\/parent>/, parent("0.0.404")).replace(">app<", ">extra<"),
      "extra/src/main/java/Extra.java":
        "class Extra {\n  int cents = com.acme.core.Money.cents(true ? 1 : 2);\n  Typo typo;\n}",
      "app/pom.xml": pom.replace("</dependencies>", ""),
    });
    const errors = await errorsOf(daemon);
    expect(errors[0]).toMatch(/^The Maven build failed, so its last good import is used/);
    expect(errors.slice(1)).toEqual([
      expect.stringMatching(/^app\/pom.xml: .*(parse|Malformed)/),
      expect.stringMatching(/^extra\/pom.xml: .*Non-resolvable parent POM/),
    ]);
    expect(await usesOf(daemon, "Money#cents")).toEqual(["Tip.java:6", "Till.java:8", "Masse.java:8"]);
    edit(root, "extra/pom.xml", "0.0.404", "${revision}");
    edit(root, "extra/src/main/java/Extra.java", "Typo", "String");
    write(root, { "app/pom.xml": pom });
    await expectClean(daemon);
    expect(Object.keys(await modulesOf(daemon)).sort()).toEqual(["app", "core", "extra", "latin"]);
  });
});

test.runIf(isLong)("a root that is one module gets its parent and the siblings that it needs", async () => {
  const top = fixture("maven");
  const before = snapshot(top);
  const daemon = await startDaemon(join(top, "app"));
  try {
    await expectClean(daemon);
    expect(Object.keys(await modulesOf(daemon)).sort()).toEqual(["app", "core"]);
    expect(await usesOf(daemon, "Money#cents")).toEqual(["Tip.java:6", "Till.java:8"]);
    expect(snapshot(top)).toEqual(before);
    edit(top, money, "cents", "pennies");
    expect(await errorsOf(daemon)).toHaveLength(2);
  } finally {
    await daemon.stop();
  }
});

test.skipIf(lacksJunctions())(
  "the user's settings.xml holds, offline, and a jar that is installed again is seen",
  async () => {
    const [home, work] = [scratch("user"), scratch("jar")];
    const folder = join(home, "repository/example/greeter/1.0-SNAPSHOT");
    const coordinates = (name) =>
      `<groupId>example</groupId><artifactId>${name}</artifactId><version>1.0-SNAPSHOT</version>`;
    const pom = (name, rest = "") => `<project><modelVersion>4.0.0</modelVersion>${coordinates(name)}${rest}</project>`;
    const install = async (method) => {
      write(work, { "Greeter.java": `package example; public class Greeter { public void ${method}() {} }` });
      await jdkTool("javac", work, "--release", "8", "-d", ".", "Greeter.java");
      write(folder, { "greeter-1.0-SNAPSHOT.pom": pom("greeter") });
      await jdkTool("jar", work, "cf", join(folder, "greeter-1.0-SNAPSHOT.jar"), "example");
    };
    await install("hello");
    // Offline, the import needs Maven's own plugins, which the imports above have fetched.
    const usual = join(homedir(), ".m2/repository");
    for (const name of readdirSync(usual).filter((each) => each !== "example")) {
      symlinkSync(join(usual, name), join(home, "repository", name), "junction");
    }
    write(home, {
      ".m2/settings.xml": `<settings><offline>true</offline><localRepository>${join(home, "repository")}</localRepository></settings>`,
    });
    const root = write(scratch(), {
      "pom.xml": pom(
        "user",
        `<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties><dependencies><dependency>${coordinates("greeter")}</dependency></dependencies>`,
      ),
      "src/main/java/User.java": "class User { { new example.Greeter().hello(); } }",
    });
    const daemon = await startDaemon(root, { env: { HOME: home, USERPROFILE: home } });
    try {
      await expectClean(daemon);
      await install("goodbye");
      expect(await errorsOf(daemon)).toEqual([`src/main/java/User.java: ${unknown("method hello()")}`]);
    } finally {
      await daemon.stop();
    }
  },
);
