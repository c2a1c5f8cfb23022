import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { places, startDaemon, symbols } from "../support/daemon.js";
import { fixture, snapshot, write } from "../support/files.js";

const main = "src/main/java/com/acme";
const odd = "src/main/java/odd";

const oddities = {
  [`${odd}/Shapes.java`]: `package odd;

import java.util.*;

public class Shapes<T extends Number> {
    int size;
    int size() { return size; }
    <C extends Collection<?>> void check(C items) {}
    <C extends Map<?, ?>> void check(C items) {}
    void when(java.util.Date date) {}
    void when(java.sql.Date date) {}
    void all(T first, String... rest) {}
    enum Kind { ROUND { @Override int corners() { return 0; } }, SQUARE; int corners() { return 4; } }
    Runnable task = new Runnable() { @Override public void run() { check(new ArrayList<T>()); } };
    void use(Shapes<Integer> other) {
        class Local { void go() { check(new HashMap<T, T>()); } }
        new Local().go();
        other.all(other.size(), "" + other.size);
        other.<List<T>>check(null);
    }
    static class Sub extends Shapes<Long> { Sub() { super(); } }
    Shapes() {}
}
class Helper { Shapes<Integer> made = new odd.Shapes<Integer>(); }
`,
  [`${odd}/Saved.java`]:
    '\uFEFFpackage odd;\r\n\r\nclass Saved {\r\n\tint größe() { return 1; }\r\n\tString a = "😀😀" + größe();\r\n}\r\n',
  [`${odd}/Line.java`]: "package odd;\nclass Line {}\n",
};

let daemon, before;
beforeAll(async () => {
  const root = write(fixture("sample"), oddities);
  before = snapshot(root);
  daemon = await startDaemon(root);
});
afterAll(() => daemon.stop());

