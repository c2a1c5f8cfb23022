import { mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const methods = ["aa", "bb", "cc", "dd"];

/** A tree of classes that call one class, `core.Api`, with the answers that a server must give about it. */
export class Model {
  /** The methods that Api declares now. The first is always there. */
  declared = new Set(methods);
  /** By path: the method that each line from the third on calls. */
  callers = new Map();
  made = 0;

  constructor(root, random) {
    this.root = root;
    this.random = random;
    this.writeApi();
    for (let count = 0; count < 4; count++) this.create();
  }

  save(path, text, keepTime = false) {
    const file = join(this.root, path);
    const before = keepTime ? statSync(file) : undefined;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    if (before) utimesSync(file, before.atime, before.mtime);
  }

  writeApi() {
    const lines = [...this.declared].map((name) => `  public static void ${name}() {}\n`);
    this.save("src/core/Api.java", `package core;\npublic class Api {\n${lines.join("")}}\n`);
  }

  writeCaller(path, calls, keepTime = false) {
    const [, packageName, name] = /^src\/(.*)\/(\w+)\.java$/.exec(path);
    const body = calls.map((method) => `  core.Api.${method}();\n`).join("");
    this.save(
      path,
      `package ${packageName.replaceAll("/", ".")};\nclass ${name} { void run() {\n${body}}}\n`,
      keepTime,
    );
    this.callers.set(path, calls);
  }

  someCalls(count = 1 + this.random.below(3)) {
    return Array.from({ length: count }, () => this.random.pick(methods));
  }

  create(calls = this.someCalls()) {
    const folder = this.random.pick(["p", "q", "p/deep", "build", "target/out"]);
    this.writeCaller(`src/${folder}/C${this.made++}.java`, calls);
  }

  remove(path) {
    rmSync(join(this.root, path));
    this.callers.delete(path);
  }

  /** One random edit, creation, deletion or move. */
  mutate() {
    const { pick } = this.random;
    const path = pick([...this.callers.keys()]);
    const calls = this.callers.get(path);
    const toggle = (name) => (this.declared.delete(name) || this.declared.add(name)) && this.writeApi();
    const removeFolder = () => {
      for (const other of this.callers.keys()) if (other.startsWith(`${dirname(path)}/`)) this.callers.delete(other);
      rmSync(join(this.root, dirname(path)), { recursive: true });
    };
    pick([
      () => this.writeCaller(path, this.someCalls()),
      () => this.writeCaller(path, this.someCalls(calls.length), true),
      () => toggle(pick(methods.slice(1))),
      () => (this.callers.size < 30 ? this.create() : removeFolder()),
      () => this.create(),
      () => this.remove(path),
      () => [this.remove(path), this.create(calls)],
      () => (this.random.below(4) === 0 ? removeFolder() : this.remove(path)),
    ])();
    if (this.callers.size === 0) this.create();
  }

  state() {
    return { declared: new Set(this.declared), callers: new Map(this.callers) };
  }

  /** For when something else, such as git, has put the tree into an earlier state. */
  restore({ declared, callers }) {
    Object.assign(this, { declared: new Set(declared), callers: new Map(callers) });
  }

  /** Calls to make, each with how to read its data and what that must give: a value, or the type of an error. */
  static questionsAbout({ declared, callers }, method) {
    const lines = ({ items }) => items.map(({ path, range }) => `${path}:${range.start.line}`).sort();
    const names = ({ items }) => items.map(({ symbol }) => symbol).sort();
    const calling = (isWanted) =>
      [...callers]
        .flatMap(([path, calls]) => calls.flatMap((each, at) => (isWanted(each) ? [`${path}:${at + 3}`] : [])))
        .sort();
    const ifDeclared = (expected) => (declared.has(method) ? expected : "symbol_not_found");
    const symbol = `Api#${method}`;
    const callingFiles = [...callers].filter(([, calls]) => calls.includes(method)).map(([path]) => `${path}:2`);
    return [
      ["java_references", { symbol }, lines, ifDeclared(calling((each) => each === method))],
      ["java_diagnostics", {}, lines, calling((each) => !declared.has(each))],
      ["java_workspace_symbols", { query: "run" }, lines, [...callers.keys()].map((path) => `${path}:2`).sort()],
      ["java_call_hierarchy", { symbol, depth: 1 }, lines, ifDeclared(callingFiles.sort())],
      ["java_definition", { symbol: "java.util.BitSet#clear()" }, names, ["java.util.BitSet#clear()"]],
    ].map(([name, args, read, expected]) => ({ name, args: { ...args, limit: 1000 }, read, expected }));
  }

  /** Three of the questions about the tree as it is now, in a random order. */
  questions() {
    return this.random.sample(Model.questionsAbout(this, this.random.pick([...this.declared])).slice(0, 3), 3);
  }
}
