/** What a client shows its model about this server. Claude Code cuts it at 4,096 characters. */
export const instructions = `Compiler-exact answers about this Java project, always from the files as they are on disk now. Prefer these tools to text search and to running a build:

- "Who calls or uses this?" java_references. Unlike grep, it tells overloads and same-named methods apart and skips comments. For callers of callers, java_call_hierarchy.
- "Where is it, what is it?" java_definition, java_hover, java_workspace_symbols.
- "Show me that method." java_source, also for the JDK and dependencies. "What is in this file?" java_document_symbols, at a fraction of the tokens of reading it.
- "Where is code of this shape?" java_search. "Which are the endpoints, the entities?" java_workspace_symbols with annotation.
- "Who implements this?" java_implementation, java_type_hierarchy.
- "Does it compile? What did I break?" java_diagnostics after an edit, with onlyNew=true to hide old errors. It is the build's own javac, far quicker than Maven or Gradle.
- "Which Java level, options and libraries? Which jar has this type?" java_classpath.
- "Do the tests pass?" java_test, which by default runs those that your changes affect; java_affected_tests only lists them. java_run runs a main.
- "Why does it fail?" Add no print statements: java_test with watch records expressions at a line, and with onThrow=true gives the variables at the throw. java_debug steps. "Why is it slow?" java_test or java_run with profile.
- "What does this branch change, and whom does that touch?" java_impact. "What is dead?" java_unused.
- To rename, move, change a signature, delete, fix imports or format, use the tool of that name rather than editing by hand. Each compiles the result first, and only previews unless apply=true. For one edit at many places, such as an API migration, java_rewrite. java_undo reverts one.

Name a target with symbol: com.acme.Order, Order.Line, Order#total, Order#add(Item, int), Order#Order(String), java.util.List#add(E). Simple names work when they are unique. For a local variable give file, line and name instead, and for a line of a stack trace give frame. Lines and characters count from 1; paths are relative to the project root. Long lists end with the offset of the next page.

An empty list means that there are none. "initializing" means that the project is still loading: ask again. A line that starts with "Warning:" says why an answer may be incomplete. Text search is still the tool for strings, comments, XML and reflection.`;
