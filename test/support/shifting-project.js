// A small generated project, and seeded edits of every kind that can change what a name means. Its classes share a few member
// names, so that an edit to one file often changes the bindings in others that do not name it. It need not compile.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { commitAll, git, project, scratch, write } from "./files.js";
import { jdkTool } from "./javac.js";

const types = ["T0", "T1", "T2", "T3", "T4"];
const users = ["U0", "U1", "U2", "U3", "U4", "U5"];
const parameters = ["int", "long", "char", "String", "Integer", "Item", "T0", "T2", "Face", "Runnable", "int..."];
const values = [
  "1",
  "2L",
  "'c'",
  '"s"',
  "new Item()",
  "new T1()",
  "new T3()",
  "b ? 'c' : Limits.K",
  "b ? 'c' : Sizes.L",
];
const itemImports = ["", "import q.Item;", "import r.*;", "import p.T0.Item;"];
const staticImports = ["import static p.Limits.*;", "import static p.Sizes.*;", "import static p.Sizes.f;"];

/** Two versions of a library. It returns a type of the project, which a user then reaches without naming it. */
function libraries() {
  return ["", "public static void take(p.T0 t) {} public static void take(int n) {}"].map((more) => {
    const folder = project({
      "p/T0.java": "package p; public class T0 {}",
      "p/T4.java": "package p; public class T4 {}",
      "lib/Lib.java": `package lib; public class Lib { public static p.T4 make() { return null; }
        public static void take(Object o) {} public static void take(long n) {} ${more} }`,
    });
    const quick = "-J-XX:TieredStopAtLevel=1";
    execFileSync(jdkTool("javac"), [quick, "--release", "17", "lib/Lib.java"], { cwd: folder });
    execFileSync(jdkTool("jar"), [quick, "cf", "lib.jar", "lib/Lib.class"], { cwd: folder });
    return readFileSync(join(folder, "lib.jar"));
  });
}

export class ShiftingProject {
  root = scratch("project");
  #written = {};
  #commits = [];
  #jars = libraries();

