// Answers from stored bindings, and jdtls's starts and stops. `npm run stored` is the long form of the comparison.
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { commandLineOf } from "../../dist/base/processes.js";
import { places, startDaemon } from "../support/daemon.js";
import { commitAll, edit, fixture, git, scratch, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { isRunning } from "../support/processes.js";
import { seeded } from "../support/random.js";
import { ShiftingProject } from "../support/shifting-project.js";
import { Comparison, damageStore, untilStored } from "../support/stored-bindings.js";
import { lacksPowerShell } from "../support/platform.js";

const random = seeded(26);
let comparison, project;
beforeAll(async () => {
  project = new ShiftingProject(random);
  comparison = await Comparison.start(project);
  await untilStored(comparison.daemon);
});
afterAll(() => comparison.stop());

test("stored bindings give jdtls's own answers, through an edit of each kind", async () => {
  for (const kind of Object.keys(project.edits)) if (isLong || kind !== "library") await comparison.edit(kind);
  if (isLong) await comparison.killWhileWriting();
  expect(comparison.differences).toEqual([]);
  expect(comparison.tally.answered).toBeGreaterThan(comparison.tally.questions * 0.7);
});

test("a class that a library needs is missing, and the files that name it are still bound, alone or together", async () => {
  Object.assign(project.state, { broken: undefined, gone: "T4" });
  for (const user of Object.values(project.state.users))
    user.calls.fill("lib.Lib.make().m(1);", 0, 1).fill("t.m(new T1());", 1);
  Object.assign(project.state.users.U1, { parent: "T4", calls: ["new T0().m((Object) t);", "lib.Lib.make();"] });
  await comparison.edit("result", 0, false);
  const callees = await comparison.daemon.json("java_call_hierarchy", { symbol: "u.U1#use", direction: "callees" });
  expect(callees.items.map(({ symbol }) => symbol)).toContain("p.T0");
  expect(callees.warnings).toContain("u.U1#use(T4, boolean) has compile errors, so some of its calls may be missing.");
  write(project.root, {
    "src/u/Lone.java": "package u; import p.*; class Lone { void use(T4 t) {\n lib.Lib.take(Limits.K); } }",
  });
  const uses = await comparison.daemon.json("java_references", { symbol: "p.Limits#K" });
  expect(places(uses)).toContain("src/u/Lone.java:2");
  write(project.root, { "src/u/Lone.java": null });
  project.state.users.U1.calls = [...project.state.users.U0.calls];
  await comparison.edit("result");
  await comparison.compare("java_unused", { path: "src/p", limit: 200 });
  await comparison.compare("java_references", { symbol: "p.T0#m(Object)" });
  expect(comparison.differences).toEqual([]);
});

test("a restart answers without a JVM, and a damaged store is filled again", async () => {
  const { root } = project;
  Object.assign(project.state, { broken: undefined, gone: undefined });
  project.edit("body");
  write(root, {
    "src/z/Shape.java": "package z; interface Shape extends Runnable { int area(); void run(); }",
    "src/z/Box.java": "package z; class Box implements Shape { public int area() { return 1; } public void run() {} }",
    "src/z/Use.java": "package z; class Use {\n int of(Shape s, Runnable r) { r.run(); return s.area(); } }",
  });
  const questions = [
    ["java_references", { symbol: "Box#area" }],
    ["java_references", { symbol: "Box#run" }],
    ["java_definition", { file: "src/z/Use.java", line: 2, name: "area" }],
    ["java_implementation", { symbol: "Shape" }],
    ["java_call_hierarchy", { symbol: "Use#of", direction: "callees", limit: 50 }],
    ["java_call_hierarchy", { symbol: "Box#area", direction: "callers" }],
    ["java_type_hierarchy", { symbol: "Box", direction: "supertypes" }],
    ["java_unused", { path: "src/z" }],
  ];
  const answersOf = (daemon) => Promise.all(questions.map(([tool, args]) => daemon.text(tool, args)));
  const expected = await answersOf(comparison.oracle);
  expect(expected.join()).toMatch(/via Shape[^]*via Runnable[^]*Runnable#run\(\)[^]*1 supertype[^]*2 unused/);
  await answersOf(comparison.daemon);
  const { home } = comparison.daemon;
  await untilStored(comparison.daemon);
  await comparison.daemon.stop();

  const daemon = (comparison.daemon = await startDaemon(root, { home }));
  expect(await answersOf(daemon)).toEqual(expected);
  expect(await untilStored(daemon)).toMatchObject({ state: "ready", jdtls: "stopped", javacPids: [] });
  expect(daemon.output.stderr).not.toContain("starting jdtls");
  await daemon.stop();

  expect(damageStore(home, random)).toBeGreaterThan(30);
  comparison.daemon = await startDaemon(root, { home });
  expect(await answersOf(comparison.daemon)).toEqual(expected);
  await comparison.ask(6, "damage");
  expect(comparison.differences).toEqual([]);
  await untilStored(comparison.daemon);
});

test("jdtls stops when idle and catches up when it is needed again, and a second worktree needs none", async () => {
  const [root, second] = [commitAll(fixture("sample")), join(scratch("worktree"), "task")];
  git(root, "worktree", "add", "-q", second);
  const daemon = await startDaemon(root, { env: { JAVA_LSP_MCP_JDTLS_IDLE_SECONDS: "1" } });
  onTestFinished(() => daemon.stop());
  const uses = async (asked) => places(await asked.json("java_references", { symbol: "Order#total" }));
  const before = await uses(daemon);
  const { jdtlsPid } = await daemon.json("java_status");
  expect(isRunning(jdtlsPid)).toBe(true);
  if (!lacksPowerShell()) expect(commandLineOf(jdtlsPid)).toContain("equinox");
  await expect.poll(() => isRunning(jdtlsPid), { timeout: 300_000 }).toBe(false);
  expect(await uses(daemon)).toEqual(before);
  expect(await daemon.text("java_status")).toMatch(/: ready\n.*jdtls not running.*0 restarts, bindings stored/);

  const other = await startDaemon(second, { home: daemon.home });
  onTestFinished(() => other.stop());
  expect(await uses(other)).toEqual(before);
  expect(await untilStored(other)).toMatchObject({ jdtls: "stopped" });

  write(root, {
    "src/main/java/com/acme/Extra.java":
      "package com.acme;\nclass Extra { long of(Order order) { return order.total(); } }\n",
  });
  edit(root, "src/main/java/com/acme/Order.java", "int total(", "long total(");
  expect((await daemon.json("java_hover", { symbol: "Order#total" })).signature).toBe("long com.acme.Order.total()");
  expect(await uses(daemon)).toHaveLength(before.length + 1);
  expect(daemon.output.stderr.match(/"warm":\w+/g)).toEqual(['"warm":false', '"warm":true']);
});
