import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { describe, expect, test } from "vitest";
import { ApiGraph } from "../../src/java/store/api-graph.js";
import { apiIndex, apiOf, wordsIn } from "../../src/java/store/api.js";
import { encodeRecord, StoredRecord } from "../../src/java/store/record.js";
import { BindingFiles } from "../../src/session/state/binding-files.js";
import { scratch } from "../support/files.js";
import { seeded } from "../support/random.js";

describe("a source's API", () => {
  const source = `package p; import q.Used; import q.InBody; import r.*;
    /** Text. */ class A extends Used { static final int K = 1 + +2; Object o = new InBody(); private int hidden;
      static { go(1); } A() { go(2); } void go(int n) { new InBody(); } enum E { X(3) } }`;
  const differs = (from, to) => {
    expect(source).toContain(from);
    return apiOf(source.replace(from, to)).hash !== apiOf(source).hash;
  };

  test.each([
    ["Text.", "Other text."],
    ["go(1);", ""],
    ["go(2);", "class Local {} go(3);"],
    ["{ new InBody(); }", '{ String s = "}"; /* } */ }'],
    ["= new InBody()", "= null"],
    ["import q.InBody;", "import s.InBody; import static s.T.go2;"],
    ["\n", "\r\n\t"],
  ])("stays the same from %j to %j", (from, to) => expect(differs(from, to)).toBe(false));

  test.each([
    ["1 + +2", "1 + +3"],
    ["private int hidden", "private int shown"],
    ["import q.Used", "import s.Used"],
    ["import r.*", "import s.*"],
    ["int n", "long n"],
    ["class A", "@lombok.Data class A"],
    [" = new InBody()", ""],
    ["{ new InBody(); }", ";"],
    ["X(3)", "X(3) {}"],
    ["Text.", "@deprecated"],
    ["go(2);", "\\u007d void more() \\u007b"],
    ["Text.", "\\u002a/ class B {} /*"],
  ])("changes from %j to %j", (from, to) => expect(differs(from, to)).toBe(true));

  test.each(["go(2); {", 'go("2);', "go(2); /*"])("is unknown with the syntax error %j", (flaw) => {
    expect(apiOf(source.replace("go(2);", `${flaw}\n`))).toMatchObject({
      hash: "",
      types: expect.arrayContaining(["A"]),
    });
  });
});

describe("what a file sees of the others", () => {
  const sumOf = (files, text, folders = []) => {
    const placed = Object.entries(files).map(([path, content]) => ({
      path,
      module: "m",
      folder: posix.dirname(path),
      entry: apiIndex.derive(content),
    }));
    return new ApiGraph(placed, folders).sumOf(wordsIn(text));
  };
  const files = {
    "p/A.java": "package p; class A { B b() { new C(); } }",
    "p/B.java": "package p; class B { A a; int n; }",
    "p/C.java": "package p; class C {}",
  };
  const user = "class U { /** {@link Doc} */ int n = new \\u0041().b().n; q.X x; }";
  const before = sumOf(files, user);

  test("leaves out what only the code of other files uses", () => {
    expect(before).toBeDefined();
    expect(sumOf({ ...files, "p/C.java": "package p; class C { int n; }" }, user)).toBe(before);
    expect(sumOf({ ...files, "p/C.java": "package p; class C {" }, user)).toBe(before);
  });

  test.each([
    ["a type that it does not name", { "p/B.java": "package p; class B { A a; long n; }" }],
    ["a namesake in another package", { "q/B.java": "package q; class B {}" }],
    ["a module's descriptor", { "./module-info.java": "module m {}" }],
  ])("includes %s", (_, more) => {
    expect([before, undefined]).not.toContain(sumOf({ ...files, ...more }, user));
  });

  test("includes the packages that it names", () => {
    expect(sumOf(files, user, ["src/q"])).not.toBe(before);
  });

  test.each([
    ["a syntax error", { "p/B.java": "package p; class B {" }],
    ["a type that is declared twice", { "p/C.java": "package p; class C {} class B {}" }],
    ["a second type in a file", { "p/C.java": "package p; class C {} class Doc {}" }],
    ["a file in the wrong folder", { "p/B.java": "package q; class B {}" }],
    ["the JDK's own sources", { "java/lang/Object.java": "package java.lang; class Object {}" }],
  ])("is unknown where it leads to %s", (_, more) => {
    expect(sumOf({ ...files, ...more }, user)).toBeUndefined();
  });

  test("changes exactly when a reachable type does, whatever was asked first, on seeded graphs", () => {
    const { below } = seeded(26);
    for (let round = 0; round < 50; round++) {
      const edges = Array.from({ length: 12 }, () => Array.from({ length: below(3) }, () => below(12)));
      const edited = below(12);
      const sums = (mark, order) => {
        const graph = new ApiGraph(
          edges.map((next, n) => {
            const fields = next.map((to, index) => `T${to} f${index};`).join(" ");
            const entry = apiIndex.derive(`package p; class T${n} { ${fields} ${n === edited ? mark : ""} }`);
            return { path: `p/T${n}.java`, module: "m", folder: "p", entry };
          }),
          [],
        );
        return new Map(order.map((n) => [n, graph.sumOf([`T${n}`])]));
      };
      const [plain, marked] = [sums("", [...edges.keys()]), sums("int more;", [...edges.keys()].reverse())];
      for (const start of edges.keys()) {
        const reached = new Set([start]);
        for (const each of reached) for (const next of edges[each]) reached.add(next);
        expect(plain.get(start) !== marked.get(start)).toBe(reached.has(edited));
      }
    }
  });

  test("is found along a chain of thousands of types", () => {
    const chain = Array.from({ length: 8000 }, (_, n) => [`p/T${n}.java`, `package p; class T${n} { T${n + 1} f; }`]);
    expect(sumOf(Object.fromEntries(chain), "T0")).toBeDefined();
  });
});

