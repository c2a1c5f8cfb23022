// Seeded programs that print the order in which they work things out, each with a refactoring to try on it.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { read, scratch, snapshot, write } from "./files.js";
import { jdkTool } from "./javac.js";
import { seeded } from "./random.js";

const file = "src/Main.java";

const frame = (fields, helpers, body) => `public class Main {
    static int n;
    int size = 3;
${fields}

    static int t(int k) { System.out.print(" t" + k); return ++n + k; }
    static boolean b(int k) { System.out.print(" b" + k); return (++n + k) % 2 == 0; }
    static int square(int k) { return k * k; }
    int size() { return size; }
    int sound() { return 1; }
    static void show(int v) { System.out.print(" int " + v); }
    static void show(long v) { System.out.print(" long " + v); }
    static void show(String v) { System.out.print(" text " + v); }
    static void show(Object v) { System.out.print(" object " + v); }
    static synchronized int locked() { show(Thread.holdsLock(Main.class)); return 2; }
${helpers}

    static class Other {
    }

    void run(int x, int y) {
${body}
    }

    public static void main(String[] args) {
        for (int i = 0; i < 12; i++) {
            try {
                (i % 2 == 0 ? new Main() : new Sub()).run(i % 4 - 1, i / 4);
            } catch (ArithmeticException e) {
                show("failed");
            }
        }
    }
}

class Sub extends Main {
    int sound() { return 5; }
}

`;

/** «…» marks an expression that may be selected. */
function generate({ below, pick }) {
  let serial = 0;
  const int = (names, depth, calls = []) => {
    const [next, flag] = [() => int(names, depth - 1, calls), () => bool(names, depth - 1, calls)];
    const leaves = [() => pick(names), () => pick(names), () => `${below(9) + 1}`, () => "n", () => `«t(${++serial})»`];
    if (depth <= 0) return pick(leaves)();
    const forms = [
      () => `(«${next()} ${pick(["+", "-", "*"])} ${next()}»)`,
      () => `(«${next()} ${pick(["+", "-", "*", "/"])} ${next()}»)`,
      () => `(«${flag()} ? ${next()} : ${next()}»)`,
      () => `«square(${next()})»`,
      () => `«Math.max(${next()}, ${next()})»`,
      ...calls.map((call) => () => `«${call.replace(/_/g, next)}»`),
    ];
    return pick([...leaves.slice(2), ...forms])();
  };
  const bool = (names, depth, calls) => {
    const next = () => bool(names, depth - 1, calls);
    const forms = [() => `«b(${++serial})»`, () => `«${int(names, depth, calls)} > ${below(4)}»`];
    return pick(depth <= 0 ? forms : [...forms, () => `(«${next()} ${pick(["&&", "||"])} ${next()}»)`])();
  };
  const fields = [
    `static final int K = ${pick(["7", "square(3)", "t(90)"])};`,
    `static final int L = ${pick(["K + 1", "t(91)", "n"])};`,
    `static int spare = ${pick(["4", "square(2)", "t(92)"])};`,
  ];
  const helpers = [
    `static int one(int p) { return ${int(["p"], 1)}; }`,
    `static int two(int p, int q) { show(p); return ${int(["p", "q"], 1)}; }`,
    `static int first(int p, int unused) { return p + ${below(5)}; }`,
    `static ${pick(["long", "Object", "Integer"])} wide(int p) { return p; }`,
  ];
  const calls = ["size()", "sound()", "locked()", "K", "L", "one(_)", "two(_, _)", "first(_, _)"];
  const names = ["x", "y"];
  const value = (depth = 2) => int(names, depth, calls);
  const simple = () =>
    pick([
      () => `show(${value()});`,
      () => `show(wide(${value(1)}));`,
      () => `show(${value(1)} + «${value(0)} + " of"»);`,
      () => `${pick(["n", "size", "x"])} ${pick(["=", "+="])} ${value(1)};`,
    ])();
  const statement = (index) =>
    pick([
      simple,
      () => `if (${bool(names, 1, calls)}) { ${simple()} } else { ${simple()} }`,
      () => `for (int i${index} = 0; i${index} < 2; i${index}++) { ${simple()} }`,
      () => `Runnable r${index} = () -> show(${int(["y"], 1, calls)}); t(${++serial}); r${index}.run();`,
    ])();
  const body = [];
  for (let index = 0; index < 6; index++) {
    if (index % 2 === 1) body.push(statement(index));
    else {
      body.push(`int v${index} = ${value(below(3))};`);
      names.push(`v${index}`);
    }
  }
  body.push(`show(${pick(names)} + ${pick(names)});`, "show(two(x, y) + first(y, x) + one(x) + K + locked());");
  const indented = (lines, by) => lines.map((line) => " ".repeat(by) + line).join("\n");
  return frame(indented(fields, 4), indented(helpers, 4), indented(body, 8));
}

