// Each kind lists the ways in which it can edit a source. The two groups tell the intent only.
import { fields, imports, methods } from "./java-text.js";

const splice = ({ path, text }, start, end, insert) => ({
  path,
  line: text.slice(0, start).split("\n").length,
  removed: text.slice(start, end),
  start,
  insert,
});
const replace = (source, { start, end }, text) => splice(source, start, end, text);
const insert = (source, at, text) => splice(source, at, at, text);

const shared = (source, members) =>
  members.filter(({ modifiers, name }) => !modifiers.text.includes("private") && source.othersUse(name.text));
const sharedMethods = (edit) => (source) => shared(source, methods(source.code)).map((each) => edit(source, each));
const sharedFields = (edit) => (source) => shared(source, fields(source.code)).map((each) => edit(source, each));
const constants = (edit) => (source) =>
  fields(source.code)
    .filter(({ modifiers, type }) => modifiers.text.includes("static final") && /^(int|long|String)$/.test(type.text))
    .filter(({ value }) => value.text)
    .map((each) => edit(source, each));

const statement =
  (...texts) =>
  (source) =>
    methods(source.code).flatMap(({ body }) => texts.map((text) => insert(source, body, ` ${text}`)));
const member =
  (...texts) =>
  (source) =>
    methods(source.code).flatMap(({ end }) => texts.map((text) => insert(source, end, `\n\n  ${text}`)));

const rename = (source, { name }) => replace(source, name, `${name.text}Renamed`);
const privatize = (source, { modifiers }) =>
  replace(source, modifiers, `private ${modifiers.text.replace(/(public|protected|default) /, "")}`);

export const breaking = {
  "rename a method": sharedMethods(rename),
  "remove a method": sharedMethods((source, method) => replace(source, method, "")),
  "make a method private": sharedMethods(privatize),
  "add a parameter": sharedMethods((source, { parameters }) =>
    insert(source, parameters.start, parameters.text.trim() ? "long seeded, " : "long seeded"),
  ),
  "add a checked exception": sharedMethods((source, { parameters, throws }) =>
    throws.text ? insert(source, throws.end, ", Throwable") : insert(source, parameters.end + 1, " throws Exception"),
  ),
  "rename a field": sharedFields(rename),
  "make a field private": sharedFields(privatize),
  "change a constant's type": constants((source, { type }) => replace(source, type, "Object")),
  "delete a file": (source) => (source.othersUse(source.type) ? [{ path: source.path, deleted: true }] : []),
  "drop an import": (source) => imports(source.code).map((each) => replace(source, each, "")),
  "add a syntax error": statement("int seeded = ;", "if (true {}", "int seeded = 1"),
  "add a flow error": member(
    "int seeded(int n) { if (n > 0) { return n; } }",
    "int seeded(int n) { return n; ; }",
    "int seeded(int n) { int unset; return n + unset; }",
  ),
  "use a newer API": statement(
    "java.util.stream.Stream.of(1).toList();",
    "java.util.List.of(1).size();",
    '"seeded".isBlank();',
    "new java.util.ArrayList<String>().reversed();",
  ),
  "use newer syntax": statement(
    "var seeded = 1;",
    "record Seeded(int n) {}",
    'String seeded = """\n    text""";',
    "switch ((Object) 1) { case Integer seeded -> {} default -> {} }",
  ),
};

export const harmless = {
  "add a comment": member("// A seeded comment.", "/* A seeded\n   * comment. */"),
  "add a private method": member("private int seeded(int n) { return n + 1; }"),
  "add a generic method": member(
    "<S extends Comparable<? super S>> S seeded(java.util.List<? extends S> all) { return java.util.Collections.max(all); }",
  ),
  "add a local variable": statement("int seeded = 1;", "Object seeded = new Object() {};"),
  "add an unused import": (source) =>
    imports(source.code).map(({ end }) => insert(source, end, "\nimport java.util.zip.Adler32;")),
  "add a class": ({ path, code }) =>
    (code.match(/^package [\w.]+;/m) ?? []).map((header) => ({
      path: path.replace(/\w+\.java$/, "Seeded.java"),
      created: `${header}\n\nfinal class Seeded {\n  private Seeded() {}\n}\n`,
    })),
  "change a constant's value": constants((source, { value }) => insert(source, value.end, " + 1")),
  "add an unchecked cast": statement("java.util.List<String> seeded = (java.util.List<String>) new Object();"),
  "call a deprecated method": statement("new java.util.Date().getYear();"),
  "deprecate a method": sharedMethods((source, { modifiers }) => insert(source, modifiers.start, "@Deprecated ")),
};
