/**
 * Makes a source set of each step that compiles Kotlin, Groovy or Scala and has sources. Class paths, the order of the
 * build and runs then treat its classes like any others. jdtls cannot compile it, and gets its classes as a library.
 */
import { delimiter, posix } from "node:path";
import { isJava } from "../files/exclusions.js";
import { languageOf } from "../files/languages.js";
import type { Mirror } from "../files/mirror.js";
import { isUnder } from "../files/source-roots.js";
import type { BuildReport, ReportedOther, ReportedProject, ReportedSet } from "./invocation/report.js";
import { levelOptionsIn, parseArguments, valuesOf } from "./javac-arguments.js";
import { setsOn, upstreamOf, type OtherStep, type PathEntry, type SourceSet } from "./source-set.js";

export function isSourceOf({ language, roots }: Pick<OtherStep, "language" | "roots">, path: string): boolean {
  return languageOf(path) === language && roots.some((root) => isUnder(root, path));
}

/** The same report, with these steps among the sets of their projects. */
export function withOtherSets(mirror: Mirror, report: BuildReport): BuildReport {
  if (!report.projects.some(({ others }) => others?.length)) return report;
  const sources = [...mirror.files.keys()].filter((path) => languageOf(path) ?? isJava(path));
  const projects = report.projects.map((project): ReportedProject => {
    const javaRoots = mirror.pathsAmong(project.sets.flatMap(({ roots }) => roots));
    const hasSources = (other: ReportedOther): boolean => {
      const roots = mirror.pathsAmong(other.roots);
      const isOwnJava = (path: string): boolean =>
        isJava(path) && roots.some((root) => isUnder(root, path)) && !javaRoots.some((root) => isUnder(root, path));
      const isOwn = (path: string): boolean =>
        isSourceOf({ ...other, roots }, path) ||
        (other.classPath !== undefined && other.language !== "Kotlin" && isOwnJava(path));
      return sources.some(isOwn) || isGenerated(mirror, project, other);
    };
    const outputs = (project.others ?? []).map(({ output }) => output);
    const own = project.sets.map((set) => ({
      ...set,
      foreignOutputs: set.foreignOutputs?.filter((folder) => !outputs.includes(folder)),
    }));
    const added: ReportedSet[] = [];
    const [others, unplaced] = [[] as ReportedOther[], [] as ReportedOther[]];
    for (const other of project.others ?? []) {
      const set = hasSources(other) ? setFor(other, own, added, isGenerated(mirror, project, other)) : null;
      if (set) added.push(set);
      (set === undefined ? unplaced : others).push(other);
    }
    const beside = (name: string, isFirst: boolean): ReportedSet[] =>
      added.filter(({ other }) => other!.partner === name && other!.isFirst === isFirst);
    return {
      ...project,
      others,
      hasUnknownCompiler: project.hasUnknownCompiler === true || unplaced.length > 0,
      sets: own.flatMap((set) => [...beside(set.name, true), set, ...beside(set.name, false)]),
    };
  });
  return { ...report, projects };
}

/** Whether a generator has written some of its sources. Those exist only where the build tool has run. */
function isGenerated(mirror: Mirror, { buildDir }: ReportedProject, { language, roots }: ReportedOther): boolean {
  const [output] = mirror.pathsAmong([buildDir]);
  return mirror
    .pathsAmong(roots)
    .filter((root) => output !== undefined && isUnder(output, root))
    .some((root) => mirror.pathsBelow(root).some((path) => languageOf(path) === language));
}

