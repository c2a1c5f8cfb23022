import { basename } from "node:path";
import * as z from "zod";
import { count, some } from "../base/words.js";
import type { PathEntry, SourceSet } from "../build/source-set.js";
import { processorsOf, sourceSetsFor, type Supplier } from "../java/build/classpath.js";
import type { Sources } from "../session/sources.js";
import { paging, text } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { listAnswer, pageOf } from "./kit/pages.js";

const entryShape = z.object({
  path: z.string().optional(),
  coordinates: z.string().optional().describe("group:artifact:version"),
  sourceSet: z.string().optional(),
});

const setShape = z.object({
  name: z.string(),
  module: z.string(),
  folder: z.string(),
  test: z.boolean(),
  level: z.number(),
  jdk: z.object({ home: z.string(), version: z.number() }),
  compiler: z.string(),
  encoding: z.string(),
  options: z.array(z.string()),
  roots: z.array(z.object({ folder: z.string(), includes: z.array(z.string()), excludes: z.array(z.string()) })),
  resources: z.array(z.string()),
  isModular: z.boolean(),
  entries: z.array(entryShape),
  processors: z.array(entryShape),
});

type Entry = z.infer<typeof entryShape>;
type Described = z.infer<typeof setShape>;

/** Up to this many source sets are shown in full. For more, the caller has to name a module. */
const shownInFull = 3;

export const classpath = defineTool({
  name: "java_classpath",
  description:
    "How is this compiled? Each source set's level, JDK, javac options, libraries and processors. For a library type: the jar and version that supply it.",
  needs: "model",
  input: { file: text.optional(), module: text.optional(), symbol: text.optional(), ...paging },
  output: pageOf(setShape).extend({ suppliedBy: entryShape.extend({ library: z.string() }).optional() }),
  run: async (args, view) => {
    const { sets, supplier } = await sourceSetsFor(view, args);
    const suppliedBy = supplier && {
      library: supplier.library,
      ...(supplier.entry && entryData(view, supplier.entry)),
    };
    const isFull = !supplier && (sets.length <= shownInFull || args.module !== undefined);
    return listAnswer(
      sets.map((set) => described(view, set)),
      args,
      {
        heading: `${supplier ? `${supplierText(supplier, suppliedBy!)}, seen by ` : ""}${count(sets.length, "source set")}`,
        line: (set) => (isFull ? [summaryOf(set), ...detailsOf(set)].join("\n  ") : summaryOf(set)),
        notes: isFull || supplier ? [] : ["Give module or file for the options and entries."],
        item: (set) => set,
        extra: { suppliedBy },
      },
    );
  },
});

function entryData(view: Sources, entry: PathEntry): Entry {
  return "set" in entry
    ? { sourceSet: entry.set }
    : { path: view.translate(entry.file), coordinates: entry.coordinates };
}

function described(view: Sources, set: SourceSet): Described {
  const { id, module, folder, test, level, jdk, compiler, encoding, other, resources } = set;
  const roots = other?.roots.map((each) => ({ folder: each, including: [], excluding: [] })) ?? set.roots;
  const options = other ? (other.resident?.options ?? []) : set.options;
  return {
    name: id,
    module,
    folder,
    test,
    level,
    jdk: { home: jdk.home, version: jdk.major },
    compiler: other ? `${other.language}'s compiler` : compiler,
    encoding,
    options: options.map((option) => view.translate(option)),
    roots: roots.map((root) => ({
      folder: root.folder,
      includes: root.including ?? [],
      excludes: root.excluding ?? [],
    })),
    resources,
    isModular: !other && level > 8 && roots.some((root) => view.files.has(`${root.folder}/module-info.java`)),
    entries: set.classPath.map((entry) => entryData(view, entry)),
    processors: processorsOf(view, set).map((entry) => entryData(view, entry)),
  };
}

function supplierText({ symbol, library }: Supplier, { path, coordinates }: Entry): string {
  return `${symbol} comes from ${path === undefined ? `the JDK's ${library}` : coordinates ? `${coordinates} (${path})` : path}`;
}

function entryText({ path = "", coordinates, sourceSet }: Entry): string {
  return sourceSet ?? coordinates ?? basename(path);
}

function summaryOf({ name, level, jdk, compiler, roots, entries, isModular }: Described): string {
  const facts = [
    `Java ${level}`,
    `${compiler} ${compiler.endsWith("compiler") ? "on" : "of"} JDK ${jdk.version}`,
    ...(isModular ? ["a Java module"] : []),
    count(entries.length, "entry", "entries"),
  ];
  return `${name} (${facts.join(", ")}): ${some(roots.map(({ folder }) => folder)) || "no roots"}`;
}

function detailsOf({ jdk, encoding, options, roots, resources, entries, processors }: Described): string[] {
  const lists = {
    includes: [...new Set(roots.flatMap(({ includes }) => includes))],
    excludes: [...new Set(roots.flatMap(({ excludes }) => excludes))],
    resources,
    processors: processors.map(entryText),
    entries: entries.map(entryText),
  };
  return [
    `JDK: ${jdk.home}`,
    `options: ${[...options, "-encoding", encoding].join(" ")}`,
    ...Object.entries(lists).flatMap(([title, items]) => (items.length > 0 ? `${title}: ${some(items, 400)}` : [])),
  ];
}
