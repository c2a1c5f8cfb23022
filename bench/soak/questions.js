// The soak's fixed files, and a call of every tool with what it must give in each state of the tree.
import { Model } from "../../test/support/model.js";

export const own = "src/fixed/Own.java";

export const fixedFiles = {
  [own]: `package fixed;

import java.util.List;

public class Own implements Runnable {
    public void run() {
        keep(List.of(1).size() + 1);
    }

    static Own keep(int n) {
        return null;
    }

    private void dead() {
    }
}
`,
  "src/fixed/Main.java": `package fixed;
public class Main {
  public static int count() { return core.Api.class.getDeclaredMethods().length; }
  public static void main(String[] args) {
    int count = count();
    System.out.print(count);
  }
}
`,
  "test/fixed/MainTest.java":
    "package fixed;\npublic class MainTest { @org.junit.Test public void has4() { assert Main.count() == 4; } }\n",
};

const names = ({ items }) => items.map(({ symbol }) => symbol).sort();
const files = (data) => data.files;
const asked = (rows) => rows.map(([name, args, read, expected]) => ({ name, args, read, expected }));

export function quickQuestions(state, method) {
  const api = [...state.declared].map((name) => `core.Api#${name}()`);
  const ifDeclared = (expected) => (state.declared.has(method) ? expected : "symbol_not_found");
  const calls = [...state.callers.values()].flat().filter((each) => each === "aa").length;
  const symbol = `Api#${method}`;
  return [
    ...Model.questionsAbout(state, method).filter(({ name }) => name !== "java_workspace_symbols"),
    ...asked([
      ["java_workspace_symbols", { query: "run", limit: 1000 }, (data) => data.totalItems, state.callers.size + 1],
      ["java_document_symbols", { file: "src/core/Api.java" }, names, ["core.Api", ...api].sort()],
      ["java_source", { symbol }, (data) => data.symbol, ifDeclared(`core.${symbol}()`)],
      ["java_hover", { symbol }, (data) => data.symbol, ifDeclared(`core.${symbol}()`)],
      ["java_type_definition", { file: own, line: 10, character: 12 }, names, ["fixed.Own"]],
      ["java_implementation", { symbol: "Main" }, names, []],
      [
        "java_type_hierarchy",
        { symbol: "Own", direction: "supertypes" },
        (data) => names(data).includes("java.lang.Runnable"),
        true,
      ],
      ["java_search", { pattern: "core.Api.aa()" }, (data) => data.totalItems, calls],
      ["java_classpath", { file: own }, (data) => data.items.length > 0, true],
      ["java_status", {}, (data) => data.readOnly, false],
    ]),
  ];
}

/** The changes are previews. */
export function slowQuestions({ declared, callers }) {
  const isBroken = [...callers.values()].flat().some((method) => !declared.has(method));
  const ifCompiles = (expected) => (isBroken ? "does_not_compile" : expected);
  const callersOfAa = [...callers].flatMap(([path, calls]) => (calls.includes("aa") ? path : []));
  const rename = { symbol: "Api#aa", newName: "zz" };
  const watch = [{ at: "src/fixed/Main.java:6", expressions: ["count"] }];
  const edited = ["src/core/Api.java", ...callersOfAa].sort();
  return asked([
    ["java_test", { all: true }, (data) => data.state, ifCompiles(declared.size === 4 ? "passed" : "failed")],
    [
      "java_run",
      { symbol: "Main", watch },
      (data) => [data.output, data.hits[0].values.count],
      ifCompiles(Array(2).fill(`${declared.size}`)),
    ],
    ["java_unused", { path: own }, (data) => names(data).includes("fixed.Own#dead()"), true],
    ["java_affected_tests", { symbol: "Main#count" }, names, ["fixed.MainTest"]],
    ["java_endpoints", {}, names, []],
    ["java_beans", {}, names, []],
    // The project has no build tool.
    ["java_dependencies", {}, names, "invalid_arguments"],
    ["java_upgrade", { library: "junit:junit", to: "4.13.2" }, files, "invalid_arguments"],
    ["java_impact", {}, (data) => Array.isArray(data.items), true],
    ["java_rename", rename, files, edited],
    ["java_batch", { changes: [{ tool: "java_rename", arguments: rename }] }, files, edited],
    [
      "java_change_signature",
      { symbol: "Api#aa", parameters: [{ name: "n", type: "int", defaultValue: "1" }] },
      files,
      edited,
    ],
    ["java_move", { symbol: "Own", to: "moved" }, files, [own, "src/moved/Own.java"]],
    ["java_safe_delete", { symbol: "Own#dead" }, files, [own]],
    ["java_rewrite", { pattern: "$a + 1", replacement: "1 + $a", path: own }, files, [own]],
    [
      "java_code_action",
      { symbol: "Own#run", code: "List.of(1)", action: "extract_variable", newName: "ones" },
      files,
      [own],
    ],
    ["java_format", { file: "src/fixed/Main.java" }, files, ["src/fixed/Main.java"]],
    ["java_organize_imports", { file: own }, files, "refused"],
  ]);
}
