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

const paths = readdirSync(src, { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => name.replaceAll(sep, "/"));

test("no import cycle exists in the source, type-only ones included", () => {
  const [done, cycles] = [new Set(), []];
  const visit = (path, way) => {
    if (way.includes(path)) cycles.push([...way.slice(way.indexOf(path)), path].join(" > "));
    else if (!done.has(path)) for (const next of importsOf(path)) visit(next, [...way, path]);
    done.add(path);
  };
  for (const path of paths) visit(path, []);
  expect(done.size).toBe(paths.length);
  expect(cycles).toEqual([]);
});

test("no two folders import each other, at any depth", () => {
  // An import counts between the two folders at which the paths part. A folder's own files count as one more folder.
  const edgeOf = (from, to) => {
    const [a, b] = [from, to].map((path) => [...path.split("/").slice(0, -1), "."]);
    const depth = a.findIndex((name, index) => name !== b[index]);
    return depth < 0 ? [] : [[a, b].map((names) => names.slice(0, depth + 1).join("/")).join(" > ")];
  };
  const edges = new Set(paths.flatMap((path) => importsOf(path).flatMap((other) => edgeOf(path, other))));
  expect(edges).toContain("tools > java");
  expect([...edges].filter((edge) => edges.has(edge.split(" > ").reverse().join(" > ")))).toEqual([]);
});
