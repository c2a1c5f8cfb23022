// Which text sets a version, for the notations of Gradle and the layouts of Maven. No build tool runs here.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { GradlePlaces } from "../../dist/build/dependencies/gradle-places.js";
import { MavenPlaces } from "../../dist/build/dependencies/maven-places.js";
import { project } from "../support/files.js";

/** The files as the finders get them. Those under `repository/` are someone else's. */
function buildFiles(texts) {
  const root = project(texts);
  const pathOf = (file) =>
    file.includes("repository") ? undefined : file.slice(root.length + 1).replaceAll("\\", "/");
  return { root, paths: Object.keys(texts), text: (path) => texts[path], pathOf };
}

/** The file with `«»` around the place. */
function marked(texts, { path, start, end }) {
  return `${texts[path].slice(0, start)}«${texts[path].slice(start, end)}»${texts[path].slice(end)}`;
}

const plain = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(/[«»]/g, "")]));
const wanted = (files) => Object.values(files).filter((text) => text.includes("«"));

describe("Gradle", () => {
  const catalog = "gradle/libs.versions.toml";
  const uses = 'implementation "g.h:a:$aVersion"';
  test.each([
    {
      "build.gradle":
        "// implementation 'g.h:a:0.1'\r\nimplementation 'g.h:a:«1.2»' /* 'g.h:a:0.2' */\r\napi 'g.h:ab:1.2'",
    },
    { "build.gradle": "maven { url 'https://example.invalid/*' }; implementation 'g.h:a:«1.2»:tests@jar'" },
    { "build.gradle": "implementation group: 'g.h', name: 'a', version: '«1.2»'" },
    { "build.gradle.kts": 'implementation(group = "g.h", name = "a", version = "«1.2»")' },
    { "build.gradle.kts": 'implementation("g.h:a") {\n  version { strictly("«1.2»") }\n}' },
    { "build.gradle.kts": 'val v: String = "«1.2»"\nimplementation("g.h:a:$v")' },
    { "build.gradle": "def v = '«1.2»'\nimplementation 'g.h:a:' + v" },
    { "build.gradle": "ext.versions = [b: '3', a: '«1.2»']", "app/build.gradle": 'api "g.h:a:${versions.a}"' },
    { "gradle.properties": "#aVersion=0.1\r\naVersion = «1.2»\r\n", "app/build.gradle": uses },
    { "gradle.properties": "aVersion=1.0", "app/gradle.properties": "aVersion=«1.2»", "app/build.gradle": uses },
    { "gradle.properties": "a.version=«1.2»", "build.gradle.kts": 'api("g.h:a:${property("a.version")}")' },
    { "gradle.properties": "v=«1.2»", "build.gradle.kts": 'val v: String by project\napi("g.h:a:$v")' },
    {
      "buildSrc/src/main/kotlin/V.kt": 'object V { const val A = "«1.2»" }',
      "build.gradle.kts": 'api("g.h:a:${V.A}")',
    },
    { [catalog]: '[libraries]\na = "g.h:a:«1.2»"' },
    { [catalog]: '[libraries]\na = { group = "g.h", name = "a", version = "«1.2»" }' },
    { [catalog]: '[libraries]\na = { module = "g.h:a", version = { strictly = "«1.2»" } }' },
    { [catalog]: '[versions]\nx-a = "9"\na = "«1.2»" # 😀\n[libraries]\na = { module = "g.h:a", version.ref = "a" }' },
    { [catalog]: '[libraries.a]\nmodule = "g.h:a"\nversion.ref = "v"\n[versions]\nv = { require = "«1.2»" }' },
    { "settings.gradle": "version('v', '«1.2»')\nlibrary('a', 'g.h', 'a').versionRef('v')" },
  ])("%j", (files) => {
    const texts = plain(files);
    const origins = new GradlePlaces(buildFiles(texts), ".").originsByName("g.h:a");
    expect(origins.map(({ place }) => marked(texts, place))).toEqual(wanted(files));
  });

  test("a version that code computes has no place, and is named", () => {
    const origins = new GradlePlaces(buildFiles({ "build.gradle": '\napi "g.h:a:${pick(1)}"' }), ".").originsByName(
      "g.h:a",
    );
    expect(origins).toEqual([{ within: "build.gradle", setBy: "the expression ${pick(1)} at build.gradle:2" }]);
  });
});

