import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Copy } from "../../dist/run/jvm/copy.js";
import { contentItem, fileItem } from "../../dist/run/jvm/layout.js";
import { SharedFiles } from "../../dist/run/jvm/shared-files.js";
import { project, read, scratch, write } from "../support/files.js";

function copies() {
  const folder = scratch("copies");
  const shared = new SharedFiles(join(folder, "ignored"));
  return ["1", "2"].map((name) => new Copy(join(folder, name), shared));
}

const itemOf = (root, name, flags) => ({
  ...fileItem(join(root, name), statSync(join(root, name))),
  isYoung: false,
  ...flags,
});

test("runs share one copy of an ignored file, and what a test writes to it reaches neither the user nor a later run", async () => {
  const [root, [first, second]] = [project({ data: "rows" }), copies()];
  const layout = new Map([["data", itemOf(root, "data", { isShared: true })]]);
  for (const copy of [first, second]) await copy.update(layout);
  expect(statSync(join(first.base, "data")).nlink).toBe(3);
  write(first.base, { data: "overwritten" });
  await first.tidy();
  for (const copy of [first, second]) await copy.update(layout);
  expect([root, first.base, second.base].map((folder) => read(folder, "data"))).toEqual(["rows", "rows", "rows"]);
});

test("a temporary file is gone between runs", async () => {
  const [root, [copy]] = [project({ ".env": "KEY=1" }), copies()];
  const layout = new Map([[".env", itemOf(root, ".env", { isTemporary: true })]]);
  await copy.update(layout);
  await copy.tidy();
  expect(existsSync(join(copy.base, ".env"))).toBe(false);
  await copy.update(layout);
  expect(read(copy.base, ".env")).toBe("KEY=1");
});

test("a file that a build made in one copy names the other copy there", async () => {
  const [first, second] = copies();
  await second.update(new Map([["app", contentItem(Buffer.from(`é ${first.base}/data`), first.base)]]));
  expect(read(second.base, "app")).toBe(`é ${second.base}/data`);
});
