import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parseArguments } from "../../dist/cli/common/tool-arguments.js";
import { main } from "../support/daemon.js";
import { project, read, repository, scratch, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { noPosixShell, onWindows } from "../support/platform.js";
import { configFile, user, withoutJvm } from "./support.js";

describe.skipIf(onWindows(noPosixShell))("connect", () => {
  const awkward = join(scratch("home"), `it's $HOME "ü"`);
  const { run, environment } = user(awkward);
  const cwd = project({});
  const printed = async (client, transport, ...args) =>
    (await run(["connect", client, "--transport", transport, ...args], { cwd })).stdout;
  /** The arguments that a pasted line gives to its program. */
  const pasted = (program, line) =>
    execFileSync("sh", ["-c", `${program}() { printf '%s\\n' "$@"; }\n${line}`], { env: environment() })
      .toString()
      .trimEnd()
      .split("\n");

  test("a shell line keeps awkward paths as they are, and reads the token from its file", async () => {
    const stdio = pasted("claude", await printed("claude", "stdio", "--root", cwd));
    expect(stdio.slice(0, 5)).toEqual(["mcp", "add", "java", "--env", `JAVA_LSP_MCP_HOME=${awkward}`]);
    expect(stdio.slice(-5)).toEqual(["--", process.execPath, main, "stdio", cwd]);
    const http = pasted("claude", await printed("claude", "http", "--port", "9000", "--host", "::1"));
    expect(http.slice(-3)).toEqual([
      "http://[::1]:9000/mcp",
      "--header",
      `Authorization: Bearer ${read(awkward, "token")}`,
    ]);
  });

  test("a token from a config file reaches the line without being shown", async () => {
    const line = await printed("curl", "http", "--config", configFile({ JAVA_LSP_MCP_TOKEN: "hunter2" }));
    expect(line).not.toContain("hunter2");
    expect(pasted("curl", line)).toContain("Authorization: Bearer hunter2");
  });

  test.each([
    ["opencode", "mcp"],
    ["cursor", "mcpServers"],
    ["vscode", "servers"],
  ])("%s gets JSON for both transports", async (client, key) => {
    const local = JSON.parse(await printed(client, "stdio", "--read-only"))[key].java;
    expect([local.command, local.args].flat()).toEqual(expect.arrayContaining([main, "stdio", "--read-only"]));
    const remote = await printed(client, "http");
    expect(JSON.parse(remote)[key].java.url).toBe("http://127.0.0.1:8092/mcp");
    expect(remote).not.toContain(read(awkward, "token"));
  });

  test("Codex gets what its bare environment would lack, and a name for each root that is fixed", async () => {
    const env = { XDG_STATE_HOME: "/my state", JAVA_HOME_21: "/jdk", HTTPS_PROXY: "http://me:hunter2@localhost" };
    const line = (await run(["connect", "codex", "--transport", "stdio"], { cwd, env })).stdout;
    expect(line).not.toContain("hunter2");
    const words = pasted("codex", `HTTPS_PROXY=${env.HTTPS_PROXY}\n${line}`);
    expect(words).toEqual(expect.arrayContaining(Object.entries(env).map((pair) => pair.join("="))));
    expect([words[2], words.at(-1)]).toEqual(["java", "stdio"]);
    const nameFor = async (root, transport) => pasted("codex", await printed("codex", transport, "--root", root))[2];
    const names = [await nameFor(cwd, "stdio"), await nameFor(cwd, "http"), await nameFor(project({}), "stdio")];
    expect(names).toEqual([
      expect.stringMatching(/^java-project-[\w-]+$/),
      names[0],
      expect.not.stringContaining(names[0]),
    ]);
  });

  test("an unknown client is told the known ones", async () => {
    const { code, stderr } = await run(["connect", "emacs"], { cwd });
    expect([code, stderr]).toEqual([1, expect.stringContaining("claude, opencode, codex, cursor, vscode, curl")]);
  });
});

describe("doctor", () => {
  const failures = ({ stdout }) =>
    [...stdout.matchAll(/^FAIL +(\w+).*(?:\n +.*)*?\n +Remedy: /gm)].map(([, name]) => name);

  test.skipIf(onWindows("files have no mode that keeps other users out"))(
    "gives a remedy for each failure",
    async () => {
      const taken = createServer().listen(0, "127.0.0.1");
      await once(taken, "listening");
      onTestFinished(() => void taken.close());
      const { home, run } = user(undefined, { JDTLS_JAVA_HOME: scratch("jdk"), JDTLS_HOME: scratch("jdtls") });
      chmodSync(join(write(home, { token: "mine" }), "token"), 0o644);
      const result = await run(["doctor", project({}), "--port", `${taken.address().port}`]);
      expect([result.code, failures(result)]).toEqual([1, ["JDKs", "jdtls", "token", "port"]]);
      expect(result.stdout).toMatch(/^skip +import/m);
    },
  );

  test("reports a bad setting and a cache that cannot be written", async () => {
    const { home, run } = user();
    expect(failures(await run(["doctor"], { env: { JAVA_LSP_MCP_PORT: "x" } }))).toEqual(["settings"]);
    write(home, { cache: "a file" });
    expect(failures(await run(["doctor", project({}), "--port", "0"]))).toEqual(["cache"]);
  });
});

test.runIf(isLong)("npm start serves the sample, or a folder named from where it was typed", async () => {
  const typedIn = project({ "app/A.java": "class A {}" });
  const served = async (...args) => {
    const env = user(undefined, withoutJvm).environment({ INIT_CWD: typedIn, JAVA_LSP_MCP_PORT: "0" });
    const child = spawn(process.execPath, ["dist/start.js", ...args], { cwd: repository, env });
    const [greeting] = await once(child.stdout, "data");
    child.kill();
    await once(child, "close");
    expect(String(greeting)).toMatch(/claude mcp add .*\$\(cat [^]*"\{?Bearer \{file:[^]*curl http/);
    return /^Serving (.*) at http/.exec(greeting)[1];
  };
  expect([await served(), await served("app")]).toEqual([join(repository, "fixtures/sample"), join(typedIn, "app")]);
});

test("the package carries the program and jdtls, and of the sources only the Java ones", () => {
  const options = { cwd: repository, encoding: "utf8", stdio: "pipe", shell: true };
  const listing = execFileSync("npm pack --dry-run --ignore-scripts --json", options);
  const paths = JSON.parse(listing.slice(listing.search(/^\[/m)))[0].files.map(({ path }) => path);
  const { version } = JSON.parse(read(repository, "vendor/jdtls.json"));
  expect(paths).toEqual(
    expect.arrayContaining([
      "dist/main.js",
      "src/jvm/javac/CompileServer.java",
      "vendor/jdtls.json",
      `vendor/jdtls-${version}.tar.gz`,
    ]),
  );
  expect(paths.filter((path) => /^(src(?!\/jvm)|test|fixtures)\//.test(path))).toEqual([]);
});

describe("arguments", () => {
  const properties = {
    text: { type: "string" },
    n: { type: "integer" },
    on: { type: "boolean" },
    names: { type: "array", items: { type: "string" } },
    rows: { type: "array", items: { type: "object" } },
    env: { type: "object", additionalProperties: { type: "string" } },
  };
  const parse = (...words) => parseArguments({ inputSchema: { properties } }, words);

  test.each([
    [["text=3", "n=3", "on=false"], { text: "3", n: 3, on: false }],
    [["text=a=b\nc", "on"], { text: "a=b\nc", on: true }],
    [["text=null", "n=", "on=2"], { text: "null", n: "", on: "2" }],
    [["names=Map<K, V>", "names=1"], { names: ["Map<K, V>", "1"] }],
    [['names=["a","b"]', 'rows={"a":1}'], { names: ["a", "b"], rows: [{ a: 1 }] }],
    [["names=[]"], { names: [] }],
    [["env=A=1", "env=URL=a=b", "env=B=", 'env={"C":"x=y"}'], { env: { A: "1", URL: "a=b", B: "", C: "x=y" } }],
  ])("%j", (words, args) => expect(parse(...words)).toEqual(args));

  test("a repeated or nameless one is refused", () => {
    expect(() => parse("n=1", "n=2")).toThrow("n is given twice");
    expect(() => parse("env=A")).toThrow("env=NAME=value");
    expect(() => parse("=1")).toThrow("key=value");
  });
});
