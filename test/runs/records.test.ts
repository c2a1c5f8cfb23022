import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { lacks, maven } from "../import/tools.js";
import { startDaemon, symbols } from "../support/daemon.js";
import { commitAll, edit, git, project, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { jupiter, sources } from "./support.js";

const dependencies = [
  "org.junit.jupiter:junit-jupiter:6.0.3",
  "org.mockito:mockito-junit-jupiter:5.20.0",
  "org.springframework:spring-context:7.0.5",
  "org.springframework:spring-test:7.0.5",
  "com.tngtech.archunit:archunit:1.4.1",
].map((each) => {
  const [group, artifact, version] = each.split(":");
  return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></dependency>`;
});

const springTest = (
  name,
  code,
) => `${jupiter}@org.springframework.test.context.junit.jupiter.SpringJUnitConfig(App.class)
class ${name} { @org.springframework.beans.factory.annotation.Autowired Prices prices; @Test void a() { ${code} } }`;

const mockTest = (name, code) => `${jupiter}import static org.mockito.Mockito.*;
@org.junit.jupiter.api.extension.ExtendWith(org.mockito.junit.jupiter.MockitoExtension.class)
class ${name} { @Test void a() { ${code} } }`;

const files = {
  // A class inherits from those that ran before it.
  ".mvn/maven.config": "-Dsurefire.runOrder=alphabetical",
  "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>t</groupId><artifactId>p</artifactId><version>1</version>
  <properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
  <dependencies>${dependencies.join("")}</dependencies>
  <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version></plugin></plugins></build></project>`,
  ...sources({
    "main/app.App":
      "@org.springframework.context.annotation.Configuration @org.springframework.context.annotation.ComponentScan class App { }",
    "main/app.Prices": `@org.springframework.stereotype.Component class Prices { Integer known;
  int get() { if (known == null) known = Rates.load(); return known; } }`,
    "main/app.Rates": "class Rates { static int load() { return 1; }\n static int unused() { return 2; } }",
    "main/app.Clock":
      "final class Clock { int now() { return 3; }\n int zone() { return 4; }\n static int epoch() { return 5; } }",
    "main/layers.Core": 'public class Core { String text() { return "1"; } }',
    "main/layers.Web": "public class Web { }",
    "test/app.AMockTest": mockTest(
      "AMockTest",
      `Clock clock = mock(Clock.class); when(clock.now()).thenReturn(9); assertEquals(9, clock.now());
  try (var statics = mockStatic(Clock.class)) { assertEquals(0, Clock.epoch()); }`,
    ),
    "test/app.ASpyTest": mockTest("ASpyTest", "assertEquals(4, spy(new Clock()).zone());"),
    "test/app.ArchTest": `${jupiter}class ArchTest { @Test void a() {
  com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses().should().dependOnClassesThat().haveSimpleName("Web")
    .check(new com.tngtech.archunit.core.importer.ClassFileImporter().importPackages("layers")); } }`,
    "test/app.FirstTest": springTest("FirstTest", "assertEquals(1, prices.get());"),
    "test/app.SecondTest": springTest("SecondTest", "assertEquals(1, prices.get());"),
    "test/app.ZClockTest": `${jupiter}class ZClockTest { @Test void a() { assertEquals(3, new Clock().now()); } }`,
  }),
};

describe.skipIf(!isLong || lacks("Maven", maven))("records under frameworks", () => {
  let daemon, root;
  beforeAll(async () => {
    root = commitAll(project(files));
    daemon = await startDaemon(root);
    expect(await daemon.json("java_test", { all: true })).toMatchObject({ state: "passed", passed: 6 });
  });
  afterEach(() => [git(root, "reset", "-q", "--hard"), git(root, "clean", "-fdq")]);
  afterAll(() => daemon.stop());

  const spring = ["app.FirstTest", "app.SecondTest"];
  // JUnit prepares a Spring test before it reports the class's start, so later classes inherit what Spring scans.
  const fromSpringOn = [...spring, "app.ZClockTest"];

  test.each([
    ["what fills a cache in a shared Spring bean", "app/Rates", "return 1", "return 7", spring],
    ["code that Spring scanned and nothing ran", "app/Rates", "return 2", "return 7", []],
    [
      "an annotation that Spring's scan finds",
      "app/Rates",
      "class",
      "@org.springframework.stereotype.Component class",
      fromSpringOn,
    ],
    [
      "a new class in a folder that Spring and ArchUnit list",
      "app/New",
      undefined,
      "package app; class New { }",
      ["app.ArchTest", ...fromSpringOn],
    ],
    ["a method of a class that Mockito has rewritten", "app/Clock", "return 3", "return 7", ["app.ZClockTest"]],
    ["a method that a spy ran", "app/Clock", "return 4", "return 7", ["app.ASpyTest"]],
    ["code that only ArchUnit read", "layers/Core", '"1"', '"" + new Web()', ["app.ArchTest"]],
  ])("%s", async (_name, type, from, to, expected) => {
    const path = `src/main/java/${type}.java`;
    if (from === undefined) write(root, { [path]: to });
    else edit(root, path, from, to);
    expect(symbols(await daemon.json("java_affected_tests"))).toEqual(expected);
  });
});
