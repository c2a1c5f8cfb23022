// The trees of the cases as our bundle sent them, so that the comparison can be tested without a JVM. In the file, each
// node is a list, and what many nodes share stands once in a table.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const file = join(import.meta.dirname, "trees.txt");

const keyOf = (text) => createHash("sha1").update(text).digest("hex").slice(0, 10);

/** `answers` maps a source's text to its `trees` and `bindings`. */
export function save(answers) {
  const table = new Map();
  const shared = (value) => {
    const json = JSON.stringify(value);
    if (!table.has(json)) table.set(json, table.size);
    return table.get(json);
  };
  const packed = ({ start, end, binding = -1, parts = [], ...rest }) => [
    shared(rest),
    start,
    end - start,
    binding,
    ...parts.map(packed),
  ];
  const lines = [...answers].map(([text, { trees, bindings }]) =>
    JSON.stringify([keyOf(text), trees.map(packed), bindings.map(shared)]),
  );
  writeFileSync(file, `[${[...table.keys()].join()}]\n${lines.join("\n")}\n`);
}

/** Gives a function from a source's text to its `trees` and `bindings`. */
export function load() {
  const [table, ...entries] = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const unpacked = ([rest, start, length, binding, ...parts]) => ({
    ...table[rest],
    start,
    end: start + length,
    ...(binding >= 0 && { binding }),
    ...(parts.length > 0 && { parts: parts.map(unpacked) }),
  });
  return (text) => {
    const [, trees, bindings] = entries.find(([key]) => key === keyOf(text)) ?? [];
    if (!trees) throw new Error("This case has not been recorded. Run node test/unit/meaning/record.js.");
    return { trees: trees.map(unpacked), bindings: bindings.map((each) => table[each]) };
  };
}
