import { expect, test } from "vitest";
import { Document } from "../../dist/files/document.js";
import { linesAddedIn } from "../../dist/files/line-diff.js";
import { askedLines } from "../../dist/java/runs/asked-lines.js";
import { changeOf } from "../../dist/run/mutation/wording.js";
import { scratch } from "../support/files.js";

/** The other lines for the line that ends in `//!`. The code starts on line 1. */
function othersOf(members) {
  const text = `class A { ${members.join("\r\n")}\n}`;
  const line = members.findIndex((each) => each.endsWith("//!")) + 1;
  return askedLines(new Document({ path: "A.java", uri: "", publicUri: "" }, text), [line])[0]?.others;
}

test.each([
  ["an argument goes by its call", ["void f() { g();", "run(", '"a",', '"b"); //!', "g(); }"], [2, 3]],
  ["a lambda before it is stepped over", ["void f() {", "run(() -> {", "g();", '}, "b"); //!', "}"], [2]],
  ["a text block", ["void f() {", 'run("""', "a //!", '""");', "}"], [2, 4]],
  ["an array's element", ["static String[] all = {", '"a",', '"b" //!', "};"], [1, 2]],
  ["a condition's first line", ["void f() {", "while (a //!", "&& b)", "g(); }"], [3]],
  ["a statement after a block", ["void f() { if (a) {", "}", "int x; //!", "}"], []],
  ["else", ["void f() { if (a) g();", "else //!", "g(); }"], []],
  ["a closing bracket", ["void f() { run(", "); //!", "}"], []],
  ["a parameter", ["A(int a,", "int b) { //!", "}"], []],
  ["a comment", ["void f() { run(", "//!", "a); }"], undefined],
])("the lines that stand for a line: %s", (_, members, others) => {
  expect(othersOf(members)).toEqual(others);
});

test.each([
  ["ConditionalsBoundary", "if (a < b)", ["IF_ICMPGE"], 0, "< became <="],
  ["ConditionalsBoundary", "if (a >= b || c)", ["IF_ICMPGE", "IFEQ"], 0, ">= became >"],
  [
    "ConditionalsBoundary",
    'List<String> x = a > 0 ? f("<") : b > 1;',
    ["IFLE", "IF_ICMPLE"],
    1,
    "> became >= (2 of 2 on the line)",
  ],
  ["ConditionalsBoundary", "b)", ["IF_ICMPGE"], 0, "a comparison's boundary was moved"],
  ["NegateConditionals", "if (a != null && b == 1)", ["IFNULL", "IF_ICMPNE"], 1, "== became !="],
  ["NegateConditionals", "if (ok && b == 0)", ["IFEQ", "IFNE"], 0, "ok was negated"],
  [
    "NegateConditionals",
    '} else if (a || (!b.is("&&)") && c)) {',
    ["IFNE", "IFNE", "IFEQ"],
    1,
    '!b.is("&&)") was negated',
  ],
  ["NegateConditionals", "&& b.isEmpty());", ["IFEQ"], 0, "b.isEmpty() was negated"],
  [
    "NegateConditionals",
    "return a ? b && c : d;",
    ["IFEQ", "IFEQ", "IFEQ"],
    0,
    "a condition was negated (1 of 3 on the line)",
  ],
  ["Math", "total += n;", ["LADD"], 0, "+= became -="],
  ["Math", "this.n++;", ["IADD"], 0, "++ became --"],
  ["Math", "x = a >>> 2;", ["IUSHR"], 0, ">>> became <<"],
])("%s in %s", (mutator, code, opcodes, nth, change) => {
  expect(changeOf({ mutator, description: "", opcodes, nth, places: [0] }, code)).toBe(change);
});

test("changed lines ignore indentation and line ends, but not the spaces in a string", async () => {
  const method = (name) => `  int ${name}() {\n    return 0;\n  }\n`;
  const pairs = [
    { before: 'a();\nb("x y");\nc();\n', after: '  a();\r\nb("xy");\r\nc(); \r\n' },
    { before: "a();\n", after: "a();\n" },
    { before: "", after: "a();\nb();" },
    { before: method("a") + method("c"), after: method("a") + method("b") + method("c") },
    { before: "a();\nb();\n", after: "a();\n" },
  ];
  expect(await linesAddedIn(pairs, scratch("diff"))).toEqual([[2], [], [1, 2], [4, 5, 6], []]);
});
