import { chmodSync, lstatSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Warnings } from "../../src/base/warnings.js";
import { commit, throughLinks } from "../../src/session/changes/commit.js";
import { UndoHistory, historyLimits } from "../../src/session/changes/history.js";
import { recoverInterruptedChange, recoveryLogOf } from "../../src/session/changes/recovery.js";
import { inverse, perform, withFolders } from "../../src/session/changes/transition.js";
import { undoable } from "../../src/session/changes/undoable.js";
import { commitAll, edit, project, read, scratch, snapshot, write } from "../support/files.js";
import { noFileLinks, onWindows } from "../support/platform.js";

function stateOf(files) {
  const [root, stateFolder] = [project(files), scratch("state")];
  const setting = {
    config: { root, settings: {} },
    stateFolder,
    ownFolders: [],
    notices: new Warnings(),
    log: { warn() {}, error() {} },
  };
  const bytes = (text) => (text === null ? null : Buffer.from(text));
  const changeOf = (sides) => {
    const changes = Object.entries(sides).map(([path, [before, after]]) => ({
      path,
      before: bytes(before),
      after: bytes(after),
    }));
    return { title: "test", ...withFolders(root, throughLinks(root, changes), []) };
  };
  return { root, setting, changeOf, history: new UndoHistory(stateFolder) };
}

test("a file that changed since the change was worked out is a conflict", () => {
  const { root, setting, changeOf } = stateOf({ A: "a", B: "edited", C: "new" });
  const before = snapshot(root);
  const change = changeOf({ A: ["a", "x"], B: ["b", "y"], C: [null, "z"] });
  expect(() => commit(setting, change)).toThrow(
    expect.objectContaining({ type: "conflict", details: { files: ["B", "C"] } }),
  );
  expect(snapshot(root)).toEqual(before);
});

test("a write that fails takes the earlier ones back", () => {
  const { root, setting, changeOf, history } = stateOf({ A: "a", "old/B": "b", "blocked/file": "" });
  const before = snapshot(root);
  const change = changeOf({ A: ["a", "x"], "old/B": ["b", null], "new/deep/B": [null, "b"], blocked: [null, "z"] });
  expect(() => commit(setting, change)).toThrow("Every file is as it was");
  expect(snapshot(root)).toEqual(before);
  expect([history.ids, history.unfinished]).toEqual([[], undefined]);
});

test.skipIf(onWindows("folders have no modes"))(
  "undo restores folders with their modes, and keeps one that was there before",
  () => {
    const { root, setting, changeOf, history } = stateOf({ "old/deep/A": "a" });
    mkdirSync(join(root, "empty"));
    chmodSync(join(root, "old/deep"), 0o750);
    const before = snapshot(root);
    const id = commit(setting, changeOf({ "old/deep/A": ["a", null], "empty/new/A": [null, "a"] }));
    expect(readdirSync(root)).toEqual(["empty"]);
    commit(setting, { title: "undo", undoes: id, ...inverse(history.entry(id)) });
    expect(snapshot(root)).toEqual(before);
  },
);

test.skipIf(onWindows(noFileLinks))("a symlink is written through, unless it leaves the root", () => {
  const { root, setting, changeOf } = stateOf({ A: "a" });
  symlinkSync("A", join(root, "Link"));
  symlinkSync(project({ B: "b" }), join(root, "out"), "junction");
  commit(setting, changeOf({ Link: ["a", "x"] }));
  expect([read(root, "A"), lstatSync(join(root, "Link")).isSymbolicLink()]).toEqual(["x", true]);
  expect(() => changeOf({ Link: ["x", null] })).toThrow("is a symlink");
  expect(() => changeOf({ "out/B": ["b", "y"] })).toThrow("outside the workspace");
  expect(() => changeOf({ "../C": [null, "y"] })).toThrow("outside the workspace");
});

describe("a change that was killed after its first files", () => {
  function killed() {
    const made = stateOf({ A: "a", B: "b", Gone: "g", Other: "o" });
    const { root, setting, changeOf, history } = made;
    commitAll(root);
    const entry = history.begin(changeOf({ A: ["a", "x"], B: ["b", "y"], Gone: ["g", null] }));
    const witness = recoveryLogOf(setting);
    witness.begin(entry);
    const step = (path, replacement) => {
      witness.note(path, replacement);
      if (path === "B") throw new Error("killed");
    };
    expect(() => perform(root, entry, step)).toThrow("killed");
    return { ...made, entry };
  }

  test("is taken back when nothing was touched, but not when read-only", () => {
    const { root, setting, history } = killed();
    recoverInterruptedChange({ ...setting, config: { root, settings: { JAVA_LSP_MCP_READ_ONLY: true } } });
    expect(read(root, "A")).toBe("x");
    recoverInterruptedChange(setting);
    expect(["A", "B", "Gone"].map((path) => read(root, path))).toEqual(["a", "b", "g"]);
    expect([history.unfinished, [...setting.notices].length, readdirSync(root).length]).toEqual([undefined, 0, 5]);
  });

  test.each([
    ["it was finished by hand", (root) => write(root, { B: "y" }), "A, B, Gone hold it."],
    ["one of its files was edited", (root) => write(root, { B: "mine" }), "A, Gone hold it, and B do not."],
    ["another file was edited", (root) => write(root, { Other: "uses x" }), "A, Gone hold it, and B do not."],
    ["the half was committed", (root) => commitAll(root), "A, Gone hold it, and B do not."],
    ["its journal has no witness", (_, setting) => recoveryLogOf(setting).dismiss(), "A, Gone hold it, and B do not."],
  ])("is left alone and told of when %s", (_, work, told) => {
    const { root, setting, entry } = killed();
    work(root, setting);
    const { ".java-lsp-mcp.tmp": leftover, ...before } = snapshot(root);
    recoverInterruptedChange(setting);
    expect(leftover).toBeDefined();
    expect(snapshot(root)).toEqual(before);
    expect([...setting.notices]).toEqual([{ code: "interrupted_change", message: expect.stringContaining(told) }]);
    expect(readdirSync(join(setting.stateFolder, "changes"))).toEqual([`interrupted-${entry.id}.json`]);
  });
});

test("the history is bounded, and a format from another release is named", () => {
  const { setting, changeOf, history } = stateOf({ A: "0" });
  const ids = Array.from({ length: historyLimits.changes + 2 }, (_, n) =>
    commit(setting, changeOf({ A: [`${n}`, `${n + 1}`] })),
  );
  expect(history.ids).toEqual(ids.slice(2).reverse());
  expect(() => undoable(history, ids[0])).toThrow(`There is no change ${ids[0]}`);
  edit(setting.stateFolder, `changes/${ids.at(-1)}.json`, '"version":1', '"version":2');
  expect(() => undoable(history, undefined)).toThrow("version 2, and this release reads version 1");
  expect(undoable(history, ids.at(-2)).id).toBe(ids.at(-2));
});