function withoutMarks(marked) {
  const spans = [];
  const lines = marked.split("\n").map((line, index) => {
    const open = [];
    let plain = "";
    for (const letter of line) {
      if (letter === "«") open.push(plain.length + 1);
      else if (letter === "»") spans.push({ line: index + 1, character: open.pop(), endCharacter: plain.length + 1 });
      else plain += letter;
    }
    return plain;
  });
  return { lines, spans };
}

/** A program, and the tool and arguments of a refactoring of it. */
export function trialOf(round) {
  const random = seeded(Math.imul(round + 1, 2654435761) >>> 0);
  const { below, pick } = random;
  const { lines, spans } = withoutMarks(generate(random));
  const lineOf = (text) => lines.findIndex((line) => line.includes(text)) + 1;
  const act = (action, where) => ["java_code_action", { action, newName: "made", ...where }];
  const inRun = spans.filter(({ line }) => line > lineOf("void run("));
  const extract = (kind) => () => act(`extract_${kind}`, { file, ...pick(inRun) });
  const local = () => pick(["v0", "v2", "v4"].map((name) => ({ file, line: lineOf(`int ${name} =`), name })));
  const reshape = (name, ...parameters) => ["java_change_signature", { symbol: `Main#${name}`, parameters }];
  const kinds = [
    ...["variable", "variable", "variable_all", "method", "field"].map(extract),
    () =>
      ((line) => act("extract_method", { file, line, endLine: line + below(2) }))(lineOf("void run(") + 1 + below(6)),
    () => act("inline", local()),
    () => act("inline", local()),
    () =>
      act("inline", {
        symbol: `Main#${pick(["one", "two", "first", "square", "wide", "size()", "sound", "locked", "K"])}`,
      }),
    () => reshape("two", { name: "q" }, { name: "p" }),
    () =>
      pick([
        reshape("first", { name: "p" }),
        reshape("one", { name: "k", type: "int", defaultValue: "0" }, { name: "p" }),
      ]),
    () => ["java_move", { symbol: `Main#${pick(["K", "L", "spare", "one", "two", "locked"])}`, to: "Main.Other" }],
    () => ["java_safe_delete", { symbol: "Main#spare" }],
    () => ["java_rename", { ...local(), newName: pick(["fresh", "n", "size", "K"]) }],
    () => [
      "java_rename",
      { symbol: `Main#${pick(["one", "size()", "n", "wide"])}`, newName: pick(["fresh", "x", "show"]) },
    ],
  ];
  const [tool, args] = kinds[round % kinds.length]();
  return { text: lines.join("\n"), tool, args };
}

/** What each program prints, all in one JVM. */
async function outputsOf(texts) {
  const folder = scratch("programs");
  write(folder, Object.fromEntries(texts.map((text, index) => [`${index}/Main.java`, text])));
  const args = ["-XX:TieredStopAtLevel=1", join(import.meta.dirname, "RunPrograms.java"), folder, `${texts.length}`];
  await promisify(execFile)(jdkTool("java"), args);
  return texts.map((_, index) => read(folder, `${index}/output`));
}

/**
 * Tries each round's refactoring, and undoes it. One that waits for `force` gets it, to see whether it was valid.
 * The outcome is `applied`, `held` (a hazard) or `declined` (no edit, or one that does not compile).
 */
export async function tryPrograms(daemon, rounds) {
  const results = [];
  for (const round of rounds) {
    const { text, tool, args } = trialOf(round);
    write(daemon.root, { [file]: text });
    const before = JSON.stringify(snapshot(daemon.root));
    const first = await daemon.ask(tool, { ...args, apply: true });
    const outcome = first.applied ? "applied" : first.error.hazards ? "held" : "declined";
    const { changeId } = outcome === "held" ? await daemon.json(tool, { ...args, apply: true, force: true }) : first;
    const changed = read(daemon.root, file);
    if (changeId) await daemon.json("java_undo", { changeId });
    const isUndone = JSON.stringify(snapshot(daemon.root)) === before;
    results.push({ round, tool, args, outcome, error: first.error, text, changed, isUndone });
  }
  const outputs = await outputsOf(results.flatMap(({ text, changed }) => [text, changed]));
  return results.map((each, index) => ({ ...each, printsSame: outputs[2 * index] === outputs[2 * index + 1] }));
}
