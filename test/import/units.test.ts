import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join, win32 } from "node:path";
import { expect, test } from "vitest";
import { jdkForLevel, runtimesOf } from "../../dist/base/levels.js";
import { admits } from "../../dist/build/module.js";
import { jdkFaults, warningsOf } from "../../dist/build/project/faults.js";
import { javaRangeOf, jdkForGradle } from "../../dist/build/invocation/gradle-launchers.js";
import { buildsAmong } from "../../dist/files/builds.js";
import { generatorFolderOf } from "../../dist/files/exclusions.js";
import { Mirror } from "../../dist/files/mirror.js";
import { spelledPath } from "../../dist/files/path-guard.js";
import { readPom } from "../../dist/files/pom.js";
import { isUnder } from "../../dist/files/source-roots.js";
import { Sync } from "../../dist/files/sync.js";
import { fetchLombok } from "../../dist/jdtls/fetch.js";
import { project, read, scratch, write } from "../support/files.js";

const jdksOf = (...majors) => {
  const installed = majors.map((major) => ({ major, home: `/jdk${major}` }));
  return { server: installed[0], usual: installed[0], installed };
};

async function mirrored(root) {
  const mirror = new Mirror(scratch("mirror"), root);
  const sync = new Sync(root, mirror, []);
  await sync.open();
  return { mirror, sync, paths: () => [...mirror.files.keys()].sort() };
}

test.each([
  ["src\\a\\B.java", "C:\\work\\my app\\src\\a\\B.java"],
  ["c:\\work\\my app\\B.java", "c:\\work\\my app\\B.java"],
  ["C:/work/my app/B.java", "C:\\work\\my app\\B.java"],
  ["file:///c%3A/work/my%20app/%C3%A9.java", "c:\\work\\my app\\é.java"],
  ["D:\\B.java", "D:\\B.java"],
  ["..\\B.java", "C:\\work\\B.java"],
])("on Windows, %s spells %s", (given, path) => {
  expect(spelledPath("C:\\work\\my app", given, win32)).toBe(path);
});

test("only the outermost builds count, and none among data", () => {
  const paths = [
    "a/pom.xml",
    "a/build.gradle",
    "a/b/pom.xml",
    "c/settings.gradle.kts",
    "c/d/build.gradle",
    "e/.classpath",
  ];
  paths.push("META-INF/maven/g/a/pom.xml", "src/test/resources/pom.xml", "f/.classpath", "f/.project", "../pom.xml");
  const builds = buildsAmong(new Map(paths.map((path) => [path, {}])));
  expect(builds.map(({ kind, folder }) => `${kind} ${folder}`)).toEqual(["maven a", "gradle c", "eclipse f"]);
});

test("folders above the root hold what climbs no higher", () => {
  expect([".", "a", "../a", "../../a"].map((path) => isUnder("..", path))).toEqual([true, true, true, false]);
  expect([".", "..a", "..", "../a"].map((path) => isUnder(".", path))).toEqual([true, true, false, false]);
  expect(["a", "a/b", "ab"].map((path) => isUnder("a", path))).toEqual([true, true, false]);
});

test("a source root's patterns are Ant's", () => {
  const root = { folder: "src", including: ["**/*.java"], excluding: ["old/", "**/*Draft?.java"] };
  const paths = ["A.java", "a/old/A.java", "old/a/A.java", "a/MyDraft1.java", "a/Draft.java"];
  expect(paths.map((path) => admits(root, `src/${path}`))).toEqual([true, true, false, false, true]);
});

test("a pom reads the same with a BOM, CRLF, HTML entities, Latin-1 and backslashes", () => {
  const text = (name) =>
    `<?xml version="1.0"?>\r\n<project><name>${name}</name><!-- <modules><module>x</module></modules> -->\r\n<modules><module> a\\b </module></modules></project>`;
  for (const content of [`\uFEFF${text("&oslash;")}`, Buffer.from(text("ø"), "latin1")]) {
    expect(readPom(project({ "pom.xml": content }), "pom.xml").modules).toEqual(["a/b/pom.xml"]);
  }
});

