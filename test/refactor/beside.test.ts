// Questions that arrive while a change is being tried out.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startDaemon } from "../support/daemon.js";
import { edit, project } from "../support/files.js";
import { noSignals, onWindows } from "../support/platform.js";

const root = project({
  "src/a/Square.java": "package a;\npublic class Square { public int area() { return 4; } }\n",
  "src/a/Other.java": "package a;\nclass Other { static int one() { return 1; } }\n",
  "src/b/Use.java": "package b;\nimport a.Square;\nclass Use { int f() { return new Square().area(); } }\n",
});
let daemon;
beforeAll(async () => (daemon = await startDaemon(root)));
afterAll(() => daemon.stop());

const questions = [
  ["java_references", { symbol: "Square#area" }],
  ["java_hover", { file: "src/b/Use.java", line: 3, name: "area" }],
  ["java_source", { symbol: "Square" }],
  ["java_workspace_symbols", { query: "*" }],
];
const answers = () => Promise.all(questions.map((question) => daemon.text(...question)));

/** Runs `meanwhile` while a change waits for a frozen javac, which has been handed `newFile`. */
async function during(change, newFile, meanwhile) {
  await daemon.json("java_diagnostics");
  const [javac] = (await daemon.json("java_status")).javacPids;
  const cached = () => readdirSync(join(daemon.home, "cache/roots"), { recursive: true });
  process.kill(javac, "SIGSTOP");
  const changing = daemon.json(...change);
  try {
    const isHandedOver = () => cached().some((path) => path.includes("/javac/tree/") && path.endsWith(newFile));
    await expect.poll(isHandedOver, { timeout: 300_000 }).toBe(true);
    await meanwhile();
  } finally {
    process.kill(javac, "SIGCONT");
  }
  return changing;
}

test.skipIf(onWindows(noSignals)).each([
  ["a/Box.java", "java_rename", { symbol: "Square", newName: "Box" }],
  ["c/Square.java", "java_move", { symbol: "Square", to: "c" }],
  ["d/Square.java", "java_rename", { symbol: "a", newName: "d" }],
])("while %s of %s is compiled, questions are answered from the user's files", async (newFile, ...change) => {
  const before = await answers();
  const preview = await during(change, newFile, async () => expect(await answers()).toEqual(before));
  expect([preview.files, preview.newErrors]).toEqual([expect.arrayContaining([`src/${newFile}`]), []]);
  expect(await answers()).toEqual(before);
});

test.skipIf(onWindows(noSignals))("an edit meanwhile is seen by a question, and by the change", async () => {
  const applied = await during(
    ["java_rename", { symbol: "Square", newName: "Tile", apply: true }],
    "Tile.java",
    async () => {
      edit(root, "src/a/Other.java", "return 1", "return new Square().area()");
      expect((await daemon.json("java_references", { symbol: "Square#area" })).totalItems).toBe(2);
    },
  );
  expect(applied.files).toContain("src/a/Other.java");
  expect((await daemon.json("java_diagnostics")).totalItems).toBe(0);
});
