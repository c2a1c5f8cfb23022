import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join, posix } from "node:path";
import { groupBy } from "../base/collections.js";
import { textIn } from "../base/files.js";
import { hashOfJson } from "../base/hash.js";
import { valuesOf } from "../build/javac-arguments.js";
import { descriptorName, descriptorOf } from "../build/plain.js";
import { setsOn, type PathEntry } from "../build/source-set.js";
import type { Assignment } from "./assignments.js";
import { classesOf, type CompileContext } from "./context.js";
import type { JavacServer } from "./server.js";
import { foldersOf } from "./set-state.js";

export function descriptorAmong({ set, files }: Assignment): string | undefined {
  return set.roots.map(({ folder }) => posix.join(folder, descriptorName)).find((path) => files.has(path));
}

/** Divides what a set sees between the class path and the module path, as its build tool would. */
export async function pathsOf(
  context: CompileContext,
  assignment: Assignment,
  visible: PathEntry[],
): Promise<{ options: string[]; classPath: string[] }> {
  const { set } = assignment;
  const fileOf = (entry: PathEntry): string => ("file" in entry ? entry.file : classesOf(context, entry.set));
  const hasDescriptor = (id: string): boolean => existsSync(join(classesOf(context, id), "module-info.class"));
  const read = (source: Assignment | undefined): ReturnType<typeof descriptorOf> => {
    const path = source && descriptorAmong(source);
    return path ? descriptorOf(context.snapshot.absolute(path)) : undefined;
  };
  const [own, base] = [read(assignment), read(context.assignments.get(set.patches.find(hasDescriptor) ?? ""))];
  const module = own ?? base;
  if (!module || set.level < 9 || (set.modulePath === "none" && !own))
    return { options: [], classPath: visible.map(fileOf) };

  const extendsBase = !own || own.name === base?.name || !set.test;
  const patched = extendsBase ? set.patches : [];
  // The classes of another language belong to the module of the Java classes beside them.
  const partnerOf = (id: string): string => context.assignments.get(id)!.set.other?.partner ?? "";
  const parts = setsOn(visible).filter((id) => !patched.includes(id) && setsOn(visible).includes(partnerOf(id)));
  const others = visible.filter((entry) => "file" in entry || ![...patched, ...parts].includes(entry.set));
  const server = await context.serverFor(set);
  const files: string[] = [];
  for (const entry of others)
    files.push("file" in entry || hasDescriptor(entry.set) ? fileOf(entry) : await packed(context, server, entry.set));
  const modules = await server.describe(files);
  const needed = new Set([
    ...module.requires,
    ...valuesOf(set.options, "--add-modules").flatMap((names) => names.split(",")),
  ]);
  for (const name of needed)
    for (const next of modules.find((each) => each.name === name)?.requires ?? []) needed.add(next);
  const isModule = (index: number): boolean => {
    const { name, isDeclared } = modules[index]!;
    if (name === undefined || set.modulePath === "none") return false;
    return set.modulePath === "named" ? Boolean(isDeclared) : needed.has(name) || needed.has("ALL-MODULE-PATH");
  };
  const patches = patched.map((id) => classesOf(context, id));
  const modulePath = [
    ...(own
      ? []
      : patched
          .filter(hasDescriptor)
          .slice(0, 1)
          .map((id) => classesOf(context, id))),
    ...files.filter((_, index) => isModule(index)),
  ];
  // Sources without a descriptor of their own join the module whose patch holds their roots.
  const roots = [
    ...set.roots.map(({ folder }) => context.snapshot.absolute(folder)),
    foldersOf(context.folder, set.id).generated,
  ];
  const patchPath = [...patches, ...(own ? [] : roots)].filter(existsSync);
  const isPatchedByBuild = valuesOf(set.options, "--patch-module").some((value) => value.startsWith(`${module.name}=`));
  const indexOfPartner = (id: string): number =>
    others.findIndex((each) => "set" in each && each.set === partnerOf(id));
  const inModules = parts.filter((id) => indexOfPartner(id) >= 0 && isModule(indexOfPartner(id)));
  const foldersOfSets = (ids: string[]): string[] => ids.map((id) => classesOf(context, id));
  const options = [
    ...[...groupBy(inModules, (id) => modules[indexOfPartner(id)]!.name)].flatMap(([name, ids]) => [
      "--patch-module",
      `${name}=${foldersOfSets(ids).join(delimiter)}`,
    ]),
    ...(modulePath.length > 0 ? ["--module-path", modulePath.join(delimiter)] : []),
    ...(patchPath.length > 0 && !isPatchedByBuild
      ? ["--patch-module", `${module.name}=${patchPath.join(delimiter)}`]
      : []),
    ...(set.test && !own ? ["--add-reads", `${module.name}=ALL-UNNAMED`] : []),
  ];
  const classPath = others.filter((_, index) => !isModule(index)).map(fileOf);
  return { options, classPath: [...classPath, ...foldersOfSets(parts.filter((id) => !inModules.includes(id)))] };
}

/** A sibling without a descriptor among its classes is a module only as the jar that the build would make of it. */
async function packed(context: CompileContext, server: JavacServer, id: string): Promise<string> {
  const { set } = context.assignments.get(id)!;
  const versions = [...context.assignments.values()]
    .map((each) => each.set)
    .filter((each) => each.module === set.module && each.isVersioned && !set.test);
  const parts = [...versions, set].map((each) => each.id);
  const stamp = hashOfJson([set.moduleName, parts.map((part) => context.states.get(part)?.apiStamp)]);
  const { folder } = foldersOf(context.folder, id);
  const [jar, record] = [join(folder, `${set.module}${set.test ? "-tests" : ""}.jar`), join(folder, "packed")];
  if (textIn(folder, "packed") !== stamp) {
    await server.pack(
      jar,
      parts.map((part) => classesOf(context, part)),
      set.test ? undefined : set.moduleName,
    );
    writeFileSync(record, stamp);
  }
  return jar;
}
