import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { maven, mvn } from "../import/tools.js";
import { places, startDaemon } from "../support/daemon.js";
import { commitAll, copyOf, edit, git, project, read, snapshot } from "../support/files.js";
import { isLong } from "../support/long.js";
import { dependency, publish, sources } from "./repository.js";

const app = "src/main/java/app/App.java";

describe.skipIf(!maven)("dependencies of a Maven project (needs Maven)", () => {
  let repository, group, root, daemon, original;
  const upgrade = (to, more = {}) => daemon.ask("java_upgrade", { library: `${group}:core`, to, ...more });
  const lines = (uses) => [...new Set(uses.map(({ range }) => range.start.line))];

  beforeAll(async () => {
    ({ group } = repository = publish());
    const pom = `\uFEFF<project>
	<modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>app</artifactId><version>1</version>
	<name>Größe 😀</name>
	<properties>
		<maven.compiler.release>11</maven.compiler.release>
		<core.version> <!-- 1.0 --> 1.0 </core.version>
	</properties>
	<repositories><repository><id>${group}</id><url>${repository.url}</url></repository></repositories>
	<dependencies>
		${dependency(group, "client", "1.0")}
		${dependency(group, "core", "${core.version}")}
		${dependency(group, "shaded", "1.0", "<scope>runtime</scope>")}
		${dependency("junit", "junit", "4.13.2", "<scope>test</scope>")}
	</dependencies>
	<build><plugins>
		<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
		<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin>
	</plugins></build>
</project>
`.replaceAll("\n", "\r\n");
    const matcher = "package app;\nclass Matchers { org.hamcrest.Matcher<String> matcher; }\n";
    root = commitAll(project({ ...sources, "pom.xml": pom, "src/test/java/app/Matchers.java": matcher }));
    original = read(root, "pom.xml");
    daemon = await startDaemon(root);
  });

  afterAll(async () => {
    await daemon?.stop();
    repository?.remove();
  });

  test("the overview marks what no code names, what is not declared, and classes in two jars", async () => {
    expect((await daemon.text("java_dependencies")).replaceAll(group, "g").split("\n")).toEqual([
      "4 declared libraries, and 1 used without being declared",
      "Declared and used:",
      "  g:client:1.0 compile: 2 uses",
      "  g:core:1.0 compile: 11 uses",
      "  junit:junit:4.13.2 test: 6 uses",
      "Declared, and no code names them. Any of them may still be loaded at run time:",
      "  g:shaded:1.0 runtime: is declared for run time",
      "Used without being declared:",
      "  org.hamcrest:hamcrest-core:1.3 test: 1 use, through junit",
      "Classes that two jars both supply. The first jar wins:",
      "  g:client:1.0 and g:shaded:1.0: 1 class, 1 with other bytes: client.Client",
    ]);
  });

  test("a library has its paths, the version that lost, its place, its uses and newer versions", async () => {
    const { items } = await daemon.json("java_dependencies", { library: "core" });
    expect(items).toMatchObject([
      {
        via: [["app"], ["app", `${group}:client:1.0`]],
        lost: [{ version: "0.9", askedBy: [`${group}:client:1.0`], reason: "the module's own declaration wins" }],
        declaredAt: { path: "pom.xml", line: 6 },
        newer: ["1.0.1", "1.1", "2.0", "3.0"],
      },
    ]);
    expect(items[0].types.map(({ symbol, places: at }) => [symbol, lines(at)])).toEqual([
      ["core.Text", [8, 12, 17]],
      ["core.Listener", [3, 4]],
      ["core.Box", [13]],
    ]);
  });

  test("hover and source fetch the library's sources", async () => {
    expect(await daemon.text("java_hover", { symbol: "core.Text#trim" })).toContain("Strings.strip(String) instead");
    expect(await daemon.json("java_source", { symbol: "core.Text#size" })).toMatchObject({ decompiled: false });
  });

  test("deprecations are grouped by member, with the replacement", async () => {
    const answer = await daemon.json("java_diagnostics", { category: "deprecation" });
    expect(places(answer)).toEqual([`${app}:8`]);
    expect(answer.members).toMatchObject([
      { symbol: "core.Text#trim(String)", count: 1, replacement: "core.Strings#strip(String)" },
    ]);
  });

  test("a preview groups the breaks by member, and changes neither the tree nor later answers", async () => {
    const before = snapshot(root);
    const { breaks, libraries, newErrors, applied } = await upgrade("2.0");
    expect(breaks.map(({ change, symbol, replacement, uses }) => [change, symbol, replacement, lines(uses)])).toEqual([
      ["removed", "core.Box", "core.boxes.Box", [3, 13]],
      ["changed", "core.Text#size(String)", undefined, [12]],
      ["removed", "core.Text#trim(String)", "core.Strings#strip(String)", [8]],
      ["deprecated", "core.Text#pad(String)", "String#concat", [17]],
    ]);
    expect(breaks[1].detail).toBe("its type is long, was int");
    expect([applied, lines(newErrors)]).toEqual([false, [3, 8, 12, 13]]);
    expect(libraries).toMatchObject([{ library: `${group}:twin`, to: "1.0" }]);
    expect((await upgrade("2.0", { apply: true })).error.type).toBe("would_break_build");
    expect(snapshot(root)).toEqual(before);
    expect((await daemon.json("java_diagnostics")).items).toEqual([]);
    expect(await daemon.text("java_classpath")).toContain(`${group}:core:1.0,`);
  });

  test("what no compile shows holds the change: a jar's call, a lost override, the Java level", async () => {
    const { breaks, possibleBreaks, newErrors, hazards } = await upgrade("3.0");
    expect(newErrors).toEqual([]);
    expect(breaks).toMatchObject([
      { change: "removed", symbol: "core.Listener#onStart()" },
      { change: "java_level", symbol: `${group}:core:3.0` },
      {
        change: "missing_at_run_time",
        symbol: "core.Text#inner()",
        callers: ["client.Client#send()"],
        reachedFrom: "app.App",
      },
    ]);
    expect(possibleBreaks).toMatchObject([{ symbol: "core.Text#rare()", callers: ["client.Client#idle()"] }]);
    expect(hazards).toHaveLength(3);
    expect((await upgrade("3.0", { apply: true })).error.type).toBe("refused");
  });

  test("test=true finds the test that an upgrade breaks", async () => {
    const { breaks, tests } = await upgrade("1.1", { test: true });
    expect(breaks).toEqual([]);
    expect(tests).toMatchObject({ passed: 1, newlyFailed: 1, failures: [{ symbol: "app.AppTest#pads()" }] });
    expect((await daemon.json("java_test", { runId: tests.runId })).failures).toHaveLength(1);
  });

  test("a bad version, a missing one and a library that the project does not set are errors", async () => {
    for (const to of ["1</version>", "${x}", "1.0 ", "[1,2)", "1.+", "LATEST", "../1", "1\n2", "1'"])
      expect((await upgrade(to)).error, to).toMatchObject({ type: "invalid_arguments", message: /one exact version/ });
    expect((await upgrade("1.0.2", { apply: true, force: true })).error.message).toContain(
      `The repositories have no version 1.0.2 of ${group}:core. The nearest are 1.0.1`,
    );
    expect((await daemon.failure("java_upgrade", { library: "hamcrest-core", to: "2.2" })).message).toContain(
      "is set by junit:junit:4.13.2, which asks for it",
    );
    expect(git(root, "status", "--porcelain")).toBe("");
  });

  test("a batch compiles the upgrade with its repairs, java_impact lists it, and one undo takes all back", async () => {
    const rule = (pattern, replacement) => ({ tool: "java_rewrite", arguments: { pattern, replacement } });
    const changes = [
      { tool: "java_upgrade", arguments: { library: "core", to: "2.0" } },
      rule("core.Text.trim($s)", "core.Strings.strip($s)"),
      rule("core.Text.size($s)", "(int) core.Text.size($s)"),
      rule("core.Box.zero()", "core.boxes.Box.zero()"),
    ];
    const { files, breaks } = await daemon.json("java_batch", { changes, apply: true });
    expect([files, breaks.map(({ change }) => change)]).toEqual([["pom.xml", app], ["deprecated"]]);
    expect(read(root, "pom.xml")).toBe(original.replace("--> 1.0 <", "--> 2.0 <"));
    expect(read(root, app)).toContain("import core.boxes.Box;");
    expect((await daemon.json("java_diagnostics")).items).toEqual([]);
    if (isLong) await mvn(copyOf(root), "test");
    expect((await daemon.json("java_impact")).libraries).toMatchObject([
      { library: `${group}:core`, from: "1.0", to: "2.0" },
      { library: `${group}:twin`, to: "1.0" },
    ]);
    expect(await daemon.json("java_undo")).toMatchObject({ files, newErrors: [] });
    expect(git(root, "status", "--porcelain")).toBe("");
  });

  test.runIf(isLong)("java_impact blames errors on a raised version, and names a changed Java level", async () => {
    edit(root, "pom.xml", "--> 1.0 <", "--> 2.0 <");
    edit(root, "pom.xml", "release>11<", "release>17<");
    const { levels, newErrors } = await daemon.json("java_impact");
    expect([levels, lines(newErrors)]).toEqual([[{ sourceSet: "app:main", from: 11, to: 17 }], [3, 8, 12, 13]]);
  });
});
