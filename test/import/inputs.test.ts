/** When the build tool is asked again. These tests read builds with the real tools, but start no daemon. */
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test, vi } from "vitest";
import { loadConfig } from "../../dist/base/config.js";
import { chooseJdks } from "../../dist/base/jdks.js";
import { BuildModelCache } from "../../dist/build/model-cache.js";
import { Mirror } from "../../dist/files/mirror.js";
import { RepositoryCache } from "../../dist/files/repository-cache.js";
import { Sync } from "../../dist/files/sync.js";
import { cleanEnv, newHome } from "../support/daemon.js";
import { commitAll, git, project, read, scratch, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { compilerArgs, plugin, pom } from "../verdict/support.js";
import { noPosixShell, onWindows } from "../support/platform.js";
import { gradle, jdk, lacks } from "./tools.js";

const home = newHome();
afterAll(() => vi.unstubAllEnvs());

/** What a daemon holds for a root. Starting again with the same `base` is a restart. */
async function start(root, file, base = scratch("mirror")) {
  const config = loadConfig({ defaultRoot: root, env: cleanEnv({ JAVA_LSP_MCP_HOME: home }) });
  const mirror = new Mirror(base, root);
  const sync = new Sync(root, mirror, []);
  const shelf = new RepositoryCache(config);
  const readings = new BuildModelCache(mirror, sync, chooseJdks(config.settings), config, shelf);
  await sync.open();
  const build = { kind: file === "pom.xml" ? "maven" : "gradle", folder: ".", file };
  const ask = async () => {
    if (sync.isBehind(performance.now())) await sync.apply();
    let runs = 0;
    const reading = await readings.read(build, new AbortController().signal, () => runs++);
    expect(reading.failure).toBeUndefined();
    const main = reading.report.projects[0].sets[0];
    return { ...reading, runs, flags: main.arguments.filter((each) => each.startsWith("-A")).join(" ") };
  };
  return { mirror, sync, shelf, ask, restart: () => start(root, file, base) };
}

function filesHolding(text, folder) {
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile() && readFileSync(file).includes(text));
}

const ordinaryEdits = {
  "src/main/java/A.java": "class A { int edited; }",
  "src/main/java/p/Added.java": "package p; class Added {}",
  "src/main/java/Gone.java": null,
  "src/main/resources/data.sql": "select 2;",
  "src/test/java/FirstTest.java": "class FirstTest {}",
  "src/test/resources/first.txt": "",
  "NOTES.md": "",
};
const sources = {
  "src/main/java/A.java": "class A {}",
  "src/main/java/Gone.java": "class Gone {}",
  "src/main/resources/data.sql": "select 1;",
};