describe("Maven", () => {
  const named = (name, version, more = "") =>
    `<groupId>g</groupId><artifactId>${name}</artifactId><version>${version}</version>${more}`;
  const declared = (...args) => `<dependencies><dependency>${named(...args)}</dependency></dependencies>`;
  const managed = (...args) => `<dependencyManagement>${declared(...args)}</dependencyManagement>`;
  const property = (value) => `<properties><v>${value}</v></properties>`;
  const parent = (version) => `<parent>${named("parent", version)}</parent>`;
  const bom = (version) => managed("bom", version, "<scope>import</scope>");

  /** `bodies` are the module's pom and its parent. Maven is taken to have found the version in the pom `source`. */
  function originIn(bodies, source, version = "1.2") {
    const files = Object.fromEntries(
      Object.entries(bodies).map(([path, body]) => [
        path,
        `\n<?xml version="1.0"?><project><name>😀</name>${body}</project>`,
      ]),
    );
    const texts = plain(files);
    const given = buildFiles(texts);
    const poms = Object.keys(files).map((path, index) => ({
      id: `g:${["module", "parent"][index]}:7`,
      file: join(given.root, path),
      profiles: ["on"],
    }));
    const setAt = { pom: source, file: poms.find(({ id }) => id === source)?.file, line: 2, column: 1 };
    const origin = new MavenPlaces(given, [{ poms }]).originOf({ poms }, { name: "g:a", version, setAt });
    expect(origin.place ? [marked(texts, origin.place)] : []).toEqual(wanted(files));
    return origin;
  }

  test("a property is followed to the nearest pom, the active profile and other properties", () => {
    originIn({ "a/pom.xml": property("«1.2»"), "pom.xml": property("1.0") + managed("a", "${v}") }, "g:parent:7");
    const profiles = `<profiles><profile><id>on</id>${property("«1.2»")}</profile><profile><id>off</id>${property("3")}</profile></profiles>`;
    originIn({ "pom.xml": property("1.0") + declared("a", "${v}") + profiles }, "g:module:7");
    const chained = "<properties><v>${w}-jre</v><w>«1.2»</w></properties>";
    const { place } = originIn({ "pom.xml": chained + declared("a", "${v}") }, "g:module:7", "1.2-jre");
    expect(place).toMatchObject({ suffix: "-jre", holder: "property w" });
  });

  test("a version in someone else's pom leads to our property, parent or BOM", () => {
    const outer = { "repository/parent.pom": property("1.0") + managed("a", "${v}") };
    expect(originIn({ "pom.xml": parent("7") + property("«1.2»"), ...outer }, "g:parent:7").manager).toBeUndefined();
    expect(originIn({ "pom.xml": parent("«7»"), ...outer }, "g:parent:7", "1.0")).toMatchObject({
      manager: "g:parent",
      setBy: "g:parent:7 (the property v)",
    });
    expect(originIn({ "pom.xml": property("«5»") + bom("${v}") }, "g:bom:5").manager).toBe("g:bom");
    const importing = { "repository/parent.pom": property("4") + bom("${v}") };
    expect(originIn({ "pom.xml": parent("7") + property("«5»"), ...importing }, "g:bom:5").manager).toBe("g:bom");
  });

  test("what no pom spells out has no place, and is named", () => {
    expect(originIn({ "pom.xml": declared("a", "${x}.${y}") }, "g:module:7").setBy).toContain("${x}.${y} in pom.xml");
    expect(originIn({ "pom.xml": property("1.0") + declared("a", "${v}") }, "g:module:7").setBy).toContain(
      "settings.xml",
    );
  });
});
