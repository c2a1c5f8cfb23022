// The questions about an application, on a generated Spring Boot project of over 100,000 lines.
import assert from "node:assert/strict";
import { join } from "node:path";
import { startDaemon } from "../test/support/daemon.js";
import { edit, javaFiles, read, repository, scratch, write } from "../test/support/files.js";
import { untilReady } from "./contestants.js";
import { timed } from "./measure.js";

const all = (length, each) => Array.from({ length }, (_, n) => each(n)).join("\n");

/** An entity with its repository, service, controller, settings, table and template. All entities have the same fields. */
function feature(n) {
  const [folder, web] = [`src/main/java/shop/f${n}`, "org.springframework.web.bind.annotation"];
  const source = (imports, body) =>
    `package shop.f${n};\n\n${imports.map((each) => `import ${each};\n`).join("")}\n${body}\n`;
  const accessors = (f) => `    private String note${f};

    public String getNote${f}() {
        return note${f};
    }

    public void setNote${f}(String value) {
        note${f} = value;
    }
`;
  const operation = (f) => `    public String work${f}(int id) {
        Item${n} item = items.findById(id).orElseThrow();
        if (item.getNote${f}() == null) {
            item.setNote${f}("none");
        }
        return item.getNote${f}() + most;
    }
`;
  const handler = (f) => `    @GetMapping("/{id}/n${f}")
    public String get${f}(@PathVariable int id) {
        return service.work${f}(id);
    }
`;
  return {
    [`${folder}/Item${n}.java`]: source(
      ["jakarta.persistence.*"],
      `@Entity\npublic class Item${n} {\n    @Id private int id;\n${all(20, accessors)}}`,
    ),
    [`${folder}/Items${n}.java`]: source(
      ["org.springframework.data.jpa.repository.Query", "org.springframework.data.repository.CrudRepository"],
      `public interface Items${n} extends CrudRepository<Item${n}, Integer> {
${all(5, (f) => `    Item${n} findByNote${f}(String note);\n\n    @Query("select i from Item${n} i where i.note${f} is null")\n    Item${n} without${f}();\n`)}}`,
    ),
    [`${folder}/Service${n}.java`]: source(
      ["org.springframework.beans.factory.annotation.*", "org.springframework.stereotype.Service"],
      `@Service\npublic class Service${n} {\n    @Autowired private Items${n} items;\n    @Value("\${shop.f${n}.max-items:5}") private int most;\n${all(15, operation)}}`,
    ),
    [`${folder}/Controller${n}.java`]: source(
      [`${web}.*`],
      `@RestController\n@RequestMapping("/api/f${n}")\npublic class Controller${n} {\n    private final Service${n} service;\n
    Controller${n}(Service${n} service) {\n        this.service = service;\n    }\n\n${all(10, handler)}}`,
    ),
    [`src/main/resources/db/V${n}.sql`]: `create table item${n} (id int,\n${all(20, (f) => `  note${f} text,`)}\n  primary key (id));\n`,
  };
}

export async function application(results, rounds) {
  const features = 240;
  const root = write(scratch("application"), {
    "pom.xml": read(join(repository, "fixtures/application/shop"), "pom.xml"),
    "src/main/java/shop/Shop.java":
      "package shop;\n@org.springframework.boot.autoconfigure.SpringBootApplication\nclass Shop {}\n",
    "src/main/resources/application.yml": `shop:\n${all(features, (n) => `  f${n}:\n    max-items: ${n}`)}\n`,
    ...Object.assign({}, ...Array.from({ length: features }, (_, n) => feature(n))),
  });
  const lines = javaFiles(root).reduce((sum, path) => sum + read(root, path).split("\n").length, 0);
  assert.ok(lines > 100_000, `${lines} lines`);
  const questions = [
    ["java_endpoints", "java_endpoints", {}, features * 10],
    ["java_endpoints request", "java_endpoints", { request: "GET /api/f7/1/n3" }, 1],
    ["java_beans", "java_beans", {}, features * 3 + 1],
    ["java_beans of one bean", "java_beans", { symbol: "Service7" }, 1],
    ["java_references property", "java_references", { property: "shop.f7.max-items" }, 2],
    ["java_references mentions", "java_references", { symbol: "Item7#note3", mentions: true }, 9],
    ["java_workspace_symbols annotation", "java_workspace_symbols", { annotation: "Controller" }, features],
  ].map(([name, ...call]) => [
    results.declare(`${name}, after an edit`, { unit: "ms", other: "the limit", target: 1 }),
    ...call,
  ]);
  const daemon = await startDaemon(root);
  try {
    await daemon.json("java_endpoints");
    await untilReady(daemon);
    let edits = 0;
    // The first round warms up. Each question follows an edit, so that no answer comes from a cache.
    for (let round = -1; round < rounds * 2; round++) {
      for (const [row, tool, args, total] of questions) {
        edit(
          root,
          "src/main/java/shop/f7/Service7.java",
          "private int most;",
          `private int most; int added${edits++};`,
        );
        const { ms, value } = await timed(() => daemon.json(tool, args));
        assert.equal(value.totalItems, total, tool);
        if (round < 0) continue;
        row.ours.push(ms);
        row.theirs.push(1000);
      }
    }
  } finally {
    await daemon.stop();
  }
}
