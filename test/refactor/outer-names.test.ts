import { expect, test } from "vitest";
import { sharedProject } from "./support.js";

const { given, source, json, apply, refusal } = sharedProject();

const libraries = {
  "jakarta.persistence.Entity": 'public @interface Entity { String name() default ""; }',
  "jakarta.persistence.Column": 'public @interface Column { String name() default ""; int length() default 1; }',
  "com.fasterxml.jackson.annotation.JsonProperty": 'public @interface JsonProperty { String value() default ""; }',
};
const entity = (name, field, Field, annotations) => `import jakarta.persistence.Column;
import jakarta.persistence.Entity;

${annotations[0]}
class ${name} {
    @com.fasterxml.jackson.annotation.JsonProperty int id;
    ${annotations[1]}
    private String ${field};
    public String get${Field}() { return ${field}; }
}
`;

test("a rename that changes outer names is held, and keepNames spells them out", async () => {
  given({ ...libraries, "a.Book": entity("Book", "name", "Name", ["@Entity", "@Column(length = 9)"]) });
  const rename = { symbol: "Book#name", newName: "title" };
  expect(await refusal("rename", rename)).toContain('Hazard: a.Book#name: JPA stores it in the column "name"');
  await apply("rename", { ...rename, keepNames: true });
  await apply("rename", { symbol: "Book", newName: "Work", keepNames: true });
  expect(source("a.Work")).toBe(
    "import com.fasterxml.jackson.annotation.JsonProperty;\n" +
      entity("Work", "title", "Title", [
        '@Entity(name = "Book")',
        '@JsonProperty("name")\n    @Column(name = "name", length = 9)',
      ]),
  );
});

test("an entity keeps its constructor without parameters, and a stored constant its position", async () => {
  given({
    ...libraries,
    "a.Book": "@jakarta.persistence.Entity class Book { Cover cover; }",
    "a.Cover": "enum Cover { SOFT, HARD }",
    "a.Plain": "class Plain { int pages; }",
  });
  expect(await refusal("code_action", { symbol: "Book", action: "generate_constructor" })).toContain(
    "Hazard: a.Book: JPA makes its objects with a constructor without parameters",
  );
  expect(await refusal("safe_delete", { symbol: "Cover#SOFT" })).toContain(
    "a.Cover#HARD: JPA stores it as the number 1",
  );
  await apply("code_action", { symbol: "Plain", action: "generate_constructor" });
  await apply("rename", { symbol: "Cover#SOFT", newName: "PAPER" });
});

test.for([
  ["System.out.println(Light.RED);", "rename", "`System.out.println(Light.STOP)`"],
  ["for (var each : Light.values()) each.name().length();", "rename", "`each.name()`"],
  ["java.util.function.Supplier<Object> now = Street::light;", "rename", "`Street::light`"],
  ['String text = "at " + Street.light();', "rename", '`"at " + Street.light()`'],
  ["int position = Street.light().ordinal();", "safe_delete", "`Street.light().ordinal()`"],
  ["Light now = Street.light(); switch (now) { case RED: now.ordinal(); }", "rename"],
  ["System.out.println(Street.light());", "safe_delete"],
])("an enum constant changes only if no code can tell: %s", async ([code, tool, place]) => {
  given({
    "a.Light": "enum Light { RED, GREEN }",
    "a.Street": "class Street { static Light light() { return Light.GREEN; } }",
    "a.A": `class A { void f() { ${code} } }`,
  });
  const args = { symbol: "Light#RED", ...(tool === "rename" && { newName: "STOP" }) };
  if (place) return expect(await refusal(tool, args)).toContain(`Hazard: ${place} at src/a/A.java:2 may depend on`);
  await apply(tool, args);
  expect(source("a.Light")).not.toContain("RED");
});

test("safe delete and unused code know the same names", async () => {
  const lookup = 'public static void main(String[] x) throws Exception { A.class.getDeclaredField("stamp"); }';
  given({ "a.A": `class A { private int stamp; private int spare; ${lookup} }` });
  expect(await refusal("safe_delete", { symbol: "A#stamp" })).toContain('it is looked up as "stamp" at src/a/A.java:2');
  expect(await refusal("safe_delete", { symbol: "A#main" })).toContain("the JVM calls it as main");
  const { items } = await json("unused", { path: "src/a" });
  expect(items.map(({ symbol, reason }) => `${symbol}: ${reason}`)).toEqual([
    "a.A#spare: no use",
    'a.A#stamp: it is looked up as "stamp"',
  ]);
});

test("a class cannot leave its resources, and a package takes them along", async () => {
  given({ "a.A": 'class A { Object u = A.class.getResource("logo.png"); }', "src/a/logo.png": Buffer.from([0]) });
  expect(await refusal("move", { symbol: "a.A", to: "b" })).toContain("would no longer find a/logo.png");
  await apply("rename", { symbol: "a", newName: "b" });
});
