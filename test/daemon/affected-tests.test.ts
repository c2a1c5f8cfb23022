import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { startDaemon, symbols } from "../support/daemon.js";
import { commitAll, edit, fixture, git, read, write } from "../support/files.js";
import { hasMaven } from "../support/lang3.js";

const main = "src/main/java/lib";

describe.skipIf(!hasMaven)("affected tests (needs mvn)", () => {
  let daemon, root;
  beforeAll(async () => (daemon = await startDaemon((root = commitAll(fixture("junit"))))));
  afterEach(() => [git(root, "checkout", "-q", "."), git(root, "clean", "-fdq")]);
  afterAll(() => daemon.stop());

  /** Runs a Maven command line, and returns the tests that ran and those that failed. */
  function run(command) {
    const reports = "target/surefire-reports";
    for (const folder of [reports, "target/classes"]) rmSync(join(root, folder), { recursive: true, force: true });
    const env = { ...process.env, MAVEN_OPTS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" };
    spawnSync("sh", ["-c", `${command} -q -DforkCount=0`], { cwd: root, env });
    const cases = readdirSync(join(root, reports))
      .filter((name) => name.endsWith(".xml"))
      .flatMap((name) => [
        ...read(root, `${reports}/${name}`).matchAll(
          /<testcase name="(\w+)" classname="([^"]+)"[^>]*>\s*(<failure|<error)?/g,
        ),
      ]);
    const names = (some) => some.map(([, name, type]) => `${type}#${name}`).sort();
    return { ran: names(cases), failed: names(cases.filter((match) => match[3])) };
  }

  test.each([
    ["Book", "now - year", "now + year"],
    ["Book", "year - other.year", "other.year - year"],
    ["Book", '" ("', '" ["'],
    ["Book", "this.year = year", "this.year = year + 1"],
    ["Text", "text.trim()", "text"],
    ["Text", "substring(0, 1)", "substring(0, 2)"],
    ["DailyFee", "CENTS = 20", "CENTS = 25"],
    ["DailyFee", "days * CENTS", "days + CENTS"],
    ["Loan", "allowedDays = 14", "allowedDays = 15"],
    ["Loan", "+= 7", "+= 6"],
  ])("in %s, %s to %s: the command runs every failing test, and fewer than all", async (type, from, to) => {
    edit(root, `${main}/${type}.java`, from, to);
    const { command } = await daemon.json("java_affected_tests");
    const [all, selected] = [run("mvn test"), run(command)];
    expect(all.failed).not.toEqual([]);
    expect(selected.failed).toEqual(all.failed);
    expect(selected.ran.length).toBeLessThan(all.ran.length);
  });

  test("a symbol selects the tests that reach that member, not all that use its type", async () => {
    expect(await daemon.text("java_affected_tests", { symbol: "Loan#renew" }))
      .toContain(`lib.Loan#renew(): 1 of 6 test classes affected
lib.RenewalTest
Run: mvn test -Dtest=lib.RenewalTest
`);
    expect(symbols(await daemon.json("java_affected_tests", { symbol: "Shelf#add" }))).toEqual([
      "lib.InheritedShelfTest",
      "lib.ShelfTest",
    ]);
  });

  test.each([
    ["a comment", () => edit(root, `${main}/Loan.java`, "public void", "/* why */ public void"), 0],
    ["a document", () => write(root, { "README.md": "Hello" }), 0],
    ["a resource", () => write(root, { "src/main/resources/fees.properties": "a=1" }), 6],
    ["a deleted class", () => write(root, { [`${main}/Loan.java`]: null }), 2],
    ["a changed signature", () => edit(root, `${main}/Loan.java`, "renew()", "renew(int weeks)"), 2],
    [
      "a new TestNG class",
      () =>
        write(root, {
          "src/test/java/lib/NgTest.java":
            "package lib; @org.testng.annotations.Test public class NgTest { public void a() {} }",
        }),
      1,
    ],
  ])("%s", async (_name, change, expected) => {
    change();
    const { totalItems, command } = await daemon.json("java_affected_tests");
    expect({ totalItems, hasCommand: command !== null }).toEqual({ totalItems: expected, hasCommand: expected > 0 });
  });

  test("a name that the shell would expand stays text", async () => {
    write(root, {
      "src/test/java/lib/Cost$HOMETest.java":
        "package lib; class Cost$HOMETest { @org.junit.jupiter.api.Test void a() {} }",
    });
    const { command } = await daemon.json("java_affected_tests");
    expect(spawnSync("sh", ["-c", `echo ${command}`], { encoding: "utf8" }).stdout).toBe(
      "mvn test -Dtest=lib.Cost$HOMETest\n",
    );
  });
});
