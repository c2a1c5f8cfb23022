/**
 * One pass of the compiler over all source sets, in build order. A set is compiled from scratch if its key has changed,
 * which covers its options, libraries, processors and module descriptors. It is skipped if neither its sources nor the
 * API of an upstream set changed. Otherwise it is compiled incrementally (set-compile.ts).
 *
 * A set that javac cannot compile at all is a "gap", and so is every set downstream of it. The result says so in its
 * caveats.
 */
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { groupBy, uniqueBy } from "../base/collections.js";
import { remove } from "../base/files.js";
import { hashOfJson } from "../base/hash.js";
import { clip, some } from "../base/words.js";
import { filesOn, setsOn, upstreamOf, type SourceSet } from "../build/source-set.js";
import { withoutPlaces } from "../files/repository-cache.js";
import type { Assignment, Assignments } from "./assignments.js";
import type { CompileContext } from "./context.js";
import { processorKeyOf, toolSetsOf } from "./invocation.js";
import { descriptorAmong } from "./module-path.js";
import { otherCodeOf, type OtherCode } from "./other-code.js";
import { OtherSteps } from "./other-steps.js";
import { inOrder, type Problem } from "./problem.js";
import { problemAt } from "./problems.js";
import { CompilerFailed } from "./resident.js";
import { OptionsRejected, SetCompile } from "./set-compile.js";
import { emptyState, foldersOf, hasErrors, type Gap } from "./set-state.js";
import { apisOf, changesBetween, has, type ApiChange, type Unit } from "./units.js";

/** What javac says of the project at one moment. */
export interface CompileResult {
  problems: Problem[];
  /** Why there may be more errors than these. */
  caveats: string[];
  /** The files that javac failed to check. Eclipse's compiler checks them instead. */
  unchecked: Set<string>;
  /** The versions of the JDKs whose javac was used. */
  jdks: number[];
  /** The other languages whose compilers were used. */
  languages: string[];
  /** The code of a project that has other languages. */
  others: OtherCode | undefined;
  /** What jdtls needs, by its path in the mirror: the output of the build's own processors, and other languages' classes. */
  generated: Map<string, Buffer>;
  files: number;
  /** How many of the files this pass had to compile. */
  compiled: number;
  at: Date;
}

/**
 * Stubs that stand for Groovy sources, whose errors are not reported. They are made without compiled Java, so they lack
 * some imports.
 */
const groovyStub = /(^|\/)groovy-stubs\//;

/** Compiles the source sets in build order. `onWork` is called before anything of a set changes on disk. */
export async function pass(
  context: CompileContext,
  { sets, configs, buildFiles }: Assignments,
  onWork: (set: SourceSet) => void,
): Promise<CompileResult> {
  const { states } = context;
  const changes = new Map<string, ApiChange[]>();
  const gaps = new Map<string, Gap>();
  const rejections: Problem[] = [];
  const model = sets.map(({ set }) => set);
  let compiled = 0;
  for (const id of states.keys()) if (!context.assignments.has(id)) states.delete(id);
  const others = new OtherSteps(context, buildFiles, { changes, gaps, onWork });
  const compileJava = async (assignment: Assignment): Promise<void> => {
    const { set, files } = assignment;
    const upstream = upstreamOf(set, model);
    if (files.size > 0) await others.finish([...upstream, ...setsOn(set.processorPath)]);
    const brokenTool = toolSetsOf(context, set).find(
      (id) => gaps.has(id) || hasErrors(states.get(id) ?? emptyState("")),
    );
    const gap = brokenTool
      ? { reason: `the processor in ${brokenTool} does not compile`, stopsBuild: true }
      : upstream.map((id) => (context.assignments.get(id)!.set.other ? undefined : gaps.get(id))).find(Boolean);
    const old = states.get(set.id);
    if (gap && files.size > 0) {
      gaps.set(set.id, gap);
      states.delete(set.id);
      return;
    }
    const descriptors = [set.id, ...upstream]
      .map((id) => context.assignments.get(id)!)
      .map((each) => each.files.get(descriptorAmong(each) ?? ""));
    const key = hashOfJson([
      withoutPlaces(JSON.stringify(set), [context.mirror.root]),
      filesOn(set.classPath).map(context.stampOf),
      processorKeyOf(context, set),
      [...configs].sort(),
      descriptors,
    ]);
    const ofJars = old?.jarChanges;
    if (old && ofJars) Object.assign(old, { key, jarChanges: undefined });
    const state = old?.key === key ? old : emptyState(key);
    const arriving = [...(ofJars ?? []), ...upstream.flatMap((id) => changes.get(id) ?? [])];
    const sources = hashOfJson([assignment.resources, [...files], [...assignment.spare]]);
    if (state.sources === sources && arriving.length === 0) return;
    onWork(set);
    const before = apisOf(old?.units.values() ?? []);
    if (state !== old) remove(foldersOf(context.folder, set.id).folder);
    states.delete(set.id);
    const compile = new SetCompile(context, assignment, state);
    try {
      await compile.run(arriving);
    } catch (error) {
      if (error instanceof OptionsRejected) rejections.push(problemAt(set.buildFile, `${set.id}: ${error.message}`));
      else if (!(error instanceof CompilerFailed)) throw error;
      const reason =
        error instanceof OptionsRejected
          ? `javac rejects the options of ${set.id}`
          : `javac ${set.jdk.major} failed on ${set.id} (${clip(error.message, 300)})`;
      gaps.set(set.id, { reason, stopsBuild: error instanceof OptionsRejected });
      return;
    }
    compiled += compile.compiled;
    const own = changesBetween(before, apisOf(state.units.values()));
    changes.set(set.id, [...(changes.get(set.id) ?? []), ...own]);
    states.set(set.id, {
      ...state,
      sources,
      apiStamp: own.length > 0 || state !== old ? randomUUID() : state.apiStamp,
    });
  };
  for (const assignment of sets) {
    if (assignment.set.other) others.consider(assignment);
    else {
      await compileJava(assignment);
      if (await others.followJava(assignment)) await compileJava(assignment);
      await others.followJava(assignment);
    }
  }
  await others.finish();
  const checked = sets
    .filter(({ set, files }) => states.has(set.id) && files.size > 0 && !set.isPackaging && !set.other)
    .map(({ set }) => set);
  const problems = [...rejections, ...others.problems, ...checked.flatMap((set) => problemsOfSet(context, set))];
  const unchecked = sets
    .filter(({ set }) => !set.other && gaps.get(set.id)?.stopsBuild === false)
    .flatMap(({ files }) => [...files.keys()]);
  return {
    // Two steps of a build may compile the same file.
    problems: inOrder(
      uniqueBy(
        problems,
        ({ path, range, message }) => `${path} ${range.start.line} ${range.start.character} ${message}`,
      ),
    ),
    caveats: caveatsOf(context, checked, gaps),
    unchecked: new Set(unchecked),
    jdks: [...new Set(checked.map(({ jdk }) => jdk.major))].sort((a, b) => a - b),
    files: new Set(sets.flatMap(({ files }) => [...files.keys()])).size,
    generated: new Map(
      checked.filter((set) => toolSetsOf(context, set).length > 0).flatMap((set) => generatedBy(context, set)),
    ),
    languages: [...new Set(model.flatMap(({ other }) => other?.language ?? []))].sort(),
    others: otherCodeOf(context),
    compiled: compiled + others.compiled,
    at: new Date(),
  };
}

