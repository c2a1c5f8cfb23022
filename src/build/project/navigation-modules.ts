import { posix } from "node:path";
import { groupBy, uniqueBy } from "../../base/collections.js";
import { newestLevel } from "../../base/jdks.js";
import { isJava } from "../../files/exclusions.js";
import type { Mirror } from "../../files/mirror.js";
import { isUnder, pathFrom } from "../../files/source-roots.js";
import { admits, type OwnModule, type SourceRoot } from "../module.js";
import { descriptorIn, descriptorName } from "../plain.js";
import { ownProcessorsOf, processorKindOf } from "../processors.js";
import { filesOn, setsOn, type SourceSet } from "../source-set.js";
import { generatedRootsOf } from "./generated.js";

/**
 * The projects that jdtls navigates. Compile errors come from javac, so these projects are as lenient as can be: a
 * module's source sets share one project at their highest level, and no option of the build can hide a reference.
 */
export function navigationModules(mirror: Mirror, sets: SourceSet[]): OwnModule[] {
  const nameOf = new Map<string, string>();
  for (const [module, members] of groupBy(sets, (set) => set.module)) {
    for (const set of members) nameOf.set(set.id, redeclares(mirror, set, members) ? `${module}-${set.name}` : module);
  }
  const byId = new Map(sets.map((set) => [set.id, set]));
  const modules = [...groupBy(sets, ({ id }) => nameOf.get(id)!)].map(([name, members]): OwnModule => {
    const first = members[0]!;
    const { kind, folder, buildFolder, gradlePath, encoding } = first;
    const isApart = name !== first.module;
    const itemsOf = (some: SourceSet[], isWanted: (set: SourceSet) => boolean = () => true): string[] => {
      const ids = some
        .flatMap((set) => [...set.patches, ...setsOn(set.classPath)])
        .filter((id) => isWanted(byId.get(id)!));
      return [...new Set(ids.map((id) => nameOf.get(id)!))].filter((other) => other !== name);
    };
    const librariesOf = (some: SourceSet[]): string[] => [...new Set(some.flatMap((set) => filesOn(set.classPath)))];
    const main = members.filter(({ test }) => !test);
    const inMain = new Set([...itemsOf(main), ...librariesOf(main)]);
    const hasOwnProcessor = members.some((set) => ownProcessorsOf(mirror.files, set, sets).length > 0);
    const processing = isApart || hasOwnProcessor ? [] : members.filter(generates);
    const mayGenerate = (set: SourceSet): boolean => generates(set) || setsOn(set.processorPath).length > 0;
    const written = members
      .filter((set) => !isApart && mayGenerate(set))
      .map(({ generatedSources, test }) => ({ folder: generatedSources, test, encoding }));
    const sources = merged([...members.flatMap(({ roots }) => roots), ...written]);
    const output = posix.join(folder, kind === "maven" ? "target" : "build");
    const location = isApart
      ? sources[0]!.folder
      : kind === "plain" && name === "workspace"
        ? outermost(mirror)
        : folder;
    const options = members.flatMap((set) => set.options);
    return {
      name,
      folder,
      location,
      kind,
      buildFolder,
      gradlePath,
      dependsOn: itemsOf(members),
      sources: [
        ...sources,
        ...(kind === "plain" || isApart ? [] : generatedRootsOf(mirror, output, sources, encoding)),
      ],
      level: first.level,
      syntaxLevel: options.includes("--enable-preview") ? newestLevel : Math.max(...members.map(({ level }) => level)),
      jdk: members.map(({ jdk }) => jdk).sort((a, b) => b.major - a.major)[0]!.home,
      libraries: librariesOf(members),
      processors: [...new Set(processing.flatMap((set) => filesOn(set.processorPath)))],
      processorOutput: {
        main: written.find(({ test }) => !test)?.folder,
        test: written.find(({ test }) => test)?.folder,
      },
      testOnly: [...itemsOf(members), ...librariesOf(members)].filter((item) => !inMain.has(item)),
      seesTestsOf: itemsOf(members, ({ test }) => test),
      hasOwnProcessor,
      compilerArgs: options,
    };
  });
  shareTestCode(modules);
  settleDescriptors(mirror, modules);
  return modules.filter(({ sources }) => sources.length > 0);
}

