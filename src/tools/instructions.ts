import { argumentsText, examples } from "./kit/examples.js";

const opening =
  "Compiler-exact answers about this Java project as it is on disk now. Prefer them to grep, Maven and Gradle.";

/** The common calls, each with what it is for. A call without arguments here takes its example. */
const calls: [tool: string, purpose: string, args?: Record<string, unknown>][] = [
  ["java_references", "every use, with its caller"],
  ["java_source", "a method or class, also a library's"],
  ["java_document_symbols", "an outline"],
  ["java_implementation", "overrides and subtypes"],
  ["java_call_hierarchy", "callers of callers"],
  ["java_rename", "all uses too"],
  ["java_change_signature", "give the whole new list"],
  ["java_diagnostics", "javac's errors"],
  ["java_test", "the tests that your changes affect; or all=true", {}],
  [
    "java_test",
    "values, without print statements",
    { ...examples.java_test, watch: [{ at: "Order.java:12", expressions: ["total"] }] },
  ],
];

/** A sentence is left out unless each tool that it names is listed. */
const notes = [
  "A change is compiled first, and without apply=true only shows its diff. java_undo takes it back.",
  "For other changes: java_move, java_safe_delete, java_code_action (extract, inline, quick fixes), java_rewrite, java_upgrade, java_batch.",
  "Find by name with java_workspace_symbols, by shape with java_search.",
  "For Spring or Jakarta: java_endpoints, java_beans, and java_references with property=a.key or mentions=true.",
  "Give every call the root of its project; java_workspaces lists them.",
  "A simple name will do if it is unique. For a local variable give file, line and name. Lines count from 1.",
  'An empty list means none. After "initializing", ask again. Use grep for strings, comments and XML.',
];

/** What a model is told about a server with these tools. Claude Code cuts it at 2 KB. */
export function instructionsFor(names: string[]): string {
  const lines = calls
    .filter(([tool]) => names.includes(tool))
    .map(([tool, purpose, args = examples[tool]!]) => `${`${tool} ${argumentsText(args)}`.trim()}  # ${purpose}`);
  const kept = notes.filter((note) => (note.match(/java_\w+/g) ?? []).every((name) => names.includes(name)));
  return [opening, lines.join("\n"), kept.join(" ")].filter(Boolean).join("\n\n");
}

/** The tools that a client should show its model at once, even if it makes the model search for all others. */
export const alwaysLoaded = ["java_references", "java_source", "java_rename", "java_diagnostics", "java_test"];
