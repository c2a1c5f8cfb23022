const opening = `Compiler-exact answers about this Java project, always from the files as they are on disk now. Prefer these tools to text search and to running a build. The loop is find, change, verdict, test, watch:`;

/** A sentence is left out unless the list has each tool that it names. */
const loop: Record<string, string[]> = {
  Find: [
    "Who calls or uses this: java_references, which unlike grep tells overloads and same-named methods apart.",
    "Callers of callers: java_call_hierarchy.",
    "Where and what it is: java_definition, java_hover, java_workspace_symbols (by annotation too).",
    "Read with java_document_symbols and java_source, also in the JDK and dependencies, at a fraction of a file's tokens.",
    "Code of a shape: java_search.",
    "Subtypes: java_implementation, java_type_hierarchy.",
    "Dead code: java_unused.",
  ],
  Change: [
    "Rather than editing by hand, use java_rename, java_move, java_change_signature, java_safe_delete, java_code_action.",
    "One edit at many places: java_rewrite.",
    "Several changes as one: java_batch.",
    "Each is compiled first and only previews unless apply=true; java_undo reverts it.",
  ],
  Verdict: [
    "After any edit, java_diagnostics: the build's own javac, far quicker than Maven or Gradle; onlyNew=true hides old errors.",
    "Java level, options and jars: java_classpath.",
  ],
  Test: [
    "java_test runs the tests that your changes affect, or those that you name.",
    "java_run runs a main.",
    "java_impact reviews a branch.",
  ],
  Watch: [
    "Add no print statements: java_test with watch records expressions at a line, with onThrow=true gives the variables at the throw, and with profile finds what is slow.",
    "java_debug steps.",
  ],
  Roots: ["Give every call the root of its project; java_workspaces lists them."],
};

const closing = `Name a target with symbol: com.acme.Order, Order.Line, Order#total, Order#add(Item, int), Order#Order(String), java.util.List#add(E). Simple names work when they are unique. For a local variable give file, line and name (the identifier on that line) instead, and for a line of a stack trace give frame. Lines and characters count from 1; paths are relative to the project root. Long lists end with the offset of the next page.

An empty list means that there are none. "initializing" means that the project is still loading: ask again. A line that starts with "Warning:" says why an answer may be incomplete. Text search is still the tool for strings, comments, XML and reflection.`;

/** What a client shows its model about a server with these tools. Claude Code cuts it at 4,096 characters. */
export function instructionsFor(names: string[]): string {
  const steps = Object.entries(loop).flatMap(([step, sentences]) => {
    const kept = sentences.filter((sentence) => sentence.match(/java_\w+/g)!.every((name) => names.includes(name)));
    return kept.length > 0 ? `- ${step}. ${kept.join(" ")}` : [];
  });
  return [opening, steps.join("\n"), closing].join("\n\n");
}