/** A plain folder's project lies in the mirror's base folder, since a source root may lie above the root. */
function outermost(mirror: Mirror): string {
  return posix.join(...mirror.above.map(() => ".."));
}

function generates({ options, processorPath }: SourceSet): boolean {
  return !options.includes("-proc:none") && filesOn(processorPath).some((jar) => processorKindOf(jar) === "generator");
}

/** A multi-release jar's sets declare classes again, which one project cannot hold. */
function redeclares(mirror: Mirror, set: SourceSet, members: SourceSet[]): boolean {
  if (set.name === "main" || set.name === "test") return false;
  const others = members.slice(0, members.indexOf(set)).flatMap(({ roots }) => roots);
  if (others.length === 0 || set.roots.some(({ folder }) => others.some((other) => other.folder === folder)))
    return false;
  const isTwin = (path: string, root: SourceRoot): boolean =>
    isUnder(root.folder, path) &&
    others.some(({ folder }) => mirror.files.has(posix.join(folder, path.slice(root.folder.length))));
  return [...mirror.files.keys()].some(
    (path) =>
      isJava(path) && !/(module|package)-info\.java$/.test(path) && set.roots.some((root) => isTwin(path, root)),
  );
}

/** A root that several steps compile, each with its own patterns, admits what any of them does. */
function merged(roots: SourceRoot[]): SourceRoot[] {
  return [...groupBy(roots, ({ folder }) => folder).values()].map((same) => ({
    ...same[0]!,
    including: same.some(({ including }) => !including?.length) ? [] : same.flatMap(({ including }) => including!),
    excluding: (same[0]!.excluding ?? []).filter((pattern) =>
      same.every(({ excluding }) => excluding?.includes(pattern)),
    ),
  }));
}

/** Eclipse hides test code from all main code, but a build may give a test jar to it. */
function shareTestCode(modules: OwnModule[]): void {
  for (const { seesTestsOf, testOnly } of modules) {
    const shared = modules.filter(({ name }) => seesTestsOf.includes(name) && !testOnly.includes(name));
    for (const module of shared) module.sharesTests = true;
  }
}

/**
 * jdtls rejects every use of a module that it cannot resolve, such as a sibling that gets its name only as a jar. So a
 * project keeps its module-info.java only if all the projects that it depends on keep theirs.
 */
function settleDescriptors(mirror: Mirror, modules: OwnModule[]): void {
  const descriptorRoot = ({ sources, syntaxLevel, sharesTests }: OwnModule): SourceRoot | undefined =>
    sources.find((root) => {
      const path = posix.join(root.folder, descriptorName);
      return syntaxLevel > 8 && !sharesTests && !root.test && descriptorIn(mirror, root.folder) && admits(root, path);
    });
  const byName = new Map(modules.map((module) => [module.name, module]));
  for (const module of modules) {
    const needed = module.dependsOn.filter((name) => !module.testOnly.includes(name)).map((name) => byName.get(name)!);
    const hasOwnForTests = module.sources.some(({ folder, test }) => test && descriptorIn(mirror, folder));
    const isApart = module.kind !== "plain" && module.location !== module.folder;
    const root =
      needed.every(({ modular }) => modular) &&
      !hasOwnForTests &&
      !isApart &&
      module.name !== "workspace" &&
      descriptorRoot(module);
    module.modular = Boolean(root);
    module.sources = uniqueBy(module.sources, ({ folder }) => folder).map((each) => {
      const apart = modules.filter(
        ({ location, folder }) =>
          location !== folder &&
          location !== each.folder &&
          isUnder(each.folder, location) &&
          !/^[./]+$/.test(location),
      );
      const left = apart.map(({ location }) => `${pathFrom(each.folder, location, mirror.above)}/`);
      const hidesDescriptor = each !== root && mirror.files.has(posix.join(each.folder, descriptorName));
      return { ...each, hidden: [...left, ...(hidesDescriptor ? [descriptorName] : [])] };
    });
  }
}
