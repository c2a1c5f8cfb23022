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

  linesCalling(isWanted) {
    const lines = [...this.callers].flatMap(([path, calls]) =>
      calls.flatMap((method, at) => (isWanted(method) ? [`${path}:${at + 3}`] : [])),
    );
    return lines.sort();
  }

  /** Calls to make, each with how to read its data and what that must give, in a random order. */
  questions(method = this.random.pick([...this.declared])) {
    const lines = ({ items }) => items.map(({ path, range }) => `${path}:${range.start.line}`).sort();
    const all = [
      {
        name: "java_references",
        args: { symbol: `Api#${method}`, limit: 1000 },
        read: lines,
        expected: this.linesCalling((each) => each === method),
      },
      {
        name: "java_diagnostics",
        args: { limit: 1000 },
        read: lines,
        expected: this.linesCalling((each) => !this.declared.has(each)),
      },
      {
        name: "java_workspace_symbols",
        args: { query: "run", limit: 1000 },
        read: lines,
        expected: [...this.callers.keys()].map((path) => `${path}:2`).sort(),
      },
    ];
    return this.random.sample(all, all.length);
  }
}