function generatedBy({ states, folder }: CompileContext, { id, generatedSources }: SourceSet): [string, Buffer][] {
  const paths = [...states.get(id)!.units].flatMap(([path, { isGenerated }]) => (isGenerated ? path : []));
  return paths.map((path) => [
    path,
    readFileSync(join(foldersOf(folder, id).generated, posix.relative(generatedSources, path))),
  ]);
}

/**
 * The problems of a source set. An error in code that uses a class that javac knows only in part may not be that code's
 * fault, so it gets a cause.
 */
function problemsOfSet({ states, assignments }: CompileContext, set: SourceSet): Problem[] {
  const { units, problems } = states.get(set.id)!;
  const withErrors = [...units].flatMap(([path, unit]) =>
    unit.problems.length > 0 && !groovyStub.test(path) ? unit : [],
  );
  if (withErrors.length === 0) return problems;
  const partial = [set.id, ...set.patches, ...setsOn(set.classPath)].flatMap((id) =>
    [...(states.get(id)?.units ?? [])].filter(
      ([, unit]) => unit.syntax === "recovered" || (unit.isUnsound && id !== set.id),
    ),
  );
  const all = [...assignments.values()];
  const isNamed = (module: string): boolean =>
    all.some((each) => each.set.module === module && (each.set.moduleName ?? descriptorAmong(each)) !== undefined);
  const lacksModule = withErrors.some((unit) =>
    unit.problems.some(({ code }) => code === "compiler.err.module.not.found"),
  );
  const nameless = setsOn(set.classPath)
    .map((id) => assignments.get(id)!.set.module)
    .find((module) => lacksModule && !isNamed(module));
  const doubt = set.doubt ?? (nameless && `${nameless} may get its name as a Java module only when it is packaged`);
  const lagging = setsOn(set.classPath)
    .map((id) => assignments.get(id)!)
    .find(
      ({ set: { id, other }, files }) =>
        other && [...files].some(([path, hash]) => states.get(id)?.units.get(path)?.hash !== hash),
    )?.set;
  // Java code is then compiled against that set's last good classes, if there are any.
  const causeOfLag =
    lagging && `may follow from the ${lagging.other!.language} code in ${lagging.id}, which was not compiled`;
  const causeFor = (unit: Unit): string | undefined => {
    const [path] = partial.find(([, { classes }]) => classes.some(({ name }) => has(unit.uses, name))) ?? [];
    return unit.syntax ? undefined : (doubt ?? causeOfLag ?? (path && `may follow from the errors in ${path}`));
  };
  const marked = (unit: Unit, cause = causeFor(unit)): Problem[] =>
    unit.problems.map((problem) => (cause && problem.severity === "error" ? { ...problem, cause } : problem));
  return [...problems, ...withErrors.flatMap((unit) => marked(unit))];
}

function caveatsOf({ states }: CompileContext, checked: SourceSet[], gaps: Map<string, Gap>): string[] {
  const unparsed = checked.flatMap(({ id }) =>
    [...states.get(id)!.units].flatMap(([path, { syntax }]) => (syntax ? path : [])),
  );
  const foreign = groupBy(
    checked.filter(({ compiler }) => compiler !== "javac"),
    ({ compiler }) => compiler,
  );
  return [
    ...[...groupBy(gaps, ([, gap]) => gap)].map(([{ reason, stopsBuild, isOther }, group]) => {
      const ids = some(
        group.map(([id]) => id),
        3,
      );
      return stopsBuild || isOther
        ? `Not compiled, since ${reason}: ${ids}.`
        : `Eclipse's compiler checked ${ids}, and may differ from the build: ${reason}.`;
    }),
    ...[...foreign].map(
      ([compiler, group]) =>
        `The build compiles ${some(
          group.map(({ id }) => id),
          3,
        )} with ${compiler}. javac checked it here, and may differ.`,
    ),
    ...(unparsed.length > 0
      ? [
          `Syntax errors hide any other errors in ${some([...new Set(unparsed)].sort(), 3)}, and those that changes there cause elsewhere.`,
        ]
      : []),
  ];
}
