import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { gradle } from "../import/tools.js";
import { startDaemon } from "../support/daemon.js";
import { commitAll, git, project, read } from "../support/files.js";
import { isLong } from "../support/long.js";
import { publish, sources } from "./repository.js";

// Each question about another version is a run of Gradle, so these belong to the long tests.
describe.runIf(gradle && isLong)("dependencies of a Gradle project (needs Gradle)", () => {
  let group, root, daemon;
  const upgrade = (to, more = {}) => daemon.ask("java_upgrade", { library: "core", to, ...more });

  beforeAll(async () => {
    const repository = publish();
    ({ group } = repository);
    root = commitAll(
      project({
        ...sources,
        "settings.gradle": "rootProject.name = 'app'\n",
        "gradle/libs.versions.toml": `[versions]\ncore = "1.0"\n\n[libraries]\ncore = { module = "${group}:core", version.ref = "core" }\n`,
        "build.gradle": `plugins { id 'java' }
repositories { maven { url = '${repository.url}' }; mavenCentral() }
dependencies {
  implementation libs.core
  implementation '${group}:client:1.0'
  testImplementation 'junit:junit:4.13.2'
}\n`,
      }),
    );
    daemon = await startDaemon(root);
  });

  afterAll(() => daemon?.stop());

  test("a library has its paths, the version that lost, its place and newer versions", async () => {
    expect((await daemon.json("java_dependencies", { library: "core" })).items).toMatchObject([
      {
        scope: "compile",
        via: [["app"], ["app", `${group}:client:1.0`]],
        lost: [{ version: "0.9", reason: "Gradle takes the highest of the requests" }],
        declaredAt: { path: "gradle/libs.versions.toml", line: 2 },
        newer: ["1.0.1", "1.1", "2.0", "3.0"],
      },
    ]);
  });

  test("hover fetches the sources", async () => {
    expect(await daemon.text("java_hover", { symbol: "org.junit.Assert#assertNull(Object)" })).toContain("is null");
  });

  test("breaks, failing tests and a missing version are found", async () => {
    expect((await upgrade("3.0")).breaks.map(({ symbol }) => symbol)).toContain("core.Text#inner()");
    expect((await upgrade("1.1", { test: true })).tests.failures).toMatchObject([{ symbol: "app.AppTest#pads()" }]);
    expect((await upgrade("7")).error.message).toContain("The repositories have no version 7");
  });

  test("an upgrade is applied and undone", async () => {
    expect(await upgrade("1.0.1", { apply: true })).toMatchObject({ applied: true, breaks: [] });
    expect(read(root, "gradle/libs.versions.toml")).toContain('core = "1.0.1"');
    expect(await daemon.text("java_classpath")).toContain(`${group}:core:1.0.1`);
    await daemon.json("java_undo");
    expect(git(root, "status", "--porcelain")).toBe("");
  });
});
