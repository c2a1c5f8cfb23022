import { applyPatch } from "diff";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { applyEdits, fromTextEdits } from "../../src/java/refactor/engine/edits.js";
import { encodeLike } from "../../src/session/changes/encoding.js";
import { listTools } from "../../src/tools/catalog.js";
import { diffOf } from "../../src/tools/refactor/diff.js";
import { ToolRegistry } from "../../src/tools/registry.js";

const latin = ["a", "Z", " ", "\t", "é", "ÿ", "\n"];
const forms = [
  { encoding: "UTF-8", bom: "", alphabet: [...latin, "𝒳", "😀", "漢"] },
  { encoding: "UTF-8", bom: "\uFEFF", alphabet: [...latin, "𝒳", "😀"] },
  { encoding: "UTF-16LE", bom: "\uFEFF", alphabet: [...latin, "😀"] },
  { encoding: "ISO-8859-1", bom: "", alphabet: latin },
];

/** A file as pieces, each kept or replaced, so that the right result is known without any offsets. */
const cases = fc.constantFrom(...forms).chain((form) => {
  const text = fc.string({ unit: fc.constantFrom(...form.alphabet), maxLength: 6 });
  const pieces = fc.array(fc.record({ old: text, replacement: fc.option(text, { freq: 2 }) }), { maxLength: 12 });
  return fc.record({ form: fc.constant(form), lineEnd: fc.constantFrom("\n", "\r\n", "\r"), pieces });
});

test("edits give the right bytes with any line end, encoding and BOM", () => {
  const property = fc.property(cases, ({ form: { encoding, bom }, lineEnd, pieces }) => {
    const bytesOf = (text) => iconv.encode(bom + text.replaceAll("\n", lineEnd), encoding);
    const endOf = (text) => ({ line: text.split("\n").length - 1, character: text.split("\n").at(-1).length });
    let [before, after] = ["\n", "\n"];
    const edits = pieces.flatMap(({ old, replacement }) => {
      const range = { start: endOf(before), end: endOf((before += old)) };
      after += replacement ?? old;
      return replacement === null ? [] : { range, newText: replacement };
    });
    const text = iconv.decode(bytesOf(before), encoding);
    const edited = applyEdits(text, fromTextEdits(text, edits));
    expect(encodeLike(bytesOf(before), edited, encoding, "A.java")).toEqual(bytesOf(after));
    const patch = diffOf([{ from: "A.java", to: "A.java", bytes: null, oldText: before, text: after }]).lines;
    if (before !== after) expect(applyPatch(before, `${patch.join("\n")}\n`)).toBe(after);
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});

test("overlapping edits are refused, and a repeated one is made once", () => {
  const edit = { start: 0, end: 2, text: "x" };
  expect(applyEdits("abc", [edit, { ...edit }])).toBe("xc");
  expect(() => applyEdits("abc", [edit, { start: 1, end: 3, text: "y" }])).toThrow("overlap");
});

test("mixed line ends stay mixed", () => {
  expect(applyEdits("a\r\nb\n", [{ start: 0, end: 5, text: "x\r\nb\n" }])).toBe("x\r\nb\n");
});

test("no character is lost to an encoding", () => {
  const original = Buffer.from("// é\nint a;\n", "latin1");
  expect(() => encodeLike(original, "int 漢;", "ISO-8859-1", "A.java")).toThrow('ISO-8859-1, which cannot hold "漢"');
  expect(encodeLike(original, "// \uFFFD\nint b;\n", "UTF-8", "A.java").toString("latin1")).toBe("// é\nint b;\n");
  expect(() => encodeLike(original, "//  \uFFFD\n", "UTF-8", "A.java")).toThrow(
    "A.java:1 holds bytes that are not UTF-8",
  );
});

test("the tools say that they write, and keep the list small", () => {
  const all = listTools(new ToolRegistry().listed(["change"]), { json: false, readOnly: false });
  const listed = all.filter(({ name }) => !/status|restart/.test(name));
  expect(listed).toHaveLength(11);
  for (const { annotations } of listed)
    expect(annotations).toMatchObject({ readOnlyHint: false, destructiveHint: true });
  expect(JSON.stringify(listed).length).toBeLessThan(14_000);
});
