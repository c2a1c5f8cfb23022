import { readdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hashOf } from "../../dist/base/hash.js";
import { Mirror } from "../../dist/files/mirror.js";
import { hashOfVersion, Stamp, versionOf } from "../../dist/files/stamp.js";
import { Sync } from "../../dist/files/sync.js";
import { Tree } from "../../dist/files/tree.js";
import { updateCopy } from "../../dist/files/update-copy.js";
import { FilesChanged, UserFiles } from "../../dist/run/context/tree.js";
import { Copy } from "../../dist/run/jvm/copy.js";
import { SharedFiles } from "../../dist/run/jvm/shared-files.js";
import { commitAll, project, read, scratch, write } from "../support/files.js";
import { noFileLinks, onWindows } from "../support/platform.js";

const anHourLater = () => Date.now() + 3_600_000;

function pathsIn(tree) {
  tree.scan();
  return [...tree.files.keys()].sort();
}

test("a stamp is trusted once it is older than a tick of the clock", () => {
  const stamp = new Stamp(join(project({ a: "1" }), "a"));
  const { ctimeMs } = statSync(stamp.absolute);
  expect([ctimeMs, ctimeMs, anHourLater(), anHourLater()].map((now) => stamp.update(now))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test("a stamp shows an edit that keeps the size and the modification time", () => {
  const root = project({ a: "1" });
  const stamp = new Stamp(join(root, "a"));
  utimesSync(stamp.absolute, 1000, 1000);
  stamp.update(anHourLater());
  // The edit must fall into a later tick than the stamp.
  while (statSync(stamp.absolute).ctimeMs === stamp.ctimeMs) utimesSync(join(write(root, { a: "2" }), "a"), 1000, 1000);
  expect([stamp.update(anHourLater()), stamp.hasMoved, stamp.mtimeMs]).toEqual([true, true, 1_000_000]);
});

test("a version has no hash once its file has changed", () => {
  const root = project({ a: "1" });
  const version = { ...versionOf(join(root, "a"), statSync(join(root, "a"))), isYoung: true };
  expect(hashOfVersion(version)).toBe(hashOf("1"));
  write(root, { a: "22" });
  expect(hashOfVersion(version)).toBeUndefined();
});

test("the mirror and a run's copy leave out the same foreign files, and a run's copy takes all the rest", () => {
  const both = ["pom.xml", "src/A.java", "src/target/B.java", "web/package.json"];
  const forRuns = [".github/ci.yml", "src/logo.png"];
  const generated = "target/generated-sources/g/G.java";
  const neither = [".git/HEAD", ".gradle/state", "target/classes/A.class", "web/node_modules/m/i.js", "other/C.java"];
  const root = project(Object.fromEntries([...both, ...forRuns, generated, ...neither].map((path) => [path, ""])));
  write(root, { "other/.git": "gitdir: /repository/.git/worktrees/other\n" });
  expect(pathsIn(new Tree(root, []))).toEqual([...both, generated].sort());
  expect(pathsIn(Tree.whole(root))).toEqual([...both, ...forRuns].sort());
});

test("a scan counts the sources that were created, edited or deleted, and no other file", () => {
  const root = project({ "A.java": "", "p/B.java": "", notes: "" });
  const tree = new Tree(root, []);
  const changesAfter = (files) => {
    const before = tree.sourceChanges;
    write(root, files);
    tree.scan();
    return tree.sourceChanges - before;
  };
  const edits = [{}, { notes: "n" }, { "A.java": "a" }, { p: null, "q/C.java": "" }, {}];
  expect(edits.map(changesAfter)).toEqual([2, 0, 1, 2, 0]);
});

test.skipIf(onWindows(noFileLinks))("no link leads out of a run's copy", () => {
  const folder = project({ "root/src/a": "", "root/sub/b": "", "far/c": "" });
  const root = join(folder, "root");
  const links = { near: "src", file: "../far/c", out: "../far", "src/in": "../../far", late: "sub/d" };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path));
  const tree = Tree.whole(root);
  expect(pathsIn(tree)).toEqual(["file", "near", "src/a", "src/in/c", "sub/b"]);
  expect(["near", "file"].map((path) => tree.files.get(path).linkTarget)).toEqual(["src", undefined]);
  expect(tree.skipped).toEqual([["out", "is a symlink that leaves the root"]]);
  write(root, { "sub/d": "" });
  expect(pathsIn(tree)).toContain("late");
});

test("a copy is updated by deletions from the inside out, and then by writes", async () => {
  const steps = [];
  const copy = { write: (path, item) => steps.push(`${path}=${item}`), remove: (path) => steps.push(`-${path}`) };
  await updateCopy(["A", "a", "a/b"], new Map(Object.entries({ A: 1, unchanged: 2 })), copy);
  expect(steps).toEqual(["-a/b", "-a", "A=1"]);
});

async function listed(root) {
  const mirror = new Mirror(scratch("mirror"), root);
  const sync = new Sync(root, mirror, []);
  await sync.open();
  const built = { mirror, runtime: { buildDirs: [] }, resourceFolders: ["res"], placeOf: () => "top" };
  const files = new UserFiles(root, [], sync);
  const copy = new Copy(scratch("copy"), new SharedFiles(scratch("shared")));
  return { sync, copy, list: () => files.list(built) };
}

const sample = { "src/A.java": "a", "src/logo.png": "l", "res/r.txt": "r", ".gitignore": "*.db\n", "src/x.db": "" };

test.each([
  ["an edited source", { "src/A.java": "edited" }],
  ["a new source", { "src/B.java": "" }],
  ["a deleted source", { "src/A.java": null, "src/B.java": "a" }],
  ["an edited resource", { "res/r.txt": "edited" }],
])("a listing is not current after %s that the mirror lacks", async (_, edits) => {
  const root = project(sample);
  const { sync, list } = await listed(root);
  write(root, edits);
  expect(list().requireCurrent).toThrow(FilesChanged);
  await sync.apply();
  expect(list().requireCurrent).not.toThrow();
});

test("a listing is not current after an edit while it was copied, even one that is taken back", async () => {
  const root = project(sample);
  const { list } = await listed(root);
  for (const edits of [[{ "src/logo.png": "edited" }], [{ "src/A.java": "edited" }, { "src/A.java": "a" }]]) {
    const { requireCurrent } = list();
    for (const each of edits) {
      write(root, each);
      list();
    }
    expect(requireCurrent).toThrow(FilesChanged);
  }
});

test("a log, a note or a file that git ignores may change while a listing is copied", async () => {
  const root = commitAll(project(sample));
  const { requireCurrent } = (await listed(root)).list();
  write(root, { "src/server.log": "line", "output.txt": "line", "src/x.db": "row" });
  expect(requireCurrent).not.toThrow();
});

test("a listing that is applied a second time brings in no later edit", async () => {
  const root = project(sample);
  const { copy, list } = await listed(root);
  const { layout } = list();
  layout.get("top/src/A.java").isYoung = true;
  await copy.update(layout);
  write(root, { "src/A.java": "edited" });
  await copy.update(layout);
  expect(read(copy.base, "top/src/A.java")).toBe("a");
  await copy.update(list().layout);
  expect(read(copy.base, "top/src/A.java")).toBe("edited");
});

test("a run's copy follows a folder that becomes a file, and marks what git ignores", async () => {
  const root = commitAll(project({ ...sample, ".gitignore": ".env\ndata/\n", "d/e": "", ".env": "", "data/f": "" }));
  const { copy, list } = await listed(root);
  await copy.update(list().layout);
  write(root, { d: null, res: null });
  write(root, { d: "file" });
  const { layout } = list();
  await copy.update(layout);
  expect(readdirSync(join(copy.base, "top")).sort()).toEqual([".env", ".gitignore", "d", "data", "src"]);
  expect(read(copy.base, "top/d")).toBe("file");
  expect([layout.get("top/.env").isTemporary, layout.get("top/data/f").isShared]).toEqual([true, true]);
});
