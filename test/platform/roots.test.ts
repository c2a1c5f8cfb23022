import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { user, withoutJvm } from "../cli/support.js";
import { newHome, places, startDaemon } from "../support/daemon.js";
import { commitAll, git, project, read } from "../support/files.js";
import { lacksJunctions, lacksPowerShell, noSignals, onWindows } from "../support/platform.js";

const source = (body) => `package a;\nclass A { void f() {} ${body} }\n`;

async function gateway(folders, env = {}) {
  const started = await startDaemon(["--roots", ...folders], { home: newHome(), env });
  onTestFinished(() => started.stop());
  const running = async () =>
    (await started.json("java_workspaces")).items.filter((each) => each.running).map(({ root }) => root);
  return { ...started, running };
}

test("a project and its worktree answer apart, each from a daemon that is started on demand", async () => {
  const folder = project({ "shop/src/a/A.java": source("{ f(); }") });
  const [shop, task] = [commitAll(join(folder, "shop")), join(folder, "shop/.worktrees/task")];
  git(shop, "worktree", "add", "-q", task);
  const served = await gateway([folder]);
  expect((await served.json("java_workspaces")).items).toEqual(
    [shop, task].map((root) => ({ root, state: "stopped", running: false })),
  );
  const { tools } = await served.rpc("tools/list");
  expect(tools.filter(({ inputSchema }) => !inputSchema.properties.root)).toEqual([]);
  const { changeId } = await served.json("java_rename", { root: "task", symbol: "A#f", newName: "g", apply: true });
  expect(await served.running()).toEqual([task]);
  expect(places(await served.json("java_references", { root: shop, symbol: "A#f" }))).toEqual(["src/a/A.java:2"]);
  const { contents } = await served.rpc("resources/read", {
    uri: `java://source/A%23g?root=${encodeURIComponent(task)}`,
  });
  expect(contents[0].text).toContain("void g()");
  const status = await served.rpc("tools/call", { name: "java_status" }, "?root=shop&format=json");
  expect(status.structuredContent.root).toBe(shop);
  await served.json("java_undo", { root: task, changeId });
  expect(read(task, "src/a/A.java")).toBe(read(shop, "src/a/A.java"));
  await served.stop();
  if (onWindows(noSignals)) await user(served.home).stopAll();
  expect(await user(served.home).daemons()).toEqual([]);
});

describe("without a JVM", () => {
  const three = () => project(Object.fromEntries(["a", "b", "deep/c"].map((name) => [`${name}/src/A.java`, ""])));

  test.skipIf(lacksJunctions())("a root outside the folders is refused, through a symlink too", async () => {
    const [folder, other, outside] = [three(), project({ "a/pom.xml": "" }), project({ "src/A.java": "" })];
    symlinkSync(outside, join(folder, "link"), "junction");
    mkdirSync(`${folder}-twin`);
    const served = await gateway([folder, other], withoutJvm);
    const typeOf = async (root, name = "java_status", more = {}) =>
      (await served.failure(name, { root, ...more })).type;
    for (const root of [outside, "..", `${folder}-twin`, join(folder, "link"), join(folder, "link/src"), "/no/such"]) {
      expect([root, await typeOf(root)]).toEqual([root, "path_outside_workspace"]);
      expect(await typeOf(root, "java_workspaces", { action: "start" })).toBe("path_outside_workspace");
    }
    expect(await typeOf("link")).toBe("path_outside_workspace");
    expect(await typeOf("nope")).toBe("file_not_found");
    expect((await served.failure("java_status", { root: "a" })).message).toContain("could be");
    expect((await served.failure("java_status")).message).toContain("root: required. The projects are");
    expect((await served.json("java_workspaces")).totalItems).toBe(4);
    expect(await served.running()).toEqual([]);
  });

  test.skipIf(lacksPowerShell())("the least recently used daemon gives way when the budget is reached", async () => {
    const folder = three();
    const [a, b, c] = ["a", "b", "deep/c"].map((name) => join(folder, name));
    const probe = await gateway([folder], withoutJvm);
    const { memoryMb } = await probe.json("java_workspaces", { action: "start", root: "a" });
    expect(await probe.json("java_workspaces", { action: "stop", root: "a" })).toMatchObject({
      items: [{ root: a, running: false }],
    });
    // Room for a newcomer beside one daemon, and not beside two.
    const served = await gateway([folder], {
      ...withoutJvm,
      JAVA_LSP_MCP_MEMORY_MB: `${Math.round(600 + memoryMb * 1.5)}`,
    });
    for (const root of [a, b, a, c]) await served.json("java_status", { root });
    expect(await served.running()).toEqual([a, c]);
  });

  test.each([
    [["--roots", "missing"], {}, "is not a folder"],
    [[".", "--roots", "."], {}, "not both"],
    [["--roots", "."], { JDTLS_DATA_DIR: "data" }, "JDTLS_DATA_DIR"],
  ])("a bad start names its cause (%#)", async (args, env, cause) => {
    const { code, stderr } = await user().run(["serve", "--port", "0", ...args], { env });
    expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
  });
});
