/**
 * Tells what other jars mean for a source set, in the form that a change to an upstream set has. The incremental compile
 * then takes only the files that depend on a class which differs. That holds only where the jars reach javac as classes
 * alone, so any set in which they may also run as code, or count as modules, is compiled from scratch.
 */
import { contentsOf } from "../build/dependencies/jars.js";
import { processorKindOf } from "../build/processors.js";
import type { Project } from "../build/project/project.js";
import { filesOn, type PathEntry, type SourceSet } from "../build/source-set.js";
import { isJar } from "../files/exclusions.js";
import type { Mirror } from "../files/mirror.js";
import { withoutPlaces } from "../files/repository-cache.js";
import { simpleName, type ApiChange } from "./units.js";

interface Side {
  project: Project;
  mirror: Mirror;
}

/** By source set. One that must be compiled from scratch is absent, and one whose jars are the same has null. */
export async function jarChangesBetween(before: Side, after: Side): Promise<Map<string, ApiChange[] | null>> {
  const { plan } = after.project;
  const isPlain =
    !plan.modules.some(({ hasOwnProcessor, modular }) => hasOwnProcessor || modular) &&
    !plan.model.sets.some(({ other, isVersioned }) => other ?? isVersioned);
  const found = new Map<string, ApiChange[] | null>();
  for (const set of plan.model.sets) {
    const old = before.project.plan.model.sets.find(({ id }) => id === set.id);
    if (!old) continue;
    const [was, is] = [librariesOf(old, before.mirror), librariesOf(set, after.mirror)];
    if (was.join() === is.join()) found.set(set.id, null);
    else if (
      isPlain &&
      seesOnlyClasses(set, [...was, ...is]) &&
      restOf(old, before.mirror) === restOf(set, after.mirror)
    )
      found.set(set.id, await classChanges(was, is));
  }
  return found;
}

function isLibrary(entry: PathEntry, mirror: Mirror): boolean {
  return "file" in entry && isJar(entry.file) && mirror.pathOf(entry.file) === undefined;
}

function librariesOf({ classPath }: SourceSet, mirror: Mirror): string[] {
  return filesOn(classPath.filter((entry) => isLibrary(entry, mirror)));
}

function seesOnlyClasses({ options, processorPath, classPath }: SourceSet, jars: string[]): boolean {
  if (options.some((each) => /^-(Xplugin|Xdoclint|processor$|Werror|-module-path|p$)/.test(each))) return false;
  return processorPath !== classPath || !jars.some((jar) => processorKindOf(jar) === "generator");
}

/** All of a set but the libraries that hold no processor. */
function restOf(set: SourceSet, mirror: Mirror): string {
  const isKept = (entry: PathEntry): boolean =>
    !isLibrary(entry, mirror) || processorKindOf(filesOn([entry])[0]!) !== "none";
  const processorPath = set.processorPath === set.classPath ? "the class path" : set.processorPath;
  return withoutPlaces(JSON.stringify({ ...set, classPath: set.classPath.filter(isKept), processorPath }), [
    mirror.root,
  ]);
}

async function classChanges(was: string[], is: string[]): Promise<ApiChange[]> {
  const staying = (jars: string[]): string[] => jars.filter((jar) => was.includes(jar) && is.includes(jar));
  // Of two jars with the same class the first wins, so those that change their order count as replaced.
  const moving = (jars: string[]): string[] => {
    const [old, now] = [staying(was), staying(is)];
    return jars.filter((jar) => !old.includes(jar) || old.indexOf(jar) !== now.indexOf(jar));
  };
  const classesIn = async (jars: string[]): Promise<Map<string, number>> => {
    const classes = new Map<string, number>();
    for (const jar of moving(jars).toReversed())
      for (const [name, sum] of (await contentsOf(jar)).classes) classes.set(name, sum);
    return classes;
  };
  const [old, now] = [await classesIn(was), await classesIn(is)];
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => old.get(name) !== now.get(name))
    .map((name) => ({ name, isWhole: true, names: [simpleName(name)], cameOrWent: old.has(name) !== now.has(name) }));
}