test("a record gives each name's facts in another worktree, however many are asked for", () => {
  const names = Array.from({ length: 50 }, (_, n) => `größe${n}`);
  const table = [
    ...names.map((name) => ({ kind: "method", name, uri: "file:/one/A.java", overrides: [50] })),
    { kind: "method", name: "above", uri: "jdt://contents/B" },
  ];
  const facts = names.map((key, binding) => ({ key, binding, kind: "call", start: binding * 9, end: binding * 9 + 6 }));
  const pathOf = (uri) => (uri.startsWith("file:") ? "A.java" : undefined);
  const record = new StoredRecord(Buffer.from(encodeRecord({ names: facts }, table, { pathOf })));
  const read = [];
  const found = record.facts("names", ["größe", ...names], "U.java", read, { uriOf: (path) => `file:/two/${path}` });
  expect(found.map(({ binding, start, end }) => [read[binding].name, start, end])).toEqual(
    facts.map(({ key, start, end }) => [key, start, end]),
  );
  const last = read[found.at(-1).binding];
  expect([last.uri, read[last.overrides[0]].uri]).toEqual(["file:/two/A.java", "jdt://contents/B"]);
});

describe("the store's files", () => {
  const open = () => {
    const folder = scratch("store");
    return [new BindingFiles({ pathOf: (name) => join(folder, name) }), join(folder, "bindings")];
  };

  test("are right or missing, after any cut and any flipped bit, and under another's name", () => {
    const [files, folder] = open();
    files.write("aa", "the content");
    const whole = readFileSync(join(folder, "aa"));
    for (const at of whole.keys()) {
      for (const damaged of [whole.subarray(0, at), Buffer.from(whole).fill(whole[at] ^ 8, at, at + 1)]) {
        writeFileSync(join(folder, "aa"), damaged);
        const content = files.read("aa")?.toString();
        expect([content, files.has("aa")]).toEqual(content === undefined ? [undefined, false] : ["the content", true]);
      }
    }
    writeFileSync(join(folder, "bb"), whole);
    expect(files.read("bb")).toBeUndefined();
  });

  test("are pruned, but never those in use", async () => {
    const [files, folder] = open();
    files.write("used", "");
    for (let n = 0; n <= 2000; n++) writeFileSync(join(folder, `other${n}`), "");
    await files.prune(new Set(["used"]));
    expect([readdirSync(folder).length, files.has("used")]).toEqual([1501, true]);
  });
});
