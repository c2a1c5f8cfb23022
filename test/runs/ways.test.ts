import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { processTree } from "../../bench/measure.js";
import { commandLineOf } from "../../src/base/processes.js";
import { lacks, maven } from "../import/tools.js";
import { cleanEnv, main, startDaemon } from "../support/daemon.js";
import { commitAll, edit, git, project, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { lacksPowerShell, onWindows } from "../support/platform.js";
import { dependency, module } from "./maven-project.js";
import { jupiter, outcomesOf, sources } from "./support.js";

const junit5 = dependency("org.junit.jupiter:junit-jupiter:5.11.4");
const junit4 = dependency("junit:junit:4.13.2");
const passing = (name) => `${jupiter}class ${name} { @Test void a() {} }`;
const withPlugin = (pom, plugin) => pom.replace("<plugins>", `<plugins>${plugin}`);
const top = (modules) => `<project><modelVersion>4.0.0</modelVersion>
<groupId>t</groupId><artifactId>top</artifactId><version>7</version><packaging>pom</packaging>
<modules>${modules.map((name) => `<module>${name}</module>`).join("")}</modules>
<properties><maven.compiler.release>17</maven.compiler.release><project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin></plugins></build></project>`;

/** Each module has one thing that decides how its tests run. */
const files = {
  "pom.xml": top(["kit", "scan", "three", "step", "silent", "modular", "logging"]),
  "kit/pom.xml": module("kit", [dependency("org.junit.jupiter:junit-jupiter:5.11.4", "compile")]),
  "scan/pom.xml": module("scan", [dependency("t:kit:7")], "<dependenciesToScan><d>t:kit</d></dependenciesToScan>"),
  "three/pom.xml": module("three", [dependency("junit:junit:3.8.1")]),
  "step/pom.xml": withPlugin(
    module("step", [junit5]),
    `<plugin><groupId>org.codehaus.mojo</groupId><artifactId>build-helper-maven-plugin</artifactId><version>3.6.0</version>
<executions><execution><phase>process-test-classes</phase><goals><goal>reserve-network-port</goal></goals>
<configuration><portNames><name>port</name></portNames></configuration></execution></executions></plugin>`,
  ),
  "silent/pom.xml": module("silent", [junit5, junit4]),
  "modular/pom.xml": withPlugin(
    module("modular", [dependency("org.junit.jupiter:junit-jupiter-api:5.11.4"), junit4]),
    `<plugin><groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId><version>0.8.14</version>
<executions><execution><goals><goal>prepare-agent</goal></goals></execution></executions></plugin>`,
  ),
  "logging/pom.xml": module(
    "logging",
    [junit5],
    "<argLine>-Djava.util.logging.config.file=${project.basedir}/logging.properties</argLine>",
    `<filters><filter>src/main/resources/values.properties</filter></filters>
<testResources><testResource><directory>data</directory><filtering>true</filtering></testResource></testResources>`,
  ),
  "logging/logging.properties": ".level=INFO",
  "logging/data/db.txt": "${env.WAYS_DB} ${host}",
  "logging/src/main/resources/values.properties": "host=old",
  "modular/src/main/java/module-info.java": "module m { uses Runnable; provides Runnable with m.Task; }",
  ...sources({
    "kit/main/k.ContractTest": `${jupiter}public class ContractTest { @Test void holds() { fail("broken"); } }`,
    "scan/test/s.OwnTest": passing("OwnTest"),
    "scan/test/s.OtherTest": passing("OtherTest"),
    "three/test/o.OldTest":
      'public class OldTest extends junit.framework.TestCase { public void testIt() { fail("old"); } }',
    "step/test/p.StepTest": passing("StepTest"),
    "silent/test/q.NewTest": passing("NewTest"),
    "silent/test/q.ForgottenTest": "public class ForgottenTest { @org.junit.Test public void a() {} }",
    "modular/main/m.Task": `public class Task implements Runnable {
  public void run() {}
  static long providers() { return java.util.ServiceLoader.load(Runnable.class).stream().count(); }
}`,
    "modular/test/m.TaskTest": `${jupiter}class TaskTest {
  @Test void isProvided() { assertEquals(1, Task.providers()); }
  @Test void hasJacoco() throws Exception { Task.class.getDeclaredMethod("$jacocoInit", java.lang.invoke.MethodHandles.Lookup.class, String.class, Class.class); }
}`,
    "modular/test/m.VintageTest": "public class VintageTest { @org.junit.Test public void a() {} }",
    "logging/test/l.LevelTest": `${jupiter}import java.util.logging.*; class LevelTest {
  @Test void isQuiet() { assertFalse(Logger.getLogger("x").isLoggable(Level.FINE)); }
  @Test void db() throws Exception { fail(new String(getClass().getResourceAsStream("/db.txt").readAllBytes())); }
}`,
  }),
};

describe.skipIf(lacks("Maven", maven))("the way in which Maven's tests run", () => {
  let daemon, root;
  beforeAll(async () => (daemon = await startDaemon((root = commitAll(project(files))))));
  afterEach(() => [git(root, "checkout", "-q", "."), git(root, "clean", "-fdq")]);
  afterAll(() => daemon.stop());

  const run = (args) => daemon.json("java_test", { each: true, ...args });

  test("a module with JaCoCo and the Vintage engine that Surefire adds runs directly, on the module path", async () => {
    const result = await run({ tests: ["m"] });
    expect(result.ranBy).toBe("direct");
    expect(outcomesOf(result)).toEqual([
      "m.TaskTest#hasJacoco passed",
      "m.TaskTest#isProvided passed",
      "m.VintageTest#a passed",
    ]);
  });

  test.skipIf(lacksPowerShell())(
    "the JVM that waits serves the next run, although JaCoCo has made its file there",
    async () => {
      const pidTest = `${jupiter}class PidTest { @Test void a() { fail("" + ProcessHandle.current().pid()); } }`;
      write(root, sources({ "modular/test/m.PidTest": pidTest }));
      const pidOfRun = async () => Number((await run({ tests: ["PidTest"] })).failures[0].message);
      const first = await pidOfRun();
      const isWaiting = (pid) => pid !== first && /\bjava\b.*javalspmcp\.Runner/.test(commandLineOf(pid) ?? "");
      const hasFile = () =>
        readdirSync(join(daemon.home, "cache/roots"), { recursive: true }).some((path) => path.endsWith("jacoco.exec"));
      await expect
        .poll(() => processTree(daemon.child.pid).some(isWaiting) && hasFile(), { timeout: 60_000 })
        .toBe(true);
      const waiting = processTree(daemon.child.pid).filter(isWaiting);
      expect(waiting).toContain(await pidOfRun());
    },
  );

  test("a watch works in a named module", async () => {
    const watch = { at: "Task#providers", expressions: ["Task.class.getModule().getName()"] };
    const { hits } = await run({ tests: ["TaskTest#isProvided"], watch });
    expect(hits.map(({ values }) => Object.values(values))).toEqual([['"m"']]);
  });

  test("the JVM that waits is not used after a file that it has read has changed", async () => {
    expect((await run({ tests: ["LevelTest#isQuiet"] })).state).toBe("passed");
    expect((await run({ tests: ["LevelTest#isQuiet"] })).state).toBe("passed");
    write(root, { "logging/logging.properties": ".level=FINE" });
    expect((await run({ tests: ["LevelTest#isQuiet"] })).state).toBe("failed");
  });

  test("a resource in a folder that is new reaches the next run", async () => {
    write(root, { "modular/src/test/resources/junit-platform.properties": "junit.jupiter.conditions.deactivate=*" });
    write(root, sources({ "modular/test/m.OffTest": `${jupiter}@Disabled class OffTest { @Test void a() {} }` }));
    expect(await run({ tests: ["OffTest"] })).toMatchObject({ ranBy: "direct", passed: 1, skipped: 0 });
  });

  test.skipIf(onWindows("the test searches the cache with grep"))(
    "a filtered resource gets today's values and the run's variable, which is not stored",
    async () => {
      const resource = async () =>
        (await run({ tests: ["LevelTest#db"], env: { WAYS_DB: "secret-4711" } })).failures[0].message;
      expect(await resource()).toBe("secret-4711 old");
      write(root, { "logging/src/main/resources/values.properties": "host=new" });
      expect(await resource()).toBe("secret-4711 new");
      const search = () =>
        spawnSync("grep", ["-rl", "secret-4711", `${daemon.home}/cache/roots`], { encoding: "utf8" });
      await expect.poll(() => search().stdout, { timeout: 60_000 }).toBe("");
    },
  );

  test.each([
    ["StepTest", "the step build-helper-maven-plugin:reserve-network-port"],
    ["OwnTest", "Surefire's dependenciesToScan"],
  ])("a direct run of %s says first that it lacks %s", async (name, lack) => {
    const text = await daemon.text("java_test", { tests: [name], coverage: true });
    expect(text.split("\n")[0]).toBe(
      `Warning: coverage needs a direct run, which goes without ${lack}, so it may differ from the build.`,
    );
  });

  test("what is not understood goes through Maven, which runs the tests that only it knows", async () => {
    edit(root, "scan/src/test/java/s/OwnTest.java", "{}", "{ assertTrue(true); }");
    const result = await run({});
    expect(result).toMatchObject({
      ranBy: "maven",
      ranByReason: expect.stringContaining("Surefire's dependenciesToScan"),
    });
    expect(outcomesOf(result)).toEqual(expect.arrayContaining(["k.ContractTest#holds failed", "s.OwnTest#a passed"]));
    expect(outcomesOf(result)).not.toContain("s.OtherTest#a passed");
  });

  test("JUnit 3 runs, through Maven", async () => {
    expect(await run({ tests: ["OldTest"] })).toMatchObject({
      ranBy: "maven",
      failures: [{ symbol: "o.OldTest#testIt()", path: "three/src/test/java/o/OldTest.java", frames: [{ line: 2 }] }],
    });
  });

  test("a class with test methods and no result is no pass", async () => {
    expect(await run({ tests: ["q"], via: "direct" })).toMatchObject({
      state: "incomplete",
      warningCodes: ["tests_left_out"],
    });
    const warnings = ["No engine ran the test methods of q.ForgottenTest. The build does not run them either."];
    expect(await run({ tests: ["q"] })).toMatchObject({ ranBy: "maven", passed: 1, warnings });
    expect(await run({ tests: ["q"] })).toMatchObject({ ranBy: "direct", passed: 1, warnings });
  });

  test("a forced direct run that leaves tests out exits with 2", async () => {
    write(root, { "logging/src/test/java/l/LevelTest.java": `package l; ${passing("LevelTest")}` });
    const env = cleanEnv({ JAVA_LSP_MCP_HOME: daemon.home });
    const { status, stderr } = spawnSync(process.execPath, [main, "test", "--all", "--via", "direct"], {
      cwd: root,
      encoding: "utf8",
      env,
    });
    expect(status).toBe(2);
    expect(stderr).toContain("The build may run tests that a direct run does not, in scan:test@default-test, three:");
  });
});

test.runIf(isLong && maven)("a Quarkus test runs directly", async () => {
  const quarkus = (name, scope) => dependency(`io.quarkus:${name}:3.27.0`, scope);
  const bom = quarkus("quarkus-bom", "import").replace("<scope>", "<type>pom</type><scope>");
  const pom = module("app", [quarkus("quarkus-arc", "compile"), quarkus("quarkus-junit5", "test")]);
  const daemon = await startDaemon(
    project({
      "pom.xml": top(["app"]),
      "app/pom.xml": pom.replace(
        "<dependencies>",
        `<dependencyManagement><dependencies>${bom}</dependencies></dependencyManagement><dependencies>`,
      ),
      ...sources({
        "app/main/a.Greeter":
          '@jakarta.enterprise.context.ApplicationScoped public class Greeter { public String greet() { return "hi"; } }',
        "app/test/a.GreeterTest": `${jupiter}@io.quarkus.test.junit.QuarkusTest class GreeterTest {
  @jakarta.inject.Inject Greeter greeter;
  @Test void greets() { assertEquals("hi", greeter.greet()); }
}`,
      }),
    }),
  );
  try {
    expect(await daemon.json("java_test", { all: true })).toMatchObject({
      ranBy: "direct",
      state: "passed",
      passed: 1,
    });
  } finally {
    await daemon.stop();
  }
});
