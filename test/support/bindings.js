/** Everything that a list tool answers, over all its pages. */
async function allItems(daemon, tool, args) {
  const items = [];
  for (let offset = 0; offset !== null;) {
    const page = await daemon.json(tool, { ...args, offset, limit: 1000 });
    items.push(...page.items);
    offset = page.nextOffset;
  }
  return items;
}

/**
 * How the daemon's uses and implementations of one of `javacBindings`'s declarations differ from javac's. Constructors and
 * implementations are compared by line, since javac has other columns for `new a.B<C>()`.
 */
export async function differences(daemon, [place, { kind, uses, implementations }]) {
  const [file, line, character] = place.split(":");
  const target = { file, line, character };
  const compare = (what, items, expected, isByLine) => {
    const cut = (each) => (isByLine ? each.replace(/:\d+$/, "") : each);
    const ours = new Set(items.map(({ path, range: { start } }) => cut(`${path}:${start.line}:${start.character}`)));
    const theirs = new Set([...expected].map(cut));
    return [
      ...[...theirs].filter((each) => !ours.has(each)).map((each) => `${kind} ${place}: missed ${what} ${each}`),
      ...[...ours].filter((each) => !theirs.has(each)).map((each) => `${kind} ${place}: extra ${what} ${each}`),
    ];
  };
  // javac's trees have no place for these: an implied super(), and the value of an annotation that does not name it.
  const isWritten = (use) =>
    !["import", "implicit"].includes(use.kind) &&
    !(kind === "method" && use.kind === "annotation" && !/=/.test(use.code));
  const found = (await allItems(daemon, "java_references", { ...target, exact: true })).filter(isWritten);
  const below = kind === "type" || kind === "method" ? await allItems(daemon, "java_implementation", target) : [];
  return [
    ...compare("use", found, uses, kind === "constructor"),
    ...compare(
      "implementation",
      below.filter(({ inWorkspace }) => inWorkspace),
      implementations,
      true,
    ),
  ];
}
