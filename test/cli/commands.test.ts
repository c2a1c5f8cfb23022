import { execFileSync } from "node:child_process";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { newHome } from "../support/daemon.js";
import { edit, fixture, project, read, snapshot, write } from "../support/files.js";
import { noPosixShell, noSignals, onWindows } from "../support/platform.js";
import { user } from "./support.js";

// With so short a wait, the first command is told `initializing` many times.
const someone = user(newHome(), { JAVA_LSP_MCP_WAIT_SECONDS: "1" });
const root = fixture("sample");
const untouched = snapshot(root);
const run = (...args) => someone.run(args, { cwd: root });
const order = "src/main/java/com/acme/Order.java";
const invoice = "src/main/java/com/acme/Invoice.java";

afterAll(someone.stopAll);

function restoreLater(path) {
  const before = read(root, path);
  onTestFinished(() => void write(root, { [path]: before }));
}

describe("call", () => {
  test("shows help without starting a daemon", async () => {
    expect((await run("call")).stdout).toMatch(/^ {2}java_references +Find who calls/m);
    const help = (await run("call", "references", "--help")).stdout;
    expect(help).toMatch(/^ {2}scope=all\|main\|test/m);
    expect(help).toMatch(/^ {2}limit=<n>/m);
    expect(await someone.daemons()).toEqual([]);
  });

  test("starts the daemon and waits for the import, as check does", async () => {
    const [answer, checked] = await Promise.all([run("call", "java_references", "symbol=Order#total"), run("check")]);
    expect(answer).toMatchObject({ code: 0, stderr: "" });
    expect(answer.stdout).toMatch(/^com\.acme\.Order#total\(\): 3 uses in 2 files\n/);
    expect(checked).toEqual({ code: 0, stdout: "", stderr: "0 errors\n" });
    expect(snapshot(root)).toEqual(untouched);
  });

  test("types its arguments, and prints data with --json", async () => {
    const args = [`file=${invoice}`, "line=15", "name=total", "includeDeclaration", "limit=2", "--json"];
    const { stdout } = await someone.run(["call", "references", "--root", root, ...args]);
    expect(JSON.parse(stdout)).toMatchObject({ totalItems: 4, limit: 2, nextOffset: 2 });
  });

  test.each([
    [["references", "symbol=Order#totl"], "symbol_not_found", "total"],
    [["references", "symbol=Order", "limit=many"], "invalid_arguments", "limit"],
    [["references", "symbl=Order"], "invalid_arguments", "unknown argument symbl"],
    [["references", "Order", "Invoice"], "invalid_arguments", "key=value"],
    [["referenses"], "invalid_arguments", "Did you mean java_references?"],
    [["status", "--timeout", "soon"], "invalid_arguments", "--timeout"],
  ])("%j fails with exit 1, in text and in JSON", async (args, type, cause) => {
    const message = expect.stringContaining(cause);
    expect(await run("call", ...args)).toEqual({ code: 1, stdout: "", stderr: message });
    const { code, stdout } = await run("call", ...args, "--json");
    expect([code, JSON.parse(stdout)]).toMatchObject([1, { status: "error", error: { type, message } }]);
  });
});

describe("check", () => {
  test("prints what an edit broke", async () => {
    restoreLater(order);
    edit(root, order, "public int total()", "public int sum()");
    const { code, stdout, stderr } = await run("check");
    const message = "cannot find symbol; symbol: method total(); location: variable order of type com.acme.Order";
    expect([code, stderr]).toEqual([1, "3 errors\n"]);
    expect(stdout).toContain(`${invoice}:15:27: ${message}\n${invoice}:19:22: ${message}\n`);
    expect(await run("check", "--only-new")).toEqual({
      code,
      stdout,
      stderr: "3 new errors (0 from the first build)\n",
    });
  });

  test("prints more errors than one page holds", async () => {
    const fields = Array.from({ length: 90 }, (_, at) => `Gone f${at};`).join("\n");
    const file = (_, at) => [`src/main/java/many/M${at}.java`, `package many; class M${at} {\n${fields}\n}`];
    write(root, Object.fromEntries(Array.from({ length: 12 }, file)));
    onTestFinished(() => void write(root, { "src/main/java/many": null }));
    const { stdout, stderr } = await run("check", "--all");
    expect([new Set(stdout.trim().split("\n")).size, stderr]).toEqual([1080, "1080 errors\n"]);
  });

  test("lists warnings on request, without failing", async () => {
    restoreLater(invoice);
    edit(root, invoice, "import java.io", "import java.util.Map; import java.io");
    const { code, stdout } = await run("check", "--severity", "warning");
    expect(code).toBe(0);
    expect(stdout).toContain(`${invoice}:3:8: warning: The import java.util.Map is never used\n`);
  });

  test("exits 2 when a file was not analysed, or the command is wrong", async () => {
    const huge = "src/main/java/Huge.java";
    write(root, { [huge]: " ".repeat(9 * 2 ** 20) });
    onTestFinished(() => void write(root, { [huge]: null }));
    const unsure = await run("check");
    expect(unsure).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("Huge.java") });
    expect(await run("doctor", "--port", "0")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/FAIL +import .*Huge\.java[^]*Remedy: /),
    });
    expect((await run("check", "--bogus")).code).toBe(2);
    expect((await run("check", "no/such/folder")).code).toBe(2);
  });

  test.skipIf(onWindows(noSignals))("exits 2 when the daemon does not answer in time", async () => {
    const [{ pid }] = await someone.daemons();
    process.kill(pid, "SIGSTOP");
    onTestFinished(() => void process.kill(pid, "SIGCONT"));
    const late = await run("check", "--timeout", "1");
    expect(late).toMatchObject({ code: 2, stderr: expect.stringContaining("No answer after 1 s") });
  });
});

test.skipIf(onWindows(noPosixShell))("the curl line that connect prints gets an answer", async () => {
  const { stdout } = await run("connect", "curl");
  const reply = execFileSync("sh", ["-c", stdout], { encoding: "utf8", stdio: "pipe" });
  expect(JSON.parse(reply).result.content[0].text).toMatch(/^0 errors/);
});

test("doctor passes a sound project, and leaves the daemons as it found them", async () => {
  const before = (await someone.daemons()).map(({ pid }) => pid);
  for (const each of [root, project({ "A.java": "class A {}" })]) {
    const { code, stdout } = await run("doctor", each, "--port", "0");
    const passed = stdout.match(/(?<=^ok +)\w+/gm);
    expect([code, passed]).toEqual([0, ["settings", "Node", "JDKs", "cache", "jdtls", "token", "port", "import"]]);
  }
  expect((await someone.daemons()).map(({ pid }) => pid)).toEqual(before);
});
