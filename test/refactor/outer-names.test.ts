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
