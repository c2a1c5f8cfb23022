import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { errorsOf, gradle, lacks, usesOf } from "../import/tools.js";
import { startDaemon } from "../support/daemon.js";
import { commitAll, edit, fixture, git, write } from "../support/files.js";
import { isLong } from "../support/long.js";

const common = `repositories { mavenCentral() }
dependencies {
  testImplementation 'org.junit.jupiter:junit-jupiter:5.9.0'
  testRuntimeOnly 'org.junit.platform:junit-platform-launcher:1.9.0'
}
test { useJUnitPlatform() }
`;
const scala = "report/src/main/scala/Report.scala";

describe.skipIf(!isLong || lacks("Gradle", gradle))("a Gradle build with Kotlin, Groovy and Scala beside Java", () => {
  let root, daemon;

  beforeAll(async () => {
    root = write(fixture("languages"), {
      "pom.xml": null,
      "till/pom.xml": null,
      "specs/pom.xml": null,
      "settings.gradle":
        "pluginManagement { repositories { mavenCentral() } }\nrootProject.name = 'shop'\ninclude 'till', 'specs', 'report'\n",
      "till/build.gradle": `plugins { id 'org.jetbrains.kotlin.jvm' version '2.2.21' }\n${common}`,
      "specs/build.gradle": `plugins { id 'groovy' }\n${common}dependencies {
  testImplementation project(':till'), 'org.spockframework:spock-core:2.3-groovy-4.0'
}\n`,
      "report/build.gradle": `plugins { id 'scala' }\nrepositories { mavenCentral() }\ndependencies {
  implementation project(':till'), 'org.scala-lang:scala-library:2.13.16'
}\n`,
      "specs/src/test/groovy/RowsSpec.groovy":
        "class RowsSpec extends spock.lang.Specification {\n  def rows() {\n    expect: n > 0\n    where: n << [1, 2]\n  }\n}\n",
      [scala]:
        "package report\n\nobject Report {\n  def line(till: shop.Till): String =\n    till.getSum.toString\n}\n",
    });
    daemon = await startDaemon(commitAll(root), { env: { JAVA_LSP_MCP_LOG_LEVEL: "debug" } });
    expect(await errorsOf(daemon)).toEqual([]);
  });

  afterAll(async () => {
    await daemon.stop();
    expect(git(root, "status", "--porcelain", "--ignored")).toBe("");
  });

  test("uses are found in all of them, and their tests run directly", async () => {
    expect(await usesOf(daemon, "Till#getSum")).toEqual([
      "Report.scala:5",
      "Receipt.java:5",
      "App.kt:11",
      "Rates.kt:11",
      "TillTest.java:10",
    ]);
    expect(await daemon.json("java_test", { all: true })).toMatchObject({ passed: 5, failed: 0, ranBy: "direct" });
  });

  test("each compiler's errors come with their files", async () => {
    edit(root, scala, "getSum", "getSam");
    edit(root, "specs/src/test/groovy/shop/RefundSpecTest.groovy", "new Till", "new Tll");
    edit(root, "till/src/test/kotlin/RateTest.kt", "free()", "fre()");
    expect(await errorsOf(daemon)).toEqual([
      expect.stringMatching(/^report\S+Report.scala: value getSam is not a member of shop.Till/),
      "specs/src/test/groovy/shop/RefundSpecTest.groovy: unable to resolve class Tll",
      "till/src/test/kotlin/RateTest.kt: Unresolved reference 'fre'.",
    ]);
    expect(daemon.output.stderr).not.toContain("asking the build tool");
    git(root, "checkout", "--", ".");
  });
});