describe("a Maven build", () => {
  const settings = join(scratch("settings"), "settings.xml");
  const settingsWith = (value) =>
    `<settings><profiles><profile><id>s</id><activation><activeByDefault>true</activeByDefault></activation><properties><site>${value}</site></properties></profile></profiles></settings>`;
  const root = project({
    ...sources,
    ".gitignore": ".local/\n",
    ".mvn/jvm.config": "-Dhosts=localhost|*.corp\\x\n",
    "pom.xml": pom("inputs", {
      properties: { mode: "usual" },
      compiler: compilerArgs("-Adb=${env.INPUTS_DB}", "-Amode=${mode}", "-Ahosts=${hosts}", "-Asite=${site}"),
      rest: `<profiles><profile><id>local</id><activation><file><exists>.local/on</exists></file></activation><properties><mode>local</mode></properties></profile>
<profile><id>ci</id><activation><property><name>env.INPUTS_CI</name></property></activation></profile></profiles>`,
    }),
  });
  let daemon;

  test("depends on the variables that it names, set or not, and stores none of their values", async () => {
    commitAll(root);
    write(join(settings, ".."), { "settings.xml": settingsWith("one") });
    vi.stubEnv("MAVEN_ARGS", `-gs ${settings}`);
    vi.stubEnv("INPUTS_DB", "s3cret-database");
    vi.stubEnv("INPUTS_UNUSED", "1");
    daemon = await start(root, "pom.xml");
    const { flags, variables, runs } = await daemon.ask();
    expect([flags, runs]).toEqual(["-Adb=s3cret-database -Amode=usual -Ahosts=localhost|*.corp\\x -Asite=one", 1]);
    expect(variables.filter((name) => /^(INPUTS_|PATH$|\*)/.test(name))).toEqual(["INPUTS_CI", "INPUTS_DB"]);
    expect(readdirSync(daemon.shelf.pathOf("models"))).toHaveLength(1);
    expect([daemon.mirror.base, daemon.shelf.pathOf()].flatMap((each) => filesHolding("s3cret", each))).toEqual([]);
  });

  test("is not read again for sources, resources, other variables, a restart or another worktree", async () => {
    const { key, flags } = await daemon.ask();
    write(root, ordinaryEdits);
    vi.stubEnv("INPUTS_UNUSED", "2");
    expect(await daemon.ask()).toMatchObject({ runs: 0, key });
    daemon = await daemon.restart();
    expect(await daemon.ask()).toMatchObject({ runs: 0, key, flags });
    const worktree = join(scratch(), "other");
    git(root, "worktree", "add", "-q", worktree);
    expect(await (await start(worktree, "pom.xml")).ask()).toMatchObject({ runs: 0, flags });
  });

  test("is read again when a variable has another value after a restart", async () => {
    vi.stubEnv("INPUTS_DB", "other");
    daemon = await daemon.restart();
    expect(await daemon.ask()).toMatchObject({ runs: 1, flags: expect.stringContaining("-Adb=other ") });
  });

  test("sees a profile's file come and go in an ignored dot folder", async () => {
    write(root, { ".local/on": "", ".local/unread": "" });
    expect(await daemon.ask()).toMatchObject({ runs: 1, flags: expect.stringContaining("-Amode=local") });
    expect([...daemon.mirror.files.keys()].filter((path) => path.startsWith(".local"))).toEqual([".local/on"]);
    rmSync(join(root, ".local"), { recursive: true });
    daemon = await daemon.restart();
    expect((await daemon.ask()).flags).toContain("-Amode=usual");
  });

  test("sees a settings file outside the tree change", async () => {
    expect(daemon.sync.isBehind(performance.now())).toBe(false);
    write(join(settings, ".."), { "settings.xml": settingsWith("two") });
    expect(daemon.sync.isBehind(performance.now())).toBe(true);
    expect(await daemon.ask()).toMatchObject({ runs: 1, flags: expect.stringContaining("-Asite=two") });
  });

  test.runIf(isLong && !lacks("a JDK 8", jdk(8)))("is recorded on Java 8", async () => {
    vi.stubEnv("JAVA_HOME", jdk(8));
    const old = project({
      ...sources,
      "pom.xml": pom("old", {
        properties: { "maven.compiler.release": undefined },
        compiler: compilerArgs("-Adb=${env.INPUTS_DB}"),
      }),
    });
    const { report, variables, isRecorded } = await (await start(old, "pom.xml")).ask();
    vi.unstubAllEnvs();
    expect([report.jdk.major, isRecorded, variables.filter((name) => /^INPUTS_|\*/.test(name))]).toEqual([
      8,
      true,
      ["INPUTS_DB"],
    ]);
  });
});

test.runIf(isLong && !onWindows(noPosixShell))(
  "a generator that starts a program depends on every file but the Java sources",
  async () => {
    const step = `<executions><execution><phase>generate-sources</phase><goals><goal>exec</goal></goals>
<configuration><executable>sh</executable><arguments><argument>.tools/generate.sh</argument></arguments></configuration></execution></executions>`;
    const root = project({
      ...sources,
      ".tools/generate.sh": "mkdir -p target && cp schema.txt target/copy.txt\n",
      "schema.txt": "one",
      "pom.xml": pom("spawning", { plugins: plugin("exec-maven-plugin:3.5.0", step, "org.codehaus.mojo") }),
    });
    const { ask, mirror } = await start(root, "pom.xml");
    expect((await ask()).variables).toContain("*");
    write(root, { "src/main/java/A.java": "class A { int edited; }" });
    expect((await ask()).runs).toBe(0);
    write(root, { "schema.txt": "two" });
    expect([(await ask()).runs, read(mirror.root, "target/copy.txt")]).toEqual([1, "two"]);
  },
);

