/** Takes what the compiler of another language wrote into the set's class folder, and makes a unit of each source. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { groupBy, remembered } from "../base/collections.js";
import { patiently, remove } from "../base/files.js";
import { hashOf, hashOfJson } from "../base/hash.js";
import type { RuntimeBuild } from "../build/runtime.js";
import { isJava } from "../files/exclusions.js";
import type { Assignment } from "./assignments.js";
import type { ClassFacts } from "./class-facts.js";
import { classesOf, type CompileContext } from "./context.js";
import type { OtherState, SetState } from "./set-state.js";
import type { Unit } from "./units.js";

export const blankUnit: Unit = {
  classes: [],
  classFiles: [],
  compiled: [],
  isUnsound: false,
  uses: "",
  supertypes: "",
  names: "",
  annotations: [],
  hash: "",
  problems: [],
  hasErrors: false,
  isStub: false,
};

function pathOfClass({ name }: ClassFacts): string {
  return `${name.replaceAll(".", "/")}.class`;
}

export async function takeClasses(
  context: CompileContext,
  build: RuntimeBuild,
  assignment: Assignment,
  old: SetState | undefined,
  written: Map<string, string>,
): Promise<Pick<SetState, "units"> & Pick<OtherState, "outputs" | "abi">> {
  const { set, files } = assignment;
  const folder = classesOf(context, set.id);
  const hashes = new Map([...written].map(([path, file]) => [path, hashOf(readFileSync(file))]));
  const isKnown = (path: string): boolean => old?.other?.outputs[path] === hashes.get(path);
  const kept = [...(old?.units.values() ?? [])]
    .flatMap(({ compiled }) => compiled!)
    .filter((each) => isKnown(pathOfClass(each)));
  const unread = [...written].filter(([path]) => path.endsWith(".class") && !isKnown(path)).map(([, file]) => file);
  const all = [...kept, ...(await context.otherCompilers.read(build, unread))];
  // Scala's compiler also compiles the Java sources beside its own, for which javac's classes stand.
  const javacs = new Set(
    [...context.assignments.get(set.other!.partner)!.files.keys()].map((path) => posix.basename(path)),
  );
  const isJavacs = ({ sourceFile = "" }: ClassFacts): boolean => isJava(sourceFile) && javacs.has(sourceFile);
  for (const each of all.filter(isJavacs)) hashes.delete(pathOfClass(each));
  for (const path of Object.keys(old?.other?.outputs ?? {})) if (!hashes.has(path)) remove(join(folder, path));
  for (const path of [...hashes.keys()].filter((each) => !isKnown(each))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    patiently(() => writeFileSync(join(folder, path), readFileSync(written.get(path)!)));
  }
  const texts = new Map<string, string>();
  const textOf = (path: string): string =>
    remembered(texts, path, () => readFileSync(context.snapshot.absolute(path), "utf8"));
  const own = all.filter((each) => !isJavacs(each)).sort((a, b) => (a.name < b.name ? -1 : 1));
  const bySource = groupBy(own, sourceFinder(assignment, own, textOf));
  const words = (some: string[]): string => ` ${[...new Set(some)].join(" ")} `;
  const units = new Map(
    [...new Set([...files.keys(), ...bySource.keys()])].map((path): [string, Unit] => {
      const compiled = bySource.get(path) ?? [];
      const unit = {
        ...blankUnit,
        compiled,
        classes: compiled.flatMap(({ api }) => api ?? []),
        classFiles: compiled.map((each) => join(folder, pathOfClass(each))),
        uses: words(compiled.flatMap(({ types }) => types)),
        supertypes: words(compiled.flatMap(({ supertypes }) => supertypes)),
        hash: files.get(path) ?? "",
        isGenerated: !files.has(path),
      };
      return [path, unit];
    }),
  );
  // Kotlin's compiler looks into the code of other modules only where that is inlined. The others may run any of it.
  const isOpaque = (path: string): boolean =>
    set.other!.language === "Kotlin" && files.has(path) && !/\binline\b/.test(textOf(path));
  const abi = [...units].map(([path, { compiled }]) =>
    compiled!.flatMap((each) =>
      isOpaque(path) ? (each.api ? [each.api, each.metadata] : []) : hashes.get(pathOfClass(each)),
    ),
  );
  const rest = [...hashes].filter(([path]) => !path.endsWith(".class")).sort();
  return { units, outputs: Object.fromEntries(hashes), abi: hashOfJson([abi, rest]) };
}

/**
 * A class file names its source without the folder, and in these languages the folder need not follow the package. A
 * class without a source among the user's files gets a path that does not exist.
 */
function sourceFinder(
  { set, files }: Assignment,
  classes: ClassFacts[],
  textOf: (path: string) => string,
): (facts: ClassFacts) => string {
  const byName = groupBy(files.keys(), (path) => posix.basename(path));
  const known = new Map(classes.map((each) => [each.name, each]));
  const packageOf = (path: string): string =>
    [...textOf(path).matchAll(/^\uFEFF?\s*package\s+(?!object\b)([^\s;{:]+)/gm)]
      .map(([, name]) => name!.replaceAll("`", ""))
      .join(".");
  const find = (facts: ClassFacts): string => {
    // Kotlin copies the classes inside an inline function to its caller, and leaves them the name of their first file.
    const outer = known.get(facts.outer ?? "");
    if (outer) return find(outer);
    const [, packageName = "", simpleName = ""] = /^(?:(.*)\.)?([^.$]*)/.exec(facts.name)!;
    const named = byName.get(facts.sourceFile ?? "") ?? [];
    const inPackage = named.length > 1 ? named.filter((path) => packageOf(path) === packageName) : named;
    const best = (inPackage.length > 1 && inPackage.find((path) => textOf(path).includes(simpleName))) || inPackage[0];
    return best ?? named[0] ?? posix.join(set.generatedSources, `${facts.name.replaceAll(".", "/")}.class`);
  };
  return find;
}
