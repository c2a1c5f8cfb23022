import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { limits } from "../../src/base/limits.js";
import { Tree } from "../../src/files/tree.js";
import { startDaemon } from "../support/daemon.js";
import { fixture, project, write } from "../support/files.js";

let daemon;
beforeAll(async () => (daemon = await startDaemon(fixture("sample"))));
afterAll(() => daemon.stop());

test("calls past the queue's length are refused while the others wait", async () => {
  const answers = await Promise.all(
    Array.from({ length: limits.waitingCalls + 20 }, () => daemon.ask("java_references", { symbol: "Order#total" })),
  );
  const refused = answers.filter(({ error }) => error?.type === "busy");
  expect([refused.length, answers.filter(({ totalItems }) => totalItems === 3).length]).toEqual([
    20,
    limits.waitingCalls,
  ]);
});

test("a Java file past the size limit is left out, and every answer says so", async () => {
  const file = "src/main/java/com/acme/Huge.java";
  write(daemon.root, { [file]: `package com.acme; class Huge {}${" ".repeat(limits.javaFileBytes)}` });
  expect((await daemon.json("java_diagnostics")).warnings).toEqual([
    `Not analysed: ${file} is over the limit of 8 MB.`,
  ]);
  expect((await daemon.failure("java_document_symbols", { file })).type).toBe("limit_exceeded");
  write(daemon.root, { [file]: null });
  expect((await daemon.json("java_diagnostics")).warnings).toBeUndefined();
});

test("while the mirror cannot be written, calls fail instead of answering from the old copy", async () => {
  const roots = join(daemon.home, "cache/roots");
  const copy = readdirSync(roots, { recursive: true }).find((path) =>
    path.endsWith(join("src/main/java/com/acme/Shop.java")),
  );
  const obstacle = join(roots, copy, "../fresh");
  writeFileSync(obstacle, "");
  write(daemon.root, { "src/main/java/com/acme/fresh/Fresh.java": "package com.acme.fresh; class Fresh {}" });
  for (let time = 0; time < 2; time++)
    expect((await daemon.failure("java_definition", { symbol: "Order" })).type).toBe("io_error");
  rmSync(obstacle);
  expect((await daemon.json("java_hover", { symbol: "Fresh" })).signature).toBe("com.acme.fresh.Fresh");
});

test("a root with too many files is refused", () => {
  const { files } = limits;
  limits.files = 2;
  try {
    expect(() => new Tree(project({ "A.java": "", "B.java": "", "C.java": "" }), []).scan()).toThrow(
      "holds over 2 files",
    );
  } finally {
    limits.files = files;
  }
});
