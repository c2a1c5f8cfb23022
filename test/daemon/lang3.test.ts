import { execFileSync } from "node:child_process";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { parseOutline } from "../../src/java/syntax/parser.js";
import { differences } from "../support/bindings.js";
import { places, startDaemon } from "../support/daemon.js";
import { copyOf, edit, javaFiles, read, snapshot, write } from "../support/files.js";
import { javacBindings, javacErrors, javacUses } from "../support/javac.js";
import { hasMaven, lang3 } from "../support/lang3.js";
import { onWindows } from "../support/platform.js";
import { seeded } from "../support/random.js";

const base = "org/apache/commons/lang3";

describe.skipIf(!hasMaven)("commons-lang3 as a plain folder (needs mvn to fetch it)", () => {
  let daemon, root, before, declarations, bound;
  beforeAll(async () => {
    root = lang3();
    before = snapshot(root);
    daemon = await startDaemon(root);
    declarations = javacBindings(root);
    bound = javacUses(root, declarations);
  });
  afterAll(() => daemon.stop());

  const placeOf = ({ path, range: { start } }) => `${path}:${start.line}:${start.character}`;

  test("the outline parser finds each method that javac finds, and no other", () => {
    const found = javaFiles(root).flatMap((path) => {
      const text = read(root, path);
      const { all, damaged } = parseOutline(text);
      expect({ path, damaged }).toEqual({ path, damaged: false });
      return all
        .filter(({ kind }) => kind === "method")
        .map(({ nameStart }) => text.slice(0, nameStart).split("\n"))
        .map((lines) => `${path}:${lines.length}:${lines.at(-1).length + 1}`);
    });
    expect(found.sort()).toEqual([...bound.keys()].sort());
  });

  test("references equal javac's for 50 sampled methods that are used, and 10 that are not", async () => {
    const random = seeded(1);
    const sample = (isUsed, n) =>
      random.sample([...bound.keys()].filter((method) => bound.get(method).size > 0 === isUsed).sort(), n);
    for (const method of [...sample(true, 50), ...sample(false, 10)]) {
      const [file, line, character] = method.split(":");
      const { symbol } = await daemon.json("java_definition", { file, line, character });
      const { items } = await daemon.json("java_references", { symbol, limit: 1000 });
      const direct = items.filter(({ via, enclosing }) => !via && enclosing);
      expect({ symbol, uses: direct.map(placeOf).sort() }).toEqual({ symbol, uses: [...bound.get(method)].sort() });
    }
  });

  test.each(["type", "constructor", "field", "method"])(
    "uses and implementations equal javac's for a sample of each %s",
    async (kind) => {
      const all = [...declarations].filter(([, facts]) => facts.kind === kind);
      const random = seeded(2);
      const sample = [
        ...random.sample(all, 12),
        ...random.sample(
          all.filter(([, facts]) => facts.implementations.size > 0),
          4,
        ),
      ];
      for (const declaration of sample) expect(await differences(daemon, declaration)).toEqual([]);
    },
  );

  test("there are no false errors", async () => {
    expect(await daemon.text("java_diagnostics")).toMatch(/^0 errors \(\d+ files compiled by javac \d+\)$/);
  });

  test.skipIf(onWindows("there is no grep"))("answers are smaller than grep's output and than the file", async () => {
    const uses = await daemon.text("java_references", { symbol: "StringUtils#isEmpty(CharSequence)", limit: 1000 });
    expect(uses).not.toContain("offset=");
    expect(Buffer.byteLength(uses)).toBeLessThan(execFileSync("grep", ["-rn", "isEmpty("], { cwd: root }).length);
    const file = `${base}/time/StopWatch.java`;
    const outline = await daemon.text("java_document_symbols", { file });
    expect(outline).not.toContain("offset=");
    expect(outline.length * 5).toBeLessThanOrEqual(read(root, file).length);
  });

  test("the tree is untouched", () => expect(snapshot(root)).toEqual(before));

  test("a new parameter of isBlank gives every line that javac rejects, in one call", async () => {
    const file = `${base}/StringUtils.java`;
    const original = read(root, file);
    edit(
      root,
      file,
      "boolean isBlank(final CharSequence cs)",
      "boolean isBlank(final CharSequence cs, final int extra)",
    );
    const errors = await daemon.json("java_diagnostics");
    const rejected = javacErrors(root).sort();
    expect(rejected.length).toBeGreaterThan(5);
    expect([...new Set(places(errors))].sort()).toEqual(rejected);
    const { unresolved } = await daemon.json("java_references", { symbol: "StringUtils#isBlank" });
    expect([...new Set(places({ items: unresolved }))].sort()).toEqual(rejected);
    write(root, { [file]: original });
  });

  test("planted dead members are all found, and the tree compiles without all that is called certain", async () => {
    const planted = [
      ["CharUtils", "private static int plantedField;", "#plantedField"],
      ["CharUtils", "static boolean isAscii(final long wide) { return isAscii(wide - 1); }", "#isAscii(long)"],
      ["BitField", "private int size;", "#size"],
      ["BitField", "int getValue(final String text) { return 0; }", "#getValue(String)"],
      ["BitField", "private BitField(final String text) { this(0); }", "#BitField(String)"],
      ["Validate", "static final class Planted { Planted next; }", ".Planted"],
    ];
    for (const [type, code] of planted) {
      const file = `${base}/${type}.java`;
      write(root, { [file]: read(root, file).replace(/}\s*$/, `${code}\n}\n`) });
    }
    // A file that never rests must not keep the sweep from ending.
    const logging = setInterval(() => write(root, { "server.log": `${Date.now()}` }), 50);
    onTestFinished(() => clearInterval(logging));
    const certain = [];
    for (let cursor; cursor !== null;) {
      const sweep = await daemon.json("java_unused", { cursor, limit: 1000 });
      certain.push(...sweep.items.filter(({ verdict }) => verdict === "certain"));
      cursor = sweep.nextCursor;
    }
    const expected = planted.map(([type, , name]) => `${base.replaceAll("/", ".")}.${type}${name}`);
    expect(certain.map(({ symbol }) => symbol)).toEqual(expect.arrayContaining(expected));
    const pruned = copyOf(root);
    for (const { path, startLine, endLine } of certain) {
      const lines = read(pruned, path).split("\n");
      write(pruned, { [path]: lines.fill("", startLine - 1, endLine).join("\n") });
    }
    expect(javacErrors(pruned)).toEqual([]);
  });
});