test("each Gradle gets a JDK that it runs on", () => {
  expect(["6.9", "7.6.4", "8.10.2", "9.0.0", "9.3.1"].map((version) => javaRangeOf(version).newest)).toEqual([
    15, 19, 23, 24, 25,
  ]);
  const jdks = jdksOf(25, 8, 17, 21);
  expect(["6.9", "8.4", "8.5", "9.3.1"].map((version) => jdkForGradle(version, jdks).major)).toEqual([8, 17, 21, 25]);
  expect(jdkForGradle("7.0", jdksOf(21))).toBeUndefined();
});

test("a level gets the oldest JDK that reaches it, but none older than JAVA_EXECUTABLE's", () => {
  const jdks = jdksOf(25, 8, 17);
  expect([8, 11, 21, 26].map((level) => jdkForLevel(level, jdks).major)).toEqual([8, 17, 25, 25]);
  expect(runtimesOf({ ...jdks, project: jdks.installed[2] }).map(({ major }) => major)).toEqual([17, 25]);
});

test("a missing JDK is one message for all the modules that need it", () => {
  const modules = [25, 25, 17].map((level, index) => ({ name: `m${index}`, level }));
  expect(warningsOf(jdkFaults(modules, jdksOf(21)))).toEqual([
    { code: "missing_jdk", message: expect.stringMatching(/^Java 25 is needed by m0, m1, but it is not installed/) },
  ]);
});

test.each([
  ["a/target/generated-sources/antlr4/p/A.java", "a/target/generated-sources/antlr4"],
  ["build/generated/source/proto/main/java/A.java", "build/generated/source/proto"],
  ["build/tool/build/generated/A.java", "build/tool/build/generated"],
])("%s is the output of the generator at %s", (path, folder) => {
  expect(generatorFolderOf(path)).toBe(folder);
});

test("of a build's output only generated sources are mirrored, until their module goes", async () => {
  const kept = ["m/pom.xml", "m/src/target/A.java", "m/target/generated-sources/g/B.java"];
  const left = [
    "m/.classpath",
    "m/.settings/a.prefs",
    "m/target/classes/c.txt",
    "m/target/generated-sources/annotations/C.java",
  ];
  const root = project(Object.fromEntries([...kept, ...left].map((path) => [path, ""])));
  const { sync, paths } = await mirrored(root);
  const after = async (files) => {
    write(root, files);
    sync.isBehind(performance.now());
    await sync.apply();
    return paths();
  };
  expect(paths()).toEqual(kept);
  expect(await after({ "m/target": null })).toEqual(kept);
  await sync.open();
  expect(paths()).toEqual(kept);
  expect(await after({ m: null })).toEqual([]);
});

test("Lombok counts as used only where code names it", async () => {
  const { mirror } = await mirrored(
    project({
      "A.java": "\uFEFFimport lombok.Data;",
      "B.java": "package b;\n@lombok.Value class B {}",
      "C.java": '/** See @lombok.Data. */\nclass C { String s = "import lombok.Data;"; }',
    }),
  );
  expect(["A", "B", "C"].map((name) => mirror.files.get(`${name}.java`).usesLombok)).toEqual([true, true, false]);
});

test("Lombok is downloaded only with its pinned checksum", async () => {
  const server = createServer((_request, response) => response.end("jar")).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    const pin = { version: "1", url: `http://127.0.0.1:${server.address().port}/`, sha256: "0" };
    const [folder, env] = [scratch(), { PATH: "", HOME: scratch() }];
    const jar = join(folder, "lombok.jar");
    await expect(fetchLombok(pin, jar, env)).rejects.toThrow(/SHA-256/);
    expect(existsSync(jar)).toBe(false);
    await fetchLombok({ ...pin, sha256: createHash("sha256").update("jar").digest("hex") }, jar, env);
    expect([readdirSync(folder), read(folder, "lombok.jar")]).toEqual([["lombok.jar"], "jar"]);
  } finally {
    server.close();
  }
});