  /** `lombok` is the path of Lombok's jar, for a project that uses it. */
  constructor(random, lombok) {
    this.random = random;
    this.hasLombok = lombok !== undefined;
    const each = (names, make) => Object.fromEntries(names.map((name) => [name, make(name)]));
    this.state = {
      types: each(types, (name) => ({ ...this.#supertypes(name), ...this.#members(), next: "T0", code: "" })),
      users: each(users, () => ({ ...this.#imports(), parent: random.pick(types), calls: this.#calls() })),
      ...{ limit: 1, size: "Limits.K", faceMethods: "", items: ["p", "q", "r"], library: 0, getters: "@lombok.Getter" },
      ...{ gone: undefined, broken: undefined, secondary: "U0" },
    };
    if (lombok) write(this.root, { "lib/lombok.jar": readFileSync(lombok) });
    this.#write();
    commitAll(this.root);
  }

  /** The kinds of edit. Each changes the state, from which the files are then written. */
  get edits() {
    const { random, state } = this;
    const { pick } = random;
    const typeName = pick(types);
    const [type, user] = [state.types[typeName], state.users[pick(users)]];
    const sometimes = (value) => (random.below(3) === 0 ? value : undefined);
    return {
      body: () => void (user.calls = this.#calls()),
      "body of a used class": () =>
        void (type.code = pick(["", "m(1);", "new Face() { public void m(Object o) {} };"])),
      signature: () => void Object.assign(type, { overloads: this.#members().overloads }),
      result: () => void (type.next = pick(types)),
      supertypes: () => void Object.assign(type, this.#supertypes(typeName)),
      "supertype of a user": () => void (user.parent = pick(types)),
      "member that hides": () => void Object.assign(type, { hiding: this.#members().hiding }),
      "import that shadows": () => void Object.assign(pick([user, type]), this.#imports()),
      "class that shadows": () =>
        void (state.items = pick([
          ["p", "q", "r"],
          ["p", "q", "r", "u"],
          ["q", "r"],
        ])),
      constant: () => void Object.assign(state, { limit: pick([1, 70_000]), size: pick(["Limits.K", "2", "-1"]) }),
      interface: () => void (state.faceMethods = pick(["", "default void m(int n) {}", "default void m(String s) {}"])),
      "deleted file": () => void (state.gone = sometimes(pick([...types, ...users, "Sizes", "Face"]))),
      "syntax error": () =>
        void (state.broken = sometimes([pick([...types, ...users]), pick(["{", "m(;", "/*", '"'])])),
      "second class in a file": () => void (state.secondary = pick(users)),
      ...(this.hasLombok && {
        Lombok: () => void (state.getters = pick(["@lombok.Getter", "@lombok.Data", "@lombok.Setter"])),
      }),
      "branch switch": () => this.#switchBranch(),
      library: () => void (state.library = 1 - state.library),
    };
  }

  edit(kind) {
    this.edits[kind]();
    this.#write();
  }

  /** A question that stored bindings can answer. Its target may be missing, which is an answer too. */
  question() {
    const { pick, below } = this.random;
    const [type, user] = [pick(types), pick(users)];
    const method = `p.${type}#m(${pick(this.state.types[type].overloads).type})`;
    const item = `${pick(["p", "q", "r", "u", "p.T0"])}.Item`;
    const position = { file: `src/u/${user}.java`, line: 5 + below(5) };
    const name = pick(
      this.state.users[user].calls[position.line - 5].match(/\b(m|f|take|next|Item|K|T\d|t|get\w+)\b/g) ?? ["b"],
    );
    return pick([
      ["java_references", { symbol: method }],
      ["java_references", { symbol: pick([method, "p.Face#m(Object)", `p.${type}#next()`]) }],
      ["java_references", { symbol: pick(["p.T0#f", "p.Sizes#f", "p.Limits#f", item, item, `p.${type}`, "u.Second"]) }],
      ["java_definition", { ...position, name }],
      ["java_implementation", { symbol: pick(["p.Face", "p.Face#m(Object)", `p.${type}`, method]) }],
      ["java_call_hierarchy", { symbol: `u.${user}#use`, direction: "callees", depth: 1, limit: 100 }],
      ["java_call_hierarchy", { symbol: `u.${user}#use`, direction: "callees", depth: 1, limit: 100 }],
      ["java_call_hierarchy", { symbol: method, direction: "callers", depth: 1 }],
      [
        "java_type_hierarchy",
        { symbol: pick([`p.${type}`, `u.${user}`]), direction: pick(["supertypes", "subtypes"]) },
      ],
      ["java_unused", { path: "src/p", limit: 200 }],
    ]);
  }

  #supertypes(name) {
    const { pick } = this.random;
    const above = types.slice(0, types.indexOf(name));
    return { parent: above.length > 0 ? pick(above) : "Object", isFace: pick([true, false]) };
  }

  #members() {
    const { pick, sample } = this.random;
    const overloads = sample(parameters, 3).map((type) => ({
      type,
      access: pick(["public", "public", "public", "private"]),
    }));
    const hiding = pick([
      "",
      "",
      "private int f;",
      "public long f;",
      "public static class Item {}",
      "private class Item {}",
    ]);
    return { overloads, hiding };
  }

  #imports() {
    return { item: this.random.pick(itemImports), statics: this.random.pick(staticImports) };
  }

  #calls() {
    const { pick } = this.random;
    const receiver = () =>
      pick(["t.", "", "t.next().", "t.next().next().", "lib.Lib.make().", `new ${pick(types)}().`]);
    const call = () => `${receiver()}m(${pick(values)});`;
    const others = [
      () => `System.out.println(${receiver()}f);`,
      () => `lib.Lib.take(${pick([...values, "lib.Lib.make()"])});`,
      () => "{ Face face = o -> m(o); face.m(1); }",
      () => "t.m(new Second());",
      () => (this.hasLombok ? "t.m(new Bean().getSize());" : "m(K);"),
    ];
    return Array.from({ length: 5 }, () => pick([call, call, pick(others)])());
  }

  #files() {
    const { types: ofTypes, users: ofUsers, items, limit, size, faceMethods, gone, broken, ...state } = this.state;
    const flaw = (name) => (broken?.[0] === name ? broken[1] : "");
    const files = {
      "src/p/Limits.java": `package p;\npublic class Limits { public static final int K = ${limit}; public static int f; }\n`,
      "src/p/Sizes.java": `package p;\npublic class Sizes { public static final int L = ${size}; public static int f; }\n`,
      "src/p/Face.java": `package p;\npublic interface Face { void m(Object o); ${faceMethods} }\n`,
      "lib/lib.jar": this.#jars[state.library],
    };
    if (this.hasLombok)
      files["src/p/Bean.java"] = `package p;\n${state.getters} public class Bean { private int size; }\n`;
    for (const each of items) files[`src/${each}/Item.java`] = `package ${each};\npublic class Item {}\n`;
    for (const [name, { item = "", parent, isFace, overloads, hiding, next, code }] of Object.entries(ofTypes)) {
      const methods = overloads.map(({ type, access }) => `  ${access} void m(${type} a) {}`);
      const own =
        name === "T0" ? "public int f; public static class Item {} public T0 next() { return null; }" : hiding;
      files[`src/p/${name}.java`] = `package p;\n${name === "T0" ? "" : item}
public class ${name} extends ${parent}${isFace ? " implements Face" : ""} {
  ${own}\n${methods.join("\n")}\n  public void m(Object a) {}
  ${name === "T0" ? "" : `public ${next} next() { return null; }`}
  void work() { ${code} ${flaw(name)} }\n}\n`;
    }
    for (const [index, [name, { item, statics, parent, calls }]] of Object.entries(ofUsers).entries()) {
      // A subclass of T0 inherits its `Item` and `f`, which hide all imports.
      const head = index % 2 ? `extends ${parent} { ` : "{ void m(Object o) {} T0 next() { return null; }";
      files[`src/u/${name}.java`] = `package u;\nimport p.*; ${item} ${statics}
public class ${name} ${head}\n  void use(${parent} t, boolean b) {
    ${calls.join("\n    ")}\n  ${flaw(name)} }\n}\n${state.secondary === name ? `class Second extends ${parent} {}\n` : ""}`;
    }
    return Object.fromEntries(Object.entries(files).filter(([path]) => !path.endsWith(`/${gone}.java`)));
  }

  #write() {
    const files = this.#files();
    const gone = Object.keys(this.#written).flatMap((path) => (path in files ? [] : [[path, null]]));
    const changed = Object.entries(files).filter(([path, content]) => this.#written[path] !== content);
    write(this.root, Object.fromEntries([...gone, ...changed]));
    this.#written = files;
  }

  /** Commits the present state, and checks out an earlier one with the same library. */
  #switchBranch() {
    git(this.root, "add", "-A");
    git(this.root, "commit", "-q", "--allow-empty", "-m", "state");
    const branch = `b${this.#commits.length}`;
    git(this.root, "branch", branch);
    this.#commits.push({ branch, state: structuredClone(this.state) });
    const other = this.random.pick(this.#commits.filter(({ state }) => state.library === this.state.library));
    git(this.root, "checkout", "-q", "--detach", other.branch);
    this.state = structuredClone(other.state);
    this.#written = this.#files();
  }
}
