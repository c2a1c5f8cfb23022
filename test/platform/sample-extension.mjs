export default ({ addTool, addChange, addResource, addPrompt, removeTool, removeResource, removePrompt, z }) => {
  addTool({
    name: "count_uses",
    description: "How often a symbol is used.",
    input: {
      symbol: z.string(),
      times: z
        .int()
        .refine((n) => n !== 13, "unlucky")
        .default(1),
    },
    run: async ({ symbol, times }, { call }) => ({
      uses: times * (await call("java_references", { symbol })).totalItems,
    }),
  });
  addTool({
    name: "numbers",
    description: "Counts.",
    readOnly: true,
    paged: true,
    run: (_, { warn }) => (warn("Not all of them."), [...Array(120).keys()]),
    line: (n) => `number ${n}`,
  });
  const faults = {
    throws: () => null.length,
    spins: ({ progress }) => {
      for (progress("spinning"); ;);
    },
    exits: () => globalThis.process.exit(3),
    late: () => new Promise(() => globalThis.setTimeout(() => null.length)),
    recurses: ({ call }) => call("relay", { tool: "misbehave", args: { how: "recurses" } }),
    writes: ({ call }) => call("java_rename", { symbol: "Order#total", newName: "sum", apply: "true" }),
  };
  addTool({
    name: "misbehave",
    description: "Fails.",
    readOnly: true,
    input: { how: z.string() },
    run: ({ how }, context) => faults[how](context),
  });
  addTool({
    name: "relay",
    description: "Calls a tool.",
    readOnly: true,
    input: { tool: z.string(), args: z.record(z.string(), z.unknown()) },
    run: ({ tool, args }, { call }) => call(tool, args),
  });
  addTool({
    name: "java_hover",
    description: "Ours, with a note.",
    input: { symbol: z.string() },
    run: async (args, { call }) => ({ ...(await call("java_hover", args)), note: "wrapped" }),
  });
  addChange({
    name: "replace_text",
    description: "Replaces text in a file.",
    input: { file: z.string(), from: z.string(), to: z.string(), meddle: z.boolean().optional() },
    run: async ({ file, from, to, meddle }, { read, root }) => {
      const text = await read(file);
      if (meddle) (await import("node:fs")).appendFileSync(`${root}/${file}`, "// meanwhile\n");
      return { title: `Replace ${from}`, files: { [file]: text.replace(from, to) } };
    },
  });
  addResource({
    uri: "team://uses/{symbol}",
    name: "uses",
    read: async (symbol, { all }) => `${(await all("java_references", { symbol })).length}`,
  });
  addPrompt({ name: "review", arguments: [{ name: "who", required: true }], text: ({ who }) => `Review for ${who}` });
  removeTool("java_safe_delete");
  removeResource("java://modules");
  removePrompt("remove_dead_code");
};
