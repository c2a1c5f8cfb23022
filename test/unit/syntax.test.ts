import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Document } from "../../src/files/document.js";
import { signatureOf, symbolOf } from "../../src/java/symbols/naming.js";
import { outlineOf } from "../../src/java/symbols/source.js";
import { parseSymbolName } from "../../src/java/symbols/symbol-name.js";
import { matcher } from "../../src/java/symbols/symbol-search.js";
import { parseOutline } from "../../src/java/syntax/parser.js";

function declared(text) {
  const document = new Document({ uri: "", path: "Script.java", publicUri: "" }, text);
  return outlineOf(document).all.map((declaration) => ({ document, declaration }));
}

describe("the outline parser", () => {
  test.each([
    ["package a.b; class A { int x = 1, y[], z = f(1, 2); }", "a.b.A a.b.A#x a.b.A#y a.b.A#z"],
    ["class A { Map<K, V> m = new HashMap<K, V>(), n; boolean p = a < b, q = c > d; }", "A A#m A#n A#p A#q"],
    [
      "record R<T>(@Ann(1) int a, T... rest) { R {} static R<?> of() { return null; } }",
      "R R#a R#rest R#R(int, T...) R#of()",
    ],
    ["enum E { A(1) { void f() {} }, @Old B, ; E(int... n) {} }", "E E#A E$1 E$1#f() E#B E#E(int...)"],
    ['@interface N { String[] value() default { "}" }; int K = 1; }', "N N#value() N#K"],
    ["sealed interface S permits S.T { non-sealed class T implements S {} }", "S S.T"],
    [
      "class A { void f(A this, int a[], java.util.Map.Entry<K, V>[] b) throws X, Y {} }",
      "A A#f(int[], java.util.Map.Entry[])",
    ],
    [
      "class A { void f() { record P(int x) {} new B<>(new C() {}) { int g; }; Class<?> c = A.class; int record = 1; } }",
      "A A#f() A$1P A$1P#x A$1 A$2 A$2#g",
    ],
    [
      'class A { String s = """\n  } "" \\""" class B {\n  """; char c = \'"\'; /* class C { */ int d; // }\n}',
      "A A#s A#c A#d",
    ],
    ['import module java.base; String name = "x"; void main() {}', "Script Script#name Script#main()"],
    ["@Deprecated open module a.b { requires c; }", ""],
  ])("reads %s", (text, expected) => {
    expect(declared(text).map(symbolOf).join(" ")).toBe(expected);
    expect(parseOutline(text).damaged).toBe(false);
  });

  test("reads on past a broken member, and says so", () => {
    const text = "class A { void f() { g(; } int 5 x; void h() {} }";
    expect(declared(text).map(symbolOf)).toEqual(expect.arrayContaining(["A#f()", "A#h()"]));
    expect(parseOutline(text).damaged).toBe(true);
  });

  test("gives signatures on one line, without annotations and comments", () => {
    const text =
      "class A {\n @Ann(a = (1))\n public static <T> List<T> f(\n final @B int a, /* x */\n T b) throws E {}\n private int c = 1, d; }";
    expect(declared(text).map(signatureOf).slice(1)).toEqual([
      "public static <T> List<T> f(int a, T b) throws E",
      "private int c",
      "private int d",
    ]);
  });

  test("ends on any jumble of Java, with every range inside the text", () => {
    const words =
      `class enum record interface @ new { } ( ) < > [ ] , ; . = A b " ' /* */ // \n """ extends import package default`.split(
        " ",
      );
    const source = fc.array(fc.constantFrom(...words), { maxLength: 40, size: "max" }).map((all) => all.join(" "));
    const isSound = (text) => parseOutline(text).all.every(({ start, end }) => start >= 0 && end <= text.length);
    fc.assert(fc.property(source, isSound), { seed: 1, numRuns: 5000 });
  });
});

describe("symbol names", () => {
  test("any text is read or refused as invalid_arguments", () => {
    const unit = fc.oneof(
      fc.constantFrom(..."Ab#.()<>[],:$ @?", "...", "new", "::"),
      fc.string({ unit: "binary", maxLength: 2 }),
    );
    const check = (text) => {
      try {
        return /^[^#()<> ]*$/.test(parseSymbolName(text).path);
      } catch (error) {
        return error.type === "invalid_arguments";
      }
    };
    fc.assert(fc.property(fc.string({ unit, maxLength: 14, size: "max" }), check), { seed: 1, numRuns: 5000 });
  });

  test("a well-formed name comes back in its parts, whatever its type arguments and spaces", () => {
    const word = fc.constantFrom("a", "Order", "größe", "_x", "A$1", "名");
    const dotted = fc.array(word, { minLength: 1, maxLength: 3 }).map((all) => all.join("."));
    const parameter = fc.tuple(
      dotted,
      fc.constantFrom("", "<T>", "<A, List<? extends B[]>>"),
      fc.constantFrom("", "[]", "[][]", "..."),
    );
    const check = (path, member, parameters, comma) => {
      expect(parseSymbolName(`${path}#${member}(${parameters.map((parts) => parts.join("")).join(comma)})`)).toEqual({
        path,
        member,
        parameters: parameters.map(([name, , arrays]) => name + arrays),
      });
    };
    fc.assert(fc.property(dotted, word, fc.array(parameter, { maxLength: 3 }), fc.constantFrom(",", " , "), check), {
      seed: 1,
      numRuns: 500,
    });
  });
});

test.each([
  ["Order", "Order", 0],
  ["order", "Order", 1],
  ["ord", "OrderService", 2],
  ["OrSe", "OrderService", 3],
  ["*der*ice", "OrderService", 3],
  ["service", "OrderService", 4],
  ["a*a", "a", undefined],
  ["Or*x*e", "OrderService", undefined],
  ["(", "Order", undefined],
])("the query %s ranks %s as %s", (query, name, rank) => expect(matcher(query)(name)).toBe(rank));
