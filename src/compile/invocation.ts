import { existsSync, mkdirSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { childrenOf } from "../base/folders.js";
import { hashOfJson } from "../base/hash.js";
import { processorKindOf, servesProcessor, servicesFolder } from "../build/processors.js";
import { filesOn, setsOn, type SourceSet } from "../build/source-set.js";
import type { Assignment } from "./assignments.js";
import { classesOf, type CompileContext } from "./context.js";
import type { CompileRequest } from "./facts.js";
import { pathsOf } from "./module-path.js";
import { foldersOf } from "./set-state.js";

export type Invocation = Omit<CompileRequest, "file" | "stale">;

/** By default javac stops after the step that found the first error, and after 100 of them. */
export const goOn = [
  "-XDshould-stop.ifError=FLOW",
  "-XDshouldStopPolicyIfError=FLOW",
  "-Xmaxerrs",
  "1000000",
  "-Xmaxwarns",
  "100000",
];

function resourcesOf({ assignments, mirror }: CompileContext, id: string): string[] {
  return assignments.get(id)!.set.resources.map((folder) => mirror.absolute(folder));
}

/** The source sets whose code runs inside the compile of this one, as processors or as what those need. */
export function toolSetsOf(context: CompileContext, set: SourceSet): string[] {
  const { options, processorPath, classPath } = set;
  const ids = setsOn(processorPath);
  if (options.some((each) => each === "-processor" || each.startsWith("-Xplugin"))) return ids;
  if (options.includes("-proc:none")) return [];
  const folders = ids.flatMap((id) => [foldersOf(context.folder, id).classes, ...resourcesOf(context, id)]);
  const services = (): string[] =>
    folders.flatMap((folder) => childrenOf(join(folder, servicesFolder))).map((file) => basename(file));
  // A processor path holds nothing but tools. A class path holds all that the set is compiled against.
  const mayRun =
    processorPath !== classPath ||
    folders.some((folder) => processorKindOf(folder) !== "none") ||
    servesProcessor(set, services);
  return mayRun ? ids : [];
}

export function processorKeyOf(context: CompileContext, set: SourceSet): string {
  const tools = toolSetsOf(context, set).map((id) => [
    id,
    context.states.get(id)?.stamp,
    context.assignments.get(id)!.resources,
  ]);
  return hashOfJson([filesOn(set.processorPath).map(context.stampOf), tools]);
}

/** javac's arguments for a source set, with our folders in place of the build's. */
export async function invocationOf(context: CompileContext, assignment: Assignment, key: string): Promise<Invocation> {
  const { set } = assignment;
  const { classes, generated } = foldersOf(context.folder, set.id);
  for (const folder of [classes, generated]) mkdirSync(folder, { recursive: true });
  const processorPath = set.processorPath.flatMap((entry) =>
    "file" in entry ? entry.file : [classesOf(context, entry.set), ...resourcesOf(context, entry.set)],
  );
  const processes =
    set.options.includes("-processor") || processorPath.some((entry) => processorKindOf(entry) !== "none");
  const visible = [
    ...set.patches.filter((id) => !setsOn(set.classPath).includes(id)).map((id) => ({ set: id })),
    ...set.classPath,
  ];
  const paths = await pathsOf(
    context,
    assignment,
    visible.filter((entry) => "set" in entry || existsSync(entry.file)),
  );
  // We turn warnings into errors ourselves instead of passing -Werror, so that javac still writes the classes.
  const given = set.options.filter((each) => each !== "-Werror" && (processes || !/^-(proc:|A)/.test(each)));
  const option = [
    ...given.map((each) => relocated(context, each)),
    ...paths.options,
    ...(processes ? [] : ["-proc:none"]),
    ...goOn,
  ];
  return {
    // A trial build uses the same javac with folders of its own.
    key: hashOfJson([classes, key, option, paths.classPath]),
    processorKey: processorKeyOf(context, set) + (toolSetsOf(context, set).length > 0 ? context.folder : ""),
    option: [...option, "-encoding", set.encoding],
    encoding: set.encoding,
    classPath: [classes, ...paths.classPath],
    processorPath: processorPath.filter(existsSync),
    resources: [set.id, ...set.patches]
      .flatMap((id) => resourcesOf(context, id))
      .concat(set.roots.map(({ folder }) => context.mirror.absolute(folder))),
    classes,
    generated,
  };
}

/** An option of the build may name its class folders and source roots, as --patch-module does. */
function relocated(context: CompileContext, option: string): string {
  const { mirror, snapshot, assignments } = context;
  if (option.startsWith("-A") || !option.includes(mirror.base)) return option;
  const sets = [...assignments.values()].map(({ set }) => set);
  const [, prefix = "", paths = ""] = /^([\w.]+=)?(.*)$/s.exec(option)!;
  const moved = paths.split(delimiter).map((path) => {
    const makers = sets.filter(({ output }) => output === path);
    const own = [...makers.filter(({ other }) => !other).slice(0, 1), ...makers.filter(({ other }) => other)];
    const root = sets.flatMap(({ roots }) => roots).find(({ folder }) => mirror.absolute(folder) === path);
    if (own.length > 0) return own.map(({ id }) => classesOf(context, id)).join(delimiter);
    return root ? snapshot.absolute(root.folder) : path;
  });
  return prefix + moved.join(delimiter);
}
