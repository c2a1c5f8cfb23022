// Draws a checkout's edits, the same ones on every run, and applies them.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { git } from "../../test/support/files.js";
import { seeded } from "../../test/support/random.js";
import { breaking, harmless } from "./edit-kinds.js";
import { codeOf } from "./java-text.js";

const editsOfEachIntent = 10;

/** Maps bytes to characters one to one, so an edit keeps whatever encoding a file has. */
const bytes = "latin1";

export const isTest = (path) => /(^|\/)src\/test\//.test(path);

export function trackedJavaFiles(root) {
  return git(root, "ls-files", "-z", "*.java").split("\0").filter(Boolean);
}

function sourcesOf(root) {
  const sources = trackedJavaFiles(root)
    .filter((path) => /(^|\/)src\/(main|test)\/java\/(.*\/)?\w+\.java$/.test(path))
    .map((path) => {
      const text = readFileSync(join(root, path), bytes);
      const code = codeOf(text);
      const type = basename(path, ".java");
      const othersUse = (name) =>
        sources.some((other) => other.path !== path && other.words.has(type) && other.words.has(name));
      return { path, text, code, type, words: new Set(code.match(/\w+/g)), othersUse };
    });
  return sources;
}

export function drawEdits({ root, commit, editsFrom }) {
  const random = seeded(createHash("sha1").update(commit).digest().readUInt32BE());
  const shuffled = (items) => random.sample(items, items.length);
  const sources = sourcesOf(root).filter(({ path }) => editsFrom.some((folder) => path.startsWith(folder)));

  const draw = (kind, waysOf) => {
    const inTests = random.below(5) < 2;
    const order = shuffled(sources).sort((a, b) => (isTest(b.path) === inTests) - (isTest(a.path) === inTests));
    const source = order.find((each) => waysOf(each).length > 0);
    return source ? [{ kind, ...random.pick(waysOf(source)) }] : [];
  };
  // A kind may find no place, so a second round fills the gaps.
  const drawAll = (kinds) =>
    [...shuffled(Object.entries(kinds)), ...shuffled(Object.entries(kinds))].reduce(
      (edits, [kind, waysOf]) => (edits.length < editsOfEachIntent ? [...edits, ...draw(kind, waysOf)] : edits),
      [],
    );
  return shuffled([...drawAll(breaking), ...drawAll(harmless)]);
}

/** Returns the function that takes the edit back. */
export function applyEdit(root, { path, deleted, created, start, removed, insert }) {
  const file = join(root, path);
  const before = existsSync(file) ? readFileSync(file, bytes) : undefined;
  const put = (text) => (text === undefined ? rmSync(file) : writeFileSync(file, text, bytes));
  put(deleted ? undefined : (created ?? before.slice(0, start) + insert + before.slice(start + removed.length)));
  return () => put(before);
}

export function describeEdit(edit) {
  return edit ? `${edit.kind} in ${edit.path}${edit.line ? `:${edit.line}` : ""}` : "clean";
}