/** Undefined if the project has no step of javac that it could belong to. */
function setFor(
  other: ReportedOther,
  sets: ReportedSet[],
  taken: ReportedSet[],
  hasGenerated: boolean,
): ReportedSet | undefined {
  const isAlike = ({ test, isVersioned }: ReportedSet): boolean => test === other.test && !isVersioned;
  const next = sets.slice(other.setsBefore).find(isAlike);
  const partner = sets.find(({ name }) => name === other.partner) ?? next ?? sets.findLast(isAlike);
  if (!partner) return undefined;
  const wanted = `${partner.name}-${other.language.toLowerCase()}`;
  const { options, classPath, encoding } = parseArguments(partner.arguments);
  const paths = other.classPath ?? [...classPath, ...valuesOf(options, "--module-path", "-p")];
  const line = [...levelOptionsIn(options), "-proc:none", "-cp", paths.join(delimiter)];
  return {
    ...partner,
    name: taken.some(({ name }) => name === wanted) ? `${wanted}-${taken.length}` : wanted,
    roots: [],
    resources: [],
    arguments: encoding ? [...line, "-encoding", encoding] : line,
    compiler: "javac",
    output: other.output,
    foreignOutputs: [],
    other: {
      ...other,
      partner: partner.name,
      isFirst: other.isFirst ?? partner === next,
      resident: hasGenerated ? undefined : other.resident,
    },
  };
}

/** Kotlin's options that name what we replace with our own folders, and those with which only the build tool compiles. */
const replaced = /^(-d|-classpath|-cp|-Xfriend-paths)(=|$)/;
const unusual = /^(-Xmodule-path|-Xbuild-file|-Xuse-javac|-Xcompile-java|-Xmulti-platform|-Xjava-source-roots|@)/;

export function otherStepOf(
  mirror: Mirror,
  { language, step, roots, partner, isFirst, resident }: NonNullable<ReportedSet["other"]>,
  module: string,
  entries: (files: string[]) => PathEntry[],
  visible: PathEntry[],
): OtherStep {
  const common = { language, step, roots: mirror.pathsAmong(roots), partner: `${module}:${partner}`, isFirst };
  if (!resident || common.roots.length < roots.length) return common;
  const given = resident.arguments;
  const options = given.filter(
    (each, index) => !replaced.test(each) && !/^-(d|classpath|cp)$/.test(given[index - 1] ?? ""),
  );
  // Any other path into the project may be one that the compiler writes, or whose edits we would not notice.
  if (options.some((each) => unusual.test(each) || each.includes(mirror.base))) return common;
  const friends = given.flatMap((each) => /^-Xfriend-paths=(.*)/s.exec(each)?.[1]!.split(",") ?? []);
  // The class path in the arguments lacks the class folders that did not exist yet.
  const paths = { classPath: visible, friends: entries(friends) };
  return { ...common, resident: { jars: resident.jars, options, ...paths } };
}

/** The sets of other languages that some Java source is compiled against, each with a folder for its classes. */
export function othersSeenByJava(mirror: Mirror, sets: SourceSet[]): Map<string, string> {
  const others = sets.filter(({ other }) => other);
  const sources = others.length > 0 ? [...mirror.files.keys()].filter(isJava) : [];
  const seen = sets
    .filter(({ roots }) => roots.some(({ folder }) => sources.some((path) => isUnder(folder, path))))
    .flatMap((set) => upstreamOf(set, sets));
  return new Map(
    others
      .filter(({ id }) => seen.includes(id))
      .map(({ id, folder, name }) => [id, posix.join(folder, ".other-classes", name)]),
  );
}

/** The Java sets, with the folders of `seen` on their class paths in place of the other sets. */
export function asJdtlsSeesThem(mirror: Mirror, sets: SourceSet[], seen: Map<string, string>): SourceSet[] {
  const others = new Set(sets.flatMap(({ id, other }) => (other ? id : [])));
  if (others.size === 0) return sets;
  const isJavas = (entry: PathEntry): boolean => "file" in entry || !others.has(entry.set);
  return sets
    .filter(({ other }) => !other)
    .map((set) => {
      const folders = [...set.patches, ...setsOn(set.classPath)].flatMap((id) => seen.get(id) ?? []);
      return {
        ...set,
        patches: set.patches.filter((id) => !others.has(id)),
        classPath: [...set.classPath.filter(isJavas), ...folders.map((folder) => ({ file: mirror.absolute(folder) }))],
        processorPath: set.processorPath.filter(isJavas),
      };
    });
}