describe.skipIf(lacks("Gradle", gradle))("a Gradle build", () => {
  const folder = project({
    ...Object.fromEntries(Object.entries(sources).map(([path, text]) => [`main/${path}`, text])),
    "main/settings.gradle": "rootProject.name = 'inputs'\nif (file('with').exists()) includeBuild('../' + 'lib')\n",
    "main/deps.properties": "version=1\n",
    "main/templates/Made.java": "class Made {}",
    "main/build.gradle": `plugins { id 'java' }
def deps = new Properties()
file('deps.properties').withInputStream { deps.load(it) }
[System.getenv('INPUTS_A'), System.getenv()['INPUTS_B'], providers.environmentVariable('INPUTS_C').orNull]
compileJava.options.compilerArgs += ["-Aversion=$deps.version", "-Aopts=\${System.getProperty('opts')}"]
sourceSets.main.java.srcDir tasks.register('generate', Copy) { from 'templates', 'later'; into 'build/made' }
sourceSets.main.java.srcDirs '.hidden', '../common'
test { environment System.getenv() }
`,
    "main/.hidden/Hidden.java": "class Hidden {}",
    "common/Common.java": "class Common {}",
    "lib/settings.gradle": "rootProject.name = 'lib'\n",
    "lib/build.gradle": "plugins { id 'java' }\n",
    "lib/src/main/java/Lib.java": "class Lib {}",
  });
  const root = join(folder, "main");
  let daemon;

  test("depends on the variables that its scripts ask for, and not on sources and resources", async () => {
    vi.stubEnv("GRADLE_OPTS", '-Dopts="a b|c"');
    daemon = await start(root, "settings.gradle");
    const { flags, variables, runs } = await daemon.ask();
    expect([flags, runs]).toEqual(["-Aversion=1 -Aopts=a b|c", 1]);
    expect(variables.filter((name) => /^(INPUTS_|PATH$|\*)/.test(name))).toEqual(["INPUTS_A", "INPUTS_B", "INPUTS_C"]);
    write(root, ordinaryEdits);
    expect((await daemon.ask()).runs).toBe(0);
  });

  test("has its source roots mirrored, also in a dot folder and above the root", () => {
    expect([...daemon.mirror.files.keys()]).toEqual(
      expect.arrayContaining([".hidden/Hidden.java", "../common/Common.java"]),
    );
  });

  test("is read again when a file changes that a script reads", async () => {
    write(root, { "deps.properties": "version=2\n" });
    expect(await daemon.ask()).toMatchObject({ runs: 1, flags: expect.stringContaining("-Aversion=2") });
  });

  test.runIf(isLong)("runs a generator again for an input that it has seen before, and for a new one", async () => {
    write(root, { "templates/Made.java": "class Made { int more; }" });
    await daemon.ask();
    expect(read(daemon.mirror.root, "build/made/Made.java")).toContain("more");
    write(root, { "later/Later.java": "class Later {}" });
    await daemon.ask();
    expect(daemon.mirror.files.has("build/made/Later.java")).toBe(true);
  });

  test.runIf(isLong)("is given an included build above the root whose path is computed", async () => {
    mkdirSync(join(root, "with"));
    expect((await daemon.ask()).report.projects.map(({ name }) => name)).toEqual(["inputs", "lib"]);
    expect(daemon.mirror.files.has("../lib/src/main/java/Lib.java")).toBe(true);
    daemon = await daemon.restart();
    expect((await daemon.ask()).runs).toBe(0);
    write(folder, { "lib/settings.gradle": "rootProject.name = 'renamed'\n" });
    expect((await daemon.ask()).report.projects.map(({ name }) => name)).toEqual(["inputs", "renamed"]);
  });
});
