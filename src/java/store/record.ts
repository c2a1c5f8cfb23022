// The stored answers about one file. A record is text with one line for each thing that can be asked: a name's facts, or a
// binding. Each line starts with its key and goes on as JSON, so a question parses only the lines that it needs. Facts that
// differ only in their place are written once. A file is named by its path in the project, so any worktree can read the record.
import { groupBy, remembered } from "../../base/collections.js";
import type { Binding, EverythingFact, StoredVerb } from "../../jdtls/facts.js";

export type Placed = { start: number; end: number } & Record<string, unknown>;

/** Translates between jdtls's URIs and paths in the project. */
export interface Places {
  pathOf(uri: string): string | undefined;
  uriOf(path: string): string;
}

/** The fields of a fact that hold the index of a binding. */
const references = ["binding", "method", "supertype"];

/** How many lines are searched for before all are indexed. */
const mostSearches = 30;

export function encodeRecord(
  answers: EverythingFact["answers"],
  table: Binding[],
  places: Pick<Places, "pathOf">,
): string {
  const lines = new Map<string, unknown>();
  const used = new Set<number>();
  for (const [verb, facts] of Object.entries(answers)) {
    for (const [key, group] of groupBy(facts, ({ key = "" }) => key)) {
      const shapes = new Map<string, number>();
      const spots = group.flatMap(({ start, end, ...rest }) => {
        const shape: Record<string, unknown> = { ...rest, file: undefined, key: undefined };
        for (const field of references) if (field in shape) used.add(shape[field] as number);
        return [start, end - start, remembered(shapes, JSON.stringify(shape), () => shapes.size)];
      });
      lines.set(`${verb} ${key}`, [[...shapes.keys()].map((shape) => JSON.parse(shape) as unknown), spots]);
    }
  }
  for (const index of used) {
    const { uri, ...binding } = table[index]!;
    for (const each of binding.overrides ?? []) used.add(each);
    // What is local lies in this file. Only an array's length has no place, and takes that of any file in the batch.
    const path = binding.start === undefined ? places.pathOf(uri ?? "") : "";
    lines.set(`binding ${index}`, path === undefined ? { ...binding, uri } : { ...binding, path });
  }
  return [...lines].map(([key, value]) => `\n${key}\t${JSON.stringify(value)}`).join("") + "\n";
}

export class StoredRecord {
  private searches = 0;
  private starts: Map<string, number> | undefined;

  constructor(readonly content: Buffer) {}

  /** It is empty for a file that jdtls must be asked about each time. */
  get isEmpty(): boolean {
    return this.content.length === 0;
  }

  /** The facts under these keys, in the order of the keys. The bindings that they refer to are added to `table`. */
  facts(verb: StoredVerb, keys: string[], path: string, table: Binding[], places: Places): Placed[] {
    const indexes = new Map<number, number>();
    const indexOf = (stored: number): number =>
      remembered(indexes, stored, () => {
        const { path: home, ...binding } = this.line(`binding ${stored}`) as Binding & { path?: string };
        if (home !== undefined) binding.uri = places.uriOf(home || path);
        binding.overrides &&= binding.overrides.map(indexOf);
        return table.push(binding) - 1;
      });
    const facts: Placed[] = [];
    for (const key of keys) {
      const [shapes, spots] = (this.line(`${verb} ${key}`) ?? [[], []]) as [Record<string, unknown>[], number[]];
      for (const shape of shapes)
        for (const field of references) if (field in shape) shape[field] = indexOf(shape[field] as number);
      for (let at = 0; at < spots.length; at += 3)
        facts.push({ ...shapes[spots[at + 2]!], start: spots[at]!, end: spots[at]! + spots[at + 1]! });
    }
    return facts;
  }

  private line(key: string): unknown {
    const { content } = this;
    const tab = this.searches++ < mostSearches ? this.search(key) : (this.starts ??= this.index()).get(key);
    return tab === undefined ? undefined : JSON.parse(content.toString("utf8", tab, content.indexOf(10, tab)));
  }

  private search(key: string): number | undefined {
    const found = this.content.indexOf(`\n${key}\t`);
    return found < 0 ? undefined : this.content.indexOf(9, found);
  }

  private index(): Map<string, number> {
    const { content } = this;
    const starts = new Map<string, number>();
    for (let start = 0, tab; (tab = content.indexOf(9, start)) >= 0; start = content.indexOf(10, tab))
      starts.set(content.toString("utf8", start + 1, tab), tab);
    return starts;
  }
}
