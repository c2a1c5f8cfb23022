// Answers ahead of the import, and what one start leaves for the next.
import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadConfig } from "../../dist/base/config.js";
import { Failure } from "../../dist/base/errors.js";
import { createLogger } from "../../dist/base/log.js";
import { Workspace } from "../../dist/session/workspace.js";
import { callTool } from "../../dist/tools/pipeline.js";
import { ToolRegistry } from "../../dist/tools/registry.js";
import { user } from "../cli/support.js";
import { newHome, startDaemon, symbols } from "../support/daemon.js";
import { commitAll, edit, fixture, git, javaFiles, project, read, scratch, write } from "../support/files.js";
import { hasMaven, lang3 } from "../support/lang3.js";
import { Model } from "../support/model.js";
import { seeded } from "../support/random.js";

/** Asks a workspace that never starts. Undefined where it would have had to wait. */
function unstarted(root) {
  const workspace = new Workspace(
    loadConfig({ env: { JAVA_LSP_MCP_HOME: scratch("home") }, defaultRoot: root }),
    createLogger("silent"),
  );
  workspace.scheduler.run = () => Promise.reject(new Failure("initializing", "waits"));
  const [registry, caller] = [new ToolRegistry(), { signal: new AbortController().signal, progress: () => undefined }];
  return async (name, args) => {
    const outcome = await callTool(workspace, registry.tool(name), args, caller);
    return outcome.data().error?.type === "initializing"
      ? undefined
      : [JSON.parse(JSON.stringify(outcome.data())), outcome.text()];
  };
}

async function started(root, options = {}) {
  const daemon = await startDaemon(root, options);
  onTestFinished(() => daemon.stop());
  return daemon;
}

/** A jdtls that waits for a debugger, and so never starts. */
const withoutJdtls = {
  JDTLS_JVM_ARGS: "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address=127.0.0.1:0",
  JDTLS_HANG_SECONDS: "600",
};

