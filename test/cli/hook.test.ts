import { afterAll, expect, test } from "vitest";
import { newHome } from "../support/daemon.js";
import { commitAll, edit, project, snapshot, write } from "../support/files.js";
import { junitJars } from "../support/shop.js";
import { user } from "./support.js";

/** jdtls waits for a debugger, and so never starts. Hooks must not need it. */
const someone = user(newHome(), {
  JDTLS_JVM_ARGS: "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address=127.0.0.1:0",
  JDTLS_HANG_SECONDS: "600",
  CLAUDE_PROJECT_DIR: "",
});
afterAll(() => someone.stopAll());

function agentIn(cwd, session = "one", flags = [], client = "claude") {
  return async (name, more = {}) => {
    const input = JSON.stringify({ hook_event_name: name, session_id: session, cwd, ...more });
    const { code, stdout, stderr } = await someone.run(["hook", client, ...flags], { input });
    expect([code, stderr]).toEqual([0, ""]);
    return stdout && client !== "opencode" ? JSON.parse(stdout) : stdout;
  };
}

/** A hook does not wait for a slow compile, so the tests do. */
const compiled = (root) => someone.run(["check", root]);
const told = (text) => ({ hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: text } });
const missing = (path, name) => `${path}:1: cannot find symbol; symbol: class ${name}; location: class ${path[0]}`;

test("an agent hears once of each error that it causes, and is sent back once", async () => {
  const root = project({ "A.java": "class A { Old old; }\n", "B.java": "class B {}\n" });
  const [agent, before] = [agentIn(root), snapshot(root)];
  expect(await agent("SessionStart")).toBe("");
  expect((await someone.daemons()).map((daemon) => daemon.root)).toEqual([root]);
  await compiled(root);
  expect([await agent("PostToolUse"), await agent("Stop"), snapshot(root)]).toEqual(["", "", before]);

  write(root, { "A.java": "\n\nclass A { Old old; }\n", "B.java": "class B { One one; }\n" });
  await compiled(root);
  const first = `1 new Java compile error:\n${missing("B.java", "One")}`;
  expect(await agent("PostToolUse")).toEqual(told(first));
  expect(await agent("PostToolUse")).toBe("");
  expect(await agent("PostToolUse", { agent_id: "helper" })).toEqual(told(first));

  const later = agentIn(root, "two", [], "opencode");
  await later("SessionStart");
  await compiled(root);
  write(root, { "C.java": "class C { Two two; }\n" });
  await compiled(root);
  expect(await agent("PostToolUse")).toEqual(
    told(`1 new Java compile error, beside 1 from before:\n${missing("C.java", "Two")}`),
  );
  expect(await later("PostToolUse")).toBe(`1 new Java compile error:\n${missing("C.java", "Two")}\n`);

  expect(await agent("Stop", { stop_hook_active: true })).toBe("");
  expect(await agent("Stop")).toEqual({
    decision: "block",
    reason: expect.stringMatching(/2 new.*\nB\.java.*\nC\.java/),
  });
  expect(await agent("Stop")).toBe("");

  write(root, { "B.java": "class B {}\n", "C.java": null, "K.kt": "class K\n" });
  await compiled(root);
  expect(await agent("PostToolUse")).toEqual(
    told(expect.stringMatching(/^The check .* may miss some: .*1 Kotlin file.*$/)),
  );
  write(root, { "L.kt": "class L\n" });
  await compiled(root);
  expect(await agent("PostToolUse")).toBe("");
});

test("an error that is made before the first compile has ended is new", async () => {
  const root = project({ "A.java": "class A { Old old; }\n" });
  const agent = agentIn(root);
  await agent("SessionStart");
  await someone.run(["call", "classpath", "--root", root]);
  write(root, { "B.java": "class B { One one; }\n" });
  const early = await agent("PostToolUse");
  await compiled(root);
  const answers = [early, await agent("PostToolUse")].filter(Boolean);
  expect(answers).toEqual([told(`1 new Java compile error:\n${missing("B.java", "One")}`)]);
});

test("with --test-on-stop, a failing test sends the agent back, if files have changed since its last turn", async () => {
  const root = commitAll(
    project({
      ...(await junitJars()),
      "src/Sum.java": "class Sum { static int of(int a, int b) { return a + b; } }\n",
      "test/SumTest.java":
        "public class SumTest { @org.junit.Test public void adds() { org.junit.Assert.assertEquals(3, Sum.of(1, 2)); } }\n",
    }),
  );
  const [plain, testing] = [agentIn(root, "plain"), agentIn(root, "testing", ["--test-on-stop"], "codex")];
  for (const agent of [plain, testing]) await agent("SessionStart");
  const { stdout } = await someone.run(["test", "--root", root]);
  expect(stdout).toBe("No test ran. --all runs them all.\nNothing has changed since HEAD.\n");
  await compiled(root);
  edit(root, "src/Sum.java", "a + b", "a - b");
  await compiled(root);
  expect(await plain("Stop")).toBe("");
  expect((await testing("Stop")).reason).toMatch(
    /^Tests that your changes affect fail.*SumTest#adds.*expected:<3> but was:<-1>/s,
  );
  expect(await testing("Stop")).toBe("");
});

test("outside a Java project nothing starts, and bad input fails no tool call", async () => {
  const root = project({ ".git/HEAD": "", "src/index.ts": "" });
  for (const name of ["SessionStart", "PostToolUse", "Stop", "Unknown"]) expect(await agentIn(root)(name)).toBe("");
  expect((await someone.daemons()).map((daemon) => daemon.root)).not.toContain(root);
  expect(await someone.run(["hook", "codex"], { input: "{" })).toEqual({
    code: 0,
    stdout: "",
    stderr: "java-lsp-mcp: standard input is not a JSON object.\n",
  });
});
