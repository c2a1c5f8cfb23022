import { spawn } from "node:child_process";
import { renameSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { places, startDaemon, symbols } from "../support/daemon.js";
import { commitAll, edit, git, project, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { Model } from "../support/model.js";
import { seeded } from "../support/random.js";

let daemon, model;
beforeAll(async () => {
  model = new Model(project({}), seeded(7));
  daemon = await startDaemon(model.root);
});
afterAll(() => daemon.stop());

async function expectFresh(round) {
  // The order varies, so that each kind of question is at times the first after an edit.
  for (const { name, args, read, expected } of model.questions()) {
    expect({ round, name, got: read(await daemon.json(name, args)) }).toEqual({ round, name, got: expected });
  }
}

test("100 random edit-then-ask rounds give no stale answer", async () => {
  for (let round = 0; round < 100; round++) {
    model.mutate();
    await expectFresh(round);
  }
});

test.runIf(isLong)("nor do 100 with two cores kept busy", async () => {
  const burners = [0, 1].map(() =>
    spawn(process.execPath, ["-e", "for (const end = Date.now() + 5e5; Date.now() < end; );"]),
  );
  try {
    for (let round = 0; round < 100; round++) {
      model.mutate();
      await expectFresh(round);
    }
  } finally {
    for (const burner of burners) burner.kill();
  }
});

test("an edit that keeps the size and the mtime is seen", async () => {
  const file = join(daemon.root, "src/same/Same.java");
  write(daemon.root, { "src/same/Same.java": "package same; class Same { int aaa; }" });
  utimesSync(file, 1e9, 1e9);
  for (const [from, to] of [
    ["aaa", "bbb"],
    ["bbb", "ccc"],
  ]) {
    expect(symbols(await daemon.json("java_definition", { symbol: from }))).toEqual([`same.Same#${from}`]);
    edit(daemon.root, "src/same/Same.java", from, to);
    utimesSync(file, 1e9, 1e9);
    expect(statSync(file).mtimeMs).toBe(1e12);
    expect((await daemon.json("java_hover", { symbol: to })).signature).toBe(`int ${to}`);
  }
});

test("a branch switch, a moved folder and a new source root are seen", async () => {
  const { root } = daemon;
  const use = (name) => `package extra; class ${name} { void go() { Base.ping(); } }`;
  write(root, {
    "src/extra/Base.java": "package extra; class Base { static void ping() {} }",
    "src/extra/A.java": use("A"),
  });
  commitAll(root);
  git(root, "switch", "-q", "-c", "other");
  commitAll(write(root, { "src/extra/A.java": null, "more/java/extra/B.java": use("B") }));
  const callers = async () => places(await daemon.json("java_references", { symbol: "Base#ping" }));
  expect(await callers()).toEqual(["more/java/extra/B.java:1"]);
  git(root, "switch", "-q", "main");
  expect(await callers()).toEqual(["src/extra/A.java:1"]);
  git(root, "switch", "-q", "other");
  renameSync(join(root, "more"), join(root, "moved"));
  expect(await callers()).toEqual(["moved/java/extra/B.java:1"]);
});

test.each(["SIGTERM", "SIGKILL"])("edits made while the daemon was down after %s are seen", async (signal) => {
  await expectFresh("before");
  await daemon.stop(signal);
  for (let round = 0; round < 12; round++) model.mutate();
  daemon = await startDaemon(model.root, { home: daemon.home });
  await expectFresh("after");
  expect(daemon.output.stderr).toContain(`"warm":${signal === "SIGTERM"}`);
});