test.runIf(hasMaven)("an answer from the sources alone is the later one, through seeded edits", async () => {
  const [random, library] = [seeded(15), lang3()];
  const model = new Model(scratch("project"), random);
  write(model.root, {
    ...Object.fromEntries(random.sample(javaFiles(library), 25).map((path) => [`src/${path}`, read(library, path)])),
    "src/odd/Two.java":
      "\uFEFFpackage odd;\r\nclass Two { int one, two; }\r\nrecord Second(int größe) { enum In { A { void f() {} } } }\r\n",
    "src/odd/Cut.java": "package odd;\nclass Cut { void whole() {}\n void cut( {\n",
    "src/other/Two.java": "package other;\ninterface Two { void one(); }\n",
  });
  const [early, daemon] = [unstarted(model.root), await started(model.root)];
  await daemon.json("java_type_hierarchy", { symbol: "java.util.BitSet" });
  const tally = { asked: 0, answered: 0 };
  for (let round = 0; round < 40; round++) {
    model.mutate();
    const file = round < 2 ? ["src/odd/Two.java", "src/odd/Cut.java"][round] : random.pick(javaFiles(model.root));
    const symbol = random.pick([...symbols(await daemon.json("java_document_symbols", { file })), "Two"]);
    const name = /(\p{L}+)(\(.*)?$/u.exec(symbol)?.[1] ?? "run";
    for (const [tool, args] of [
      ["java_document_symbols", { file }],
      ["java_source", { symbol }],
      ["java_definition", { symbol }],
      ["java_source", { symbol: random.pick([name, "Second", "Api#bb", "String"]) }],
      ["java_workspace_symbols", { query: random.pick([name, name.slice(1), `*${name.slice(-3)}`]) }],
    ]) {
      const answer = await early(tool, args);
      tally.asked++;
      if (!answer) continue;
      tally.answered++;
      expect([args, ...answer]).toEqual([args, await daemon.ask(tool, args), await daemon.text(tool, args)]);
    }
  }
  expect(tally.answered / tally.asked).toBeGreaterThan(0.7);
});

test("where a build may generate sources, an early search says so, and an empty one waits", async () => {
  const root = fixture("maven");
  const early = unstarted(root);
  // Only the build knows what these sources' bytes mean.
  expect(await early("java_workspace_symbols", { query: "Till" })).toBeUndefined();
  write(root, { "latin/src": null, "gbk/src": null });
  const [{ totalItems, warnings }] = await early("java_workspace_symbols", { query: "Till", kind: "class" });
  expect([totalItems > 0, warnings]).toEqual([true, [expect.stringContaining("generated sources are missing")]]);
  expect(await early("java_workspace_symbols", { query: "NoSuchName" })).toBeUndefined();
});

test("what git ignores is not mirrored, and a source nested past the limit is refused", async () => {
  const deep = `package a;\nclass Deep { int n = ${"(".repeat(20_000)}1${")".repeat(20_000)}; }\n`;
  const files = {
    ".gitignore": "/notes/\n*.log\n",
    "notes/big.txt": "",
    "run.log": "",
    "kept.txt": "",
    "src/a/A.java": "package a;\nclass A {}\n",
  };
  const daemon = await started(commitAll(project(files)), { env: withoutJdtls });
  expect((await daemon.json("java_diagnostics")).warnings).toBeUndefined();
  const [cache] = readdirSync(join(daemon.home, "cache/roots"));
  const mirrored = readdirSync(join(daemon.home, "cache/roots", cache, "mirror"), { recursive: true }).join();
  expect(["kept.txt", "big.txt", "run.log"].filter((name) => mirrored.includes(name))).toEqual(["kept.txt"]);
  write(daemon.root, { "src/a/Deep.java": deep });
  expect(await daemon.failure("java_document_symbols", { file: "src/a/Deep.java" })).toMatchObject({
    type: "limit_exceeded",
    message: expect.stringContaining("500"),
  });
  expect((await daemon.json("java_diagnostics")).warnings).toEqual([expect.stringMatching(/Deep\.java .*500/)]);
});

test("what counts as a new error outlives an idle exit", async () => {
  const someone = user(newHome(), { ...withoutJdtls, JAVA_LSP_MCP_IDLE_SECONDS: "1" });
  onTestFinished(() => someone.stopAll());
  const root = project({ "A.java": "class A { Old old; }\n" });
  const check = async () => (await someone.run(["check", root, "--only-new"])).stdout;
  expect(await check()).toBe("");
  await expect.poll(someone.daemons, { timeout: 120_000 }).toEqual([]);
  write(root, { "B.java": "class B { Fresh fresh; }\n" });
  expect(await check()).toMatch(/^B\.java:1:11: [^\n]*Fresh[^\n]*\n$/);
});

test.runIf(hasMaven)("a second worktree gets its own verdict without Maven, until its build differs", async () => {
  const [root, task, home] = [commitAll(fixture("maven")), join(scratch("worktree"), "task"), newHome()];
  git(root, "worktree", "add", "-q", task);
  // Each run of Maven leaves a file here.
  const runs = scratch("runs");
  const env = { ...withoutJdtls, MAVEN_OPTS: `-Xloggc:${runs}/%p` };
  const first = await startDaemon(root, { home, env });
  expect((await first.json("java_diagnostics")).totalItems).toBe(0);
  await first.stop();
  const before = readdirSync(runs).length;
  const money = "core/src/main/java/com/acme/core/Money.java";
  appendFileSync(join(task, money), "class Extra { Gone gone; }\n");
  const second = await started(task, { home, env });
  expect((await second.json("java_diagnostics")).items).toMatchObject([
    { path: money, message: expect.stringContaining("Gone") },
  ]);
  expect(readdirSync(runs)).toHaveLength(before);
  edit(task, "core/pom.xml", "</project>", "<!-- other --></project>");
  await second.json("java_diagnostics");
  expect(readdirSync(runs)).toHaveLength(before + 1);
});
