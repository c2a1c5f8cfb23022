import { expect, test } from "vitest";
import { messagesIn } from "../../dist/compile/other-messages.js";
import { Document } from "../../dist/files/document.js";
import { otherOutline } from "../../dist/java/syntax/other-outline.js";
import { groovyOperatorsIn, spellingsOfMember, wordsIn } from "../../dist/java/syntax/other-text.js";

const sources = ["a/src/My Größe.kt", "b/src/My Größe.kt", "a/src/Spec.groovy", "a/src/Report.scala"];

test.each([
  [
    "[ERROR] e: file:///c/b/src/My%20Gr%C3%B6%C3%9Fe.kt:5:24 Unresolved reference 'x'.",
    "b/src/My Größe.kt:5:24 Unresolved reference 'x'.",
  ],
  ["[ERROR] C:\\c\\a\\src\\My Größe.kt: (3, 5) Type mismatch\r\n", "a/src/My Größe.kt:3:5 Type mismatch"],
  [
    "e: /c/a/src/My Größe.kt: (3, 5): None applies:\nfun f(a: Int)\nw: /c/a/src/Other.kt: (1, 1): Unused",
    "a/src/My Größe.kt:3:5 None applies: fun f(a: Int)",
  ],
  [
    "startup failed:\n/c/a/src/Spec.groovy: 8: unable to resolve class Tll\n @ line 8, column 20.\n   def t = new Tll()\n           ^\n\n1 error",
    "a/src/Spec.groovy:8:20 unable to resolve class Tll",
  ],
  [
    "[ERROR] /c/a/src/Report.scala:5: type mismatch;\n found   : Int\n required: String\n    till.getSum\n         ^\n[ERROR] one error found",
    "a/src/Report.scala:5:undefined type mismatch; found : Int; required: String",
  ],
  [
    "[ERROR] -- [E008] Not Found Error: /c/a/src/Report.scala:5:9 \n[ERROR] 5 |    till.sam\n[ERROR]   |    ^^^^^^^^\n[ERROR]   |    value sam is not a member",
    "a/src/Report.scala:5:9 value sam is not a member",
  ],
])("an error is found in %j", (log, expected) => {
  const errors = messagesIn(log, sources).filter(({ isWarning }) => !isWarning);
  expect(errors.map(({ path, line, column, text }) => `${path}:${line}:${column} ${text}`)).toEqual([expected]);
});

test("a warning is no error", () => {
  const log = "w: file:///c/a/src/Spec.groovy:1:1 Unused\n[Warn] /c/a/src/Report.scala:2:3: deprecated";
  expect(messagesIn(log, sources).map(({ isWarning }) => isWarning)).toEqual([true, true]);
});

test("an accessor is spelled as a property too", () => {
  expect(["getSum", "setOpen", "getURLText", "settle"].map(spellingsOfMember)).toEqual([
    ["getSum", "sum"],
    ["setOpen", "open", "isOpen"],
    ["getURLText", "urlText", "URLText"],
    ["settle"],
  ]);
});

test("words count in strings, and not in comments", () => {
  expect([...wordsIn('a // b\n"http://c $d" /* e */ f').keys()]).toEqual(["a", "http", "c", "d", "f"]);
});

test.each(["\n", "\r\n"])("each overload is placed by the lines of its code, with the line end %j", (end) => {
  const lines = [
    "class Rate(val percent: Int) {",
    "\tfun of(a: Int) = 1",
    "",
    "\tfun of(a: String): Int {",
    "\t\treturn 2",
    "\t}",
    "}",
  ];
  const document = new Document({ path: "Rates.kt", uri: "", publicUri: "" }, lines.join(end));
  const method = (name, parameters, line) => ({ name, access: 1, parameters, lines: [line, line] });
  const members = [method("getPercent", [], 1), method("of", ["java.lang.String"], 5), method("of", ["int"], 2)];
  const { all } = otherOutline(document, [{ name: "shop.Rate", access: 1, isLocal: false, supertypes: [], members }]);
  const lineOf = (offset) => document.positionAt(offset).line + 1;
  expect(all.map(({ name, start, end: last }) => `${name} ${lineOf(start)}-${lineOf(last)}`)).toEqual([
    "Rate 1-7",
    "getPercent 1-1",
    "of 4-6",
    "of 2-2",
  ]);
});

test.each([
  ["plus", 'a + b; 1 + a; "x" + a; a += 2; a++ // a + b', [2, 25]],
  ["multiply", "1 * mock.take(a * 2); all*.size(); a ** 2", [16]],
  ["leftShift", 'till << 5; "<<"; "${till << 6}"', [5, 25]],
  ["getAt", "till[0]; [1, 2]; int[] all", [4]],
  ["call", "def fee = make(); fee(3); other.fee(3)", [18]],
  ["add", "a + b", []],
])("Groovy's operators that may call %s", (method, code, starts) => {
  expect(groovyOperatorsIn(code, method).map(({ start }) => start)).toEqual(starts);
});
