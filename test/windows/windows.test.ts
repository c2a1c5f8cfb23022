// What goes wrong on Windows more than elsewhere. On other systems these run only with `npm run test:long`.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { user } from "../cli/support.js";
import { gradle, lacks, maven } from "../import/tools.js";
import { main, newHome } from "../support/daemon.js";
import { fixture, read, scratch, snapshot, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { isWindows, lacksJunctions, underWine } from "../support/platform.js";
import { isRunning } from "../support/processes.js";

const crlf = (text) => text.replaceAll("\n", "\r\n");
const deepPackage = Array.from({ length: 9 }, (_, index) => `a_long_name_for_the_package_${index}`);
const deepFile = `src/${deepPackage.join("/")}/Deep.java`;
const sources = {
  "src/shop/Größe.java": crlf(
    "package shop;\n\npublic class Größe {\n    public static int cents() {\n        return 3;\n    }\n    static int grams;\n}\n",
  ),
  [deepFile]: crlf(
    `package ${deepPackage.join(".")};\n\npublic class Deep {\n    public static void main(String[] args) {\n        System.out.println(shop.Größe.cents() + " " + System.getProperty("who").equals("Jörg"));\n    }\n}\n`,
  ),
  "src/shop/Scale.java": crlf("package shop;\n\nclass Scale {\n    int shown = Größe.grams;\n}\n"),
  "data/real/note.txt": "linked",
  "src/shop/Note.java": `package shop;\nclass Note { public static void main(String[] args) throws Exception { System.out.println(java.nio.file.Files.readString(java.nio.file.Path.of("data/link/note.txt"))); } }\n`,
};

describe.runIf(isWindows || isLong)("a user called Jörg, whose project lies on another drive if there is one", () => {
  let someone, drive, root;
  const call = async (name, ...args) =>
    JSON.parse((await someone.run(["call", name, "--json", "--root", root, ...args])).stdout);

  beforeAll(() => {
    someone = user(newHome("Jörg Müller"), { JAVA_LSP_MCP_WAIT_SECONDS: "500", JAVA_LSP_MCP_CALL_SECONDS: "550" });
    drive = process.env.TEST_OTHER_DRIVE ? mkdtempSync(join(process.env.TEST_OTHER_DRIVE, "test-")) : scratch();
    root = write(join(drive, "Jörgs Café & Co"), sources);
  });

  afterAll(async () => {
    await someone.stopAll();
    rmSync(drive, { recursive: true, maxRetries: 5 });
  });

  test("check names an error in a file whose path has more than 260 characters", async () => {
    expect(join(root, deepFile).length).toBeGreaterThan(260);
    expect(await someone.run(["check", root])).toMatchObject({ code: 0 });
    write(root, { [deepFile]: sources[deepFile].replace("cents", "pence") });
    const { code, stdout } = await someone.run(["check", root]);
    write(root, { [deepFile]: sources[deepFile] });
    expect([code, stdout.split(": ")[0]]).toEqual([1, `${deepFile}:5:39`]);
  });

  test("a program runs, with a letter outside ASCII in an option", async () => {
    const result = await call("run", "symbol=Deep", "jvmArgs=-Dwho=Jörg");
    expect(result).toMatchObject({ exitCode: 0, output: expect.stringMatching(/^3 true\r?$/m) });
  });

  test.skipIf(lacksJunctions())("a run's copy has the project's link to a folder", async () => {
    const link = join(root, "data/link");
    symlinkSync(join(root, "data/real"), link, "junction");
    onTestFinished(() => rmSync(link));
    expect((await call("run", "symbol=Note")).output).toMatch(/^linked\r?$/m);
  });

  async function renameAndUndo(name, file) {
    const before = snapshot(root);
    expect((await call("references", `Größe#${name}`)).items.map(({ path }) => path)).toEqual([file]);
    expect(await call("rename", `Größe#${name}`, "newName=other", "apply")).toMatchObject({ applied: true });
    expect(read(root, file)).toBe(sources[file].replace(name, "other"));
    await call("undo");
    expect(snapshot(root)).toEqual(before);
  }

  test("a rename keeps CRLF, and its undo restores every byte", () => renameAndUndo("grams", "src/shop/Scale.java"));

  test.skipIf(underWine("Wine 8 cannot give the real name of a path of more than 260 characters"))(
    "so does one in a file with a long path",
    () => renameAndUndo("cents", deepFile),
  );

  test.runIf(isWindows)(
    "a change to a file that another process holds open fails whole, and works once that has ended",
    async () => {
      const before = snapshot(root);
      // Java opens a file as most editors do: others may read it, but not replace it.
      const holder = write(scratch(), {
        "Hold.java": `class Hold { public static void main(String[] args) throws Exception { try (var file = new java.io.FileInputStream(args[0])) { System.out.println("held"); System.in.read(); } } }`,
      });
      const java = spawn(join(process.env.JAVA_HOME, "bin", "java"), ["Hold.java", join(root, "src/shop/Größe.java")], {
        cwd: holder,
      });
      await once(java.stdout, "data");
      const { error } = await call("rename", "Größe#grams", "newName=other", "apply");
      java.stdin.end();
      await once(java, "close");
      expect(error).toMatchObject({ type: "io_error", message: expect.stringContaining("Größe.java") });
      expect(snapshot(root)).toEqual(before);
      expect(await call("rename", "Größe#grams", "newName=other", "apply")).toMatchObject({ applied: true });
      await call("undo");
    },
  );

  test("the stdio bridge answers", async () => {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [main, "stdio"],
        cwd: root,
        env: someone.environment(),
      }),
    );
    const { content } = await client.callTool({ name: "java_definition", arguments: { symbol: "Größe#cents" } });
    await client.close();
    expect(content[0].text).toContain("src/shop/Größe.java\n  4:23");
  });

  test("init sets the hooks up, and a hook tells of a new error", async () => {
    expect(await someone.run(["init", "claude", "--root", root])).toMatchObject({ code: 0 });
    expect(JSON.parse(readFileSync(join(root, ".mcp.json"), "utf8")).mcpServers).toHaveProperty("java");
    expect(read(root, ".claude/settings.json")).toContain("hook claude");
    const hook = (name) =>
      someone.run(["hook", "claude"], {
        input: JSON.stringify({ hook_event_name: name, session_id: "one", cwd: root }),
      });
    await hook("SessionStart");
    await someone.run(["check", root]);
    write(root, { "src/shop/Bad.java": "package shop;\r\nclass Bad { Gone gone; }\r\n" });
    await someone.run(["check", root]);
    const { stdout } = await hook("PostToolUse");
    write(root, { "src/shop/Bad.java": null });
    expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toContain(
      "src/shop/Bad.java:2: cannot find symbol",
    );
  });

  test("stop returns when the daemon and its JVMs are gone", async () => {
    await call("hover", "Größe#cents");
    const { pid, jdtlsPid } = await call("status");
    const pids = [pid, jdtlsPid];
    expect(pids.map(isRunning)).toEqual([true, true]);
    expect(await someone.run(["stop", root])).toMatchObject({ code: 0 });
    // The daemon exits just after it has given up its root.
    expect(isRunning(jdtlsPid)).toBe(false);
    await expect.poll(() => isRunning(pid), { timeout: 60_000 }).toBe(false);
  });

  test.skipIf(lacks("Maven", maven))(
    "Maven is found by its launcher, and runs tests directly and by itself",
    async () => {
      const project = fixture("junit");
      for (const via of ["direct", "build"])
        expect(await someone.run(["test", "BookTest", "--via", via, "--root", project])).toMatchObject({
          code: 0,
          stderr: "",
          stdout: expect.stringMatching(/\d passed/),
        });
      await someone.run(["stop", project]);
    },
  );

  test.skipIf(lacks("Gradle", gradle))("Gradle is found by its launcher, and describes a build", async () => {
    const project = write(scratch("a build"), {
      "settings.gradle": crlf("rootProject.name = 'till'\n"),
      "build.gradle": crlf("plugins { id 'java' }\nsourceSets.main.java.srcDirs = ['code']\n"),
      "code/Till.java": "class Till { Gone gone; }\n",
    });
    expect(await someone.run(["check", project])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^code\/Till.java:1:14: /),
      stderr: "1 error\n",
    });
    await someone.run(["stop", project]);
  });
});
