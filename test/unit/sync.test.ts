import { expect, test } from "vitest";
import { Mirror } from "../../dist/files/mirror.js";
import { Sync } from "../../dist/files/sync.js";
import { project, read, scratch, write } from "../support/files.js";

async function mirrored(files) {
  const root = project(files);
  const mirror = new Mirror(scratch("mirror"), root);
  const sync = new Sync(root, mirror, []);
  await sync.open();
  const held = () => Object.fromEntries([...mirror.files.keys()].map((path) => [path, read(mirror.root, path)]));
  return { root, mirror, sync, held };
}

test("a branch switch between the scan and the copy is mirrored whole", async () => {
  const { root, sync, held } = await mirrored({ "A.java": "a" });
  write(root, { "B.java": "b" });
  expect(sync.isBehind(performance.now())).toBe(true);
  write(root, { "A.java": null, "B.java": null, "C.java": "c" });
  await sync.apply();
  expect(held()).toEqual({ "C.java": "c" });
  expect(sync.isSettled).toBe(true);
});

test("a call that shares a scan is behind even if the file that differed has gone since", async () => {
  const { root, sync } = await mirrored({ "A.java": "a" });
  write(root, { "B.java": "b" });
  const arrival = performance.now();
  expect(sync.isBehind(arrival)).toBe(true);
  write(root, { "B.java": null, "C.java": "c" });
  expect(sync.isBehind(arrival)).toBe(true);
});

test("a tree that never rests ends the sync unsettled, and the next sync settles it", async () => {
  const { root, mirror, sync, held } = await mirrored({ "A.java": "0" });
  let edits = 0;
  const edit = () => write(root, { "A.java": String(++edits) });
  mirror.put = (...args) => {
    Mirror.prototype.put.apply(mirror, args);
    edit();
  };
  edit();
  sync.isBehind(performance.now());
  await sync.apply();
  expect(sync.isSettled).toBe(false);
  delete mirror.put;
  expect(sync.isBehind(performance.now())).toBe(true);
  await sync.apply();
  expect([sync.isSettled, held()]).toEqual([true, { "A.java": String(edits) }]);
});
