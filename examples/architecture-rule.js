// @ts-check
// An architecture rule, such as "nothing in com.acme.domain uses com.acme.web":
//   java-lsp-mcp call forbidden_uses from=com.acme.domain to=com.acme.web

/** @type {import("java-lsp-mcp").Extension} */
export default ({ addTool, z }) =>
  addTool({
    name: "forbidden_uses",
    description: "List where code in one package uses a type or member of another. Both include their subpackages.",
    input: { from: z.string().describe("Like com.acme.domain"), to: z.string().describe("Like com.acme.web") },
    readOnly: true,
    paged: true,
    run: async ({ from, to }, { all, progress }) => {
      /** @param {string} name */
      const declaredIn = async (name) => {
        const found = await all("java_workspace_symbols", { query: `${name}.*` });
        const own = found.filter(({ symbol }) => symbol.startsWith(`${name}.`));
        // A misspelt package would otherwise break no rule.
        if (own.length === 0) throw new Error(`the project declares nothing in ${name}`);
        return own;
      };
      const files = new Set((await declaredIn(from)).map(({ path }) => path));
      const uses = new Map();
      // Members count too: `context.controller().render()` uses a class that it never names.
      for (const { symbol, signature } of await declaredIn(to)) {
        if (/\bprivate\b/.test(signature)) continue;
        progress(symbol);
        for (const use of await all("java_references", { symbol, exact: true })) {
          const { line, character } = use.range.start;
          if (files.has(use.path)) uses.set(`${use.path} ${line} ${character}`, { ...use, symbol });
        }
      }
      return [...uses].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true })).map(([, use]) => use);
    },
    line: ({ range, symbol, code }) => `${range.start.line}:${range.start.character} ${symbol}: ${code}`,
  });
