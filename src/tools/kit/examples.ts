/** One typical call of each tool. The instructions and the skill show some, and a call with wrong arguments gets its own. */
export const examples: Record<string, Record<string, unknown>> = {
  java_references: { symbol: "Order#add(Item, int)" },
  java_definition: { symbol: "Order#total" },
  java_type_definition: { file: "src/Order.java", line: 12, name: "lines" },
  java_implementation: { symbol: "Shape#area" },
  java_hover: { symbol: "java.util.List#add(E)" },
  java_document_symbols: { symbol: "Order" },
  java_workspace_symbols: { query: "*Service" },
  java_search: { pattern: "$list.size() == 0" },
  java_source: { symbol: "Order#total" },
  java_call_hierarchy: { symbol: "Order#total", depth: 3 },
  java_type_hierarchy: { symbol: "Shape" },
  java_unused: { path: "src/main/java" },
  java_endpoints: { request: "GET /api/orders/7" },
  java_beans: { symbol: "OrderService#payments" },
  java_rename: { symbol: "Order#total", newName: "sum", apply: true },
  java_move: { symbol: "Order", to: "com.acme.sales", apply: true },
  java_change_signature: {
    symbol: "Order#add",
    parameters: [{ name: "item" }, { name: "n", type: "int", defaultValue: "1" }],
    apply: true,
  },
  java_safe_delete: { symbol: "Order#legacyTotal", apply: true },
  java_organize_imports: { file: "src/Order.java", apply: true },
  java_code_action: { file: "src/Order.java", line: 12, endLine: 15, action: "extract_method", newName: "check" },
  java_format: { file: "src/Order.java", apply: true },
  java_rewrite: { pattern: "$list.size() == 0", replacement: "$list.isEmpty()" },
  java_upgrade: { library: "com.google.guava:guava", to: "33.0.0-jre" },
  java_batch: { changes: [{ tool: "java_rename", arguments: { symbol: "Order", newName: "Sale" } }] },
  java_undo: {},
  java_diagnostics: {},
  java_classpath: { file: "src/Order.java" },
  java_dependencies: { library: "com.google.guava:guava" },
  java_affected_tests: { symbol: "Order#total" },
  java_impact: { base: "main" },
  java_test: { tests: ["OrderTest#sums"] },
  java_run: { symbol: "Main", args: ["--help"] },
  java_debug: { action: "start", tests: ["OrderTest"], breakpoints: [{ at: "Order.java:12" }] },
  java_profile: { runId: "r1" },
  java_status: {},
  java_restart: { clean: true },
};

/** A call as words that both a model and a shell understand, such as `symbol='Order#total' apply=true`. */
export function argumentsText(args: Record<string, unknown>): string {
  const valueText = (value: unknown): string => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return /^[\w./:]+$/.test(text) ? text : `'${text}'`;
  };
  return Object.entries(args)
    .map(([name, value]) => `${name}=${valueText(value)}`)
    .join(" ");
}

/** The end of a message about wrong arguments. */
export function rightForm(tool: string): string {
  return Object.hasOwn(examples, tool) ? `\nFor instance: ${tool} ${argumentsText(examples[tool]!)}`.trimEnd() : "";
}
