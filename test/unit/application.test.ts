import { beforeAll, expect, test } from "vitest";
import { parseRequest } from "../../src/java/application/endpoints.js";
import { combinedRoute, springRoute } from "../../src/java/application/frameworks/spring-web.js";
import { areExclusive, holdsFor, implies, profileCondition } from "../../src/java/application/model/conditions.js";
import { filledIn, loadYaml, parseProperties, parseYaml } from "../../src/java/application/model/settings.js";

beforeAll(loadYaml);

const entries = ({ documents }) => documents.map((all) => all.map(({ key, value }) => `${key}=${value}`));

test("properties are read as java.util.Properties reads them", () => {
  const text = "a = 1\r\n! no=1\r\n# no \\\r\nb:x\\\r\n   y=z\r\n  c\\ d \\u00e9\r\nempty\r\n#---\r\na=2";
  expect(entries(parseProperties(text))).toEqual([["a=1", "b=xy=z", "c d=é", "empty="], ["a=2"]]);
});

test("YAML is flattened, with lists, anchors and Maven's placeholders", () => {
  const parsed = parseYaml(
    "base: &b {x: 1, y: 2}\nown:\n  <<: *b\n  y: 03\n  list: [a, {k: v}]\nv: @version@\n---\na.b: on\n",
  );
  expect(entries(parsed)).toEqual([
    ["base.x=1", "base.y=2", "own.x=1", "own.y=03", "own.list[0]=a", "own.list[1].k=v", "v=@version@"],
    ["a.b=on"],
  ]);
  expect(parsed.errorAt).toBeUndefined();
  expect(parseYaml("a: [1\nb: 2").errorAt).toBeDefined();
});

test("a placeholder is filled only if all profiles agree", () => {
  const set = (key, value, profile?) => ({ key, value, profile, path: "application.yml", start: 0, end: 0 });
  const settings = [
    set("a", "/x${b:/y}"),
    set("c", "/1"),
    set("c", "/2", "dev"),
    set("d", "/4", "dev"),
    set("e", "${e}"),
  ];
  const filled = ["${a}/z", "${c}", "${d:/3}", "${no:${a}}", "${no}", "${e}"].map((text) =>
    filledIn(text, settings, new Set()),
  );
  expect(filled).toEqual(["/x/y/z", "${c}", "${d:/3}", "/x/y", "${no}", "${e}"]);
});

test("profiles", () => {
  const on = (...anyOf) => [profileCondition(anyOf.join(), anyOf)];
  expect(["a & !b", "(a | c) & b", "!(a)", "a &", "${p}"].map((each) => holdsFor(each, ["a"]))).toEqual([
    true,
    false,
    false,
    undefined,
    undefined,
  ]);
  expect([implies(on("a"), on("a", "b")), implies(on("a", "b"), on("a"))]).toEqual([true, false]);
  expect([areExclusive(on("a"), on("!a")), areExclusive(on("a"), on("b"))]).toEqual([true, false]);
});

test.each([
  ["api", "owners", "/api/owners"],
  ["/api/", "/owners/", "/api/owners/"],
  ["/hotels/*", "/booking", "/hotels/booking"],
  ["/*", "/hotel", "/hotel"],
  ["", "", "/"],
])("Spring joins %j and %j", (outer, inner, route) => expect(combinedRoute(outer, inner)).toBe(route));

test.each([
  ["/a/{id}", "/a/7/", false],
  ["/a/{*rest}", "/a", true],
  ["/a/{name:.+}", "/a/b/c", false],
  ["/a/{code:[a-z]{2}}.json", "/a/de.json", true],
  ["/a/*.png", "/a/bXpng", false],
  ["/a/{word:\\p{Alpha}+}", "/a/b", undefined],
  ["/a/{word:\\p{Alpha}+}", "/b/b", false],
])("%s on %s is %s", (route, path, matches) => expect(springRoute(route).matches(path)).toBe(matches));

test("a request is decoded, and a malformed one is refused", () => {
  expect(parseRequest("get /a%20b/c+d;v=1/e%2Ff?x=1")).toMatchObject({ method: "GET", path: "/a b/c+d/e%2Ff" });
  expect(() => parseRequest("GET owners")).toThrow('Write it like "GET /api/owners/7"');
});
