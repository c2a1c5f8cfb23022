import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

const src = join(import.meta.dirname, "../../src");

function importsOf(path) {
  const { importedFiles } = ts.preProcessFile(readFileSync(join(src, path), "utf8"));
  const own = importedFiles.map(({ fileName }) => fileName).filter((name) => /^\..*\.js$/.test(name));
  return own.map((name) => posix.join(posix.dirname(path), name.replace(/js$/, "ts")));
}

test("no import cycle exists in the source, type-only ones included", () => {
  const [done, cycles] = [new Set(), []];
  const visit = (path, way) => {
    if (way.includes(path)) cycles.push([...way.slice(way.indexOf(path)), path].join(" > "));
    else if (!done.has(path)) for (const next of importsOf(path)) visit(next, [...way, path]);
    done.add(path);
  };
  const paths = readdirSync(src, { recursive: true }).filter((name) => name.endsWith(".ts"));
  for (const path of paths) visit(path.replaceAll(sep, "/"), []);
  expect(done.size).toBe(paths.length);
  expect(cycles).toEqual([]);
});