describe("references", () => {
  test("show the caller and the code", async () => {
    expect(await daemon.text("java_references", { symbol: "Order#total" }))
      .toBe(`com.acme.Order#total(): 3 uses in 2 files
src/main/java/com/acme/Invoice.java
  15:27 print: out.println(order.total());
  19:22 isFree: return order.total() == 0;
src/test/java/com/acme/OrderTest.java
  8:22 sums: assert order.total() == 30;
Covers the workspace's Java code; not reflection, strings.`);
  });

  test("as data, give one-based ranges of the identifier in the user's tree", async () => {
    expect(await daemon.json("java_references", { symbol: "Order#total", limit: 1, offset: 1 })).toMatchObject({
      items: [
        {
          path: `${main}/Invoice.java`,
          uri: pathToFileURL(`${daemon.root}/${main}/Invoice.java`).href,
          inWorkspace: true,
          range: { start: { line: 19, character: 22 }, end: { line: 19, character: 27 } },
          enclosing: "com.acme.Invoice#isFree()",
        },
      ],
      ...{ totalItems: 3, offset: 1, limit: 1, hasMore: true, nextOffset: 2 },
    });
  });

  test.each([
    [{ scope: "test" }, ["src/test/java/com/acme/OrderTest.java:8"]],
    [{ scope: "main" }, [`${main}/Invoice.java:15`, `${main}/Invoice.java:19`]],
    [{ path: "src/test" }, ["src/test/java/com/acme/OrderTest.java:8"]],
    [{ path: `${main}/Order.java`, includeDeclaration: true }, [`${main}/Order.java:39`]],
  ])("filter by %j", async (filter, expected) => {
    expect(places(await daemon.json("java_references", { symbol: "Order#total", ...filter }))).toEqual(expected);
  });

  test.each([
    ["Shapes#check(Collection)", ["14:68", "19:24"]],
    ["Shapes#check(Map)", ["16:35"]],
    ["Shapes#size", ["7:25", "18:44"]],
    ["Shapes#size()", ["18:25"]],
    ["Shapes#Shapes()", ["21:53", "24:47"]],
    ["Saved#größe", ["5:22"]],
  ])("of %s stand at %j", async (symbol, expected) => {
    const { items } = await daemon.json("java_references", { symbol });
    expect(items.map(({ range: { start } }) => `${start.line}:${start.character}`)).toEqual(expected);
  });

  test("mark a call that goes through an interface", async () => {
    const { items } = await daemon.json("java_references", { symbol: "PercentOff#apply" });
    expect(items).toMatchObject([{ path: `${main}/Order.java`, via: "com.acme.pricing.Discount#apply(int)" }]);
  });

  test("count Javadoc links apart", async () => {
    const text = await daemon.text("java_references", { symbol: "Order#add(Item, int)" });
    expect(text).toMatch(/^com.acme.Order#add\(Item, int\): 3 uses in 3 files\n[^]*1 Javadoc link\.$/);
  });

  test("of a local variable and of a library's method", async () => {
    const local = await daemon.json("java_references", { file: `${main}/Order.java`, line: 40, name: "lines" });
    expect(local.symbol).toBe("com.acme.Order#lines");
    const sum = await daemon.json("java_references", { file: `${main}/Order.java`, line: 40, character: 13 });
    expect(places(sum)).toEqual([`${main}/Order.java:41`]);
    expect(places(await daemon.json("java_references", { symbol: "java.util.List#add(E)" }))).toEqual([
      `${main}/Order.java:27`,
    ]);
    const viaList = await daemon.json("java_references", { symbol: "java.util.Collection#add" });
    expect(viaList.items).toMatchObject([{ via: "java.util.List#add(E)" }]);
  });
});

describe("symbol names", () => {
  test.each([
    ["com.acme.Order", "com.acme.Order"],
    ["Order.Line", "com.acme.Order.Line"],
    ["Order$Line", "com.acme.Order.Line"],
    ["Line", "odd.Line"],
    ["Order.total", "com.acme.Order#total()"],
    ["isFree", "com.acme.Invoice#isFree()"],
    ["Order#add(com.acme.Item item, final int n)", "com.acme.Order#add(Item, int)"],
    ["Order(String)", "com.acme.Order#Order(String)"],
    ["Order::new", "com.acme.Order#Order(String)"],
    ["Item#price()", "com.acme.Item#price"],
    ["Shapes<T>#all(Number, String[])", "odd.Shapes#all(T, String...)"],
    ["Shapes#check(Map<String, List<int[]>>)", "odd.Shapes#check(Map)"],
    ["Shapes#when(java.sql.Date)", "odd.Shapes#when(java.sql.Date)"],
    ["Shapes.Sub#use", "odd.Shapes#use(Shapes)"],
    ["Helper", "odd.Helper"],
    ["String#length()", "java.lang.String#length()"],
    ["List", "java.util.List"],
    ["Map.Entry#getKey", "java.util.Map.Entry#getKey()"],
    ["java.util.List.isEmpty", "java.util.List#isEmpty()"],
  ])("%s is %s", async (symbol, expected) => {
    expect(symbols(await daemon.json("java_definition", { symbol }))).toEqual([expected]);
  });

  test("every symbol that is printed leads back to its declaration", async () => {
    const { items } = await daemon.json("java_workspace_symbols", { query: "*", limit: 1000 });
    expect(items.map(({ symbol }) => symbol)).toEqual(
      expect.arrayContaining(["odd.Shapes$1#run()", "odd.Shapes$1Local#go()"]),
    );
    for (const { symbol, path, range } of items) {
      expect((await daemon.json("java_definition", { symbol })).items).toMatchObject([{ path, range }]);
    }
  });

  test("overloads give candidates, and a miss gives near names", async () => {
    expect(await daemon.failure("java_hover", { symbol: "Order#add" })).toMatchObject({
      type: "ambiguous_symbol",
      candidates: ["com.acme.Order#add(Item)", "com.acme.Order#add(Item, int)"],
    });
    for (const [symbol, near] of [
      ["Order#totl", "com.acme.Order#total()"],
      ["Order#add(String)", "com.acme.Order#add(Item)"],
      ["Invoise#print", "com.acme.Invoice"],
      ["com.wrong.Order", "com.acme.Order"],
    ]) {
      expect(await daemon.failure("java_hover", { symbol })).toMatchObject({
        type: "symbol_not_found",
        near: expect.arrayContaining([near]),
      });
    }
  });
});

describe("positions", () => {
  const shop = `${main}/Shop.java`;

  test("take a relative path, an absolute one or a URI", async () => {
    for (const file of [shop, `${daemon.root}/${shop}`, pathToFileURL(`${daemon.root}/${shop}`).href]) {
      const found = await daemon.json("java_definition", { file, line: 9, name: "add" });
      expect(symbols(found)).toEqual(["com.acme.Order#add(Item, int)"]);
    }
  });

  test("on the name in a method reference mean that method", async () => {
    const found = await daemon.json("java_definition", { file: `${main}/Order.java`, line: 40, name: "total" });
    expect(symbols(found)).toEqual(["com.acme.Order.Line#total()"]);
  });

  test("a miss lists the identifiers on the line", async () => {
    const error = await daemon.failure("java_definition", { file: shop, line: 7, name: "nope" });
    expect(error).toMatchObject({ type: "symbol_not_found", identifiers: ["var", "order", "Order"] });
  });

  test.each([
    [{ file: shop, line: 99, character: 1 }, "invalid_arguments"],
    [{ file: shop, line: 7 }, "invalid_arguments"],
    [{ file: shop, line: 0, character: 1 }, "invalid_arguments"],
    [{ file: `${main}/Shopp.java`, line: 1, character: 1 }, "file_not_found"],
    [{ file: `${odd}/Shapes.java`, line: 18, name: "size" }, "ambiguous_symbol"],
    [{ symbol: "Order#(" }, "invalid_arguments"],
    [{}, "invalid_arguments"],
  ])("%j is %s", async (args, type) => {
    expect((await daemon.failure("java_references", args)).type).toBe(type);
  });
});

test("type definition looks behind var and generics", async () => {
  const behindVar = await daemon.json("java_type_definition", { file: `${main}/Shop.java`, line: 8, name: "order" });
  expect(symbols(behindVar)).toEqual(["com.acme.Order"]);
  expect(symbols(await daemon.json("java_type_definition", { symbol: "Order#lines" }))).toEqual(["java.util.List"]);
  expect(symbols(await daemon.json("java_type_definition", { symbol: "Order#customer()" }))).toEqual([
    "java.lang.String",
  ]);
});

test("implementations include lambdas and constant bodies, and never the target", async () => {
  const { items } = await daemon.json("java_implementation", { symbol: "Discount#apply" });
  expect(items).toMatchObject([
    { kind: "lambda", symbol: "com.acme.Order#discount" },
    { symbol: "com.acme.pricing.PercentOff#apply(int)" },
  ]);
  expect(symbols(await daemon.json("java_implementation", { symbol: "Kind#corners" }))).toEqual([
    "odd.Shapes.Kind$1#corners()",
  ]);
  expect(symbols(await daemon.json("java_implementation", { symbol: "Order#total" }))).toEqual([]);
});

test("hover gives the Javadoc without links into the cache", async () => {
  const text = await daemon.text("java_hover", { symbol: "Order#total" });
  expect(text).toContain("The sum of all lines after the Discount.");
  const library = await daemon.text("java_hover", { symbol: "java.util.Optional#map" });
  expect(library).toContain("java.util.Optional#map(Function)");
  expect(text + library).not.toMatch(/jdt:|file:|mirror/);
});

test("an outline shows signatures and line ranges", async () => {
  expect(await daemon.text("java_document_symbols", { file: `${main}/pricing/PercentOff.java` }))
    .toBe(`${main}/pricing/PercentOff.java: 4 symbols
3-14 public class PercentOff implements Discount
  4 private final int percent
  6-8 public PercentOff(int percent)
  10-13 public int apply(int amount)`);
});

test.each([
  [{ query: "quantity" }, ["com.acme.Order.Line#quantity"]],
  [{ query: "PeOf", kind: "class" }, ["com.acme.pricing.PercentOff"]],
  [{ query: "Line#tot" }, ["com.acme.Order.Line#total()"]],
  [{ query: "is*e" }, ["com.acme.Invoice#isFree()"]],
  [{ query: "discount", kind: "field" }, ["com.acme.Order#discount"]],
  [{ query: "StringJoiner" }, []],
  [{ query: "StringJoiner", includeLibraries: true }, ["java.util.StringJoiner"]],
])("symbol search for %j", async (args, expected) => {
  expect(symbols(await daemon.json("java_workspace_symbols", args))).toEqual(expected);
});

test("sound code has no errors, a TODO is no diagnostic, and the tree is untouched", async () => {
  const { items } = await daemon.json("java_diagnostics", { file: main, severity: "info" });
  expect(items).toEqual([]);
  // javac rejects the byte order mark.
  expect(new Set(places(await daemon.json("java_diagnostics")))).toEqual(new Set([`${odd}/Saved.java:1`]));
  expect(snapshot(daemon.root)).toEqual(before);
});
