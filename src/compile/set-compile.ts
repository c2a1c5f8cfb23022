/**
 * Brings one source set's classes and problems up to date, with the same result as compiling all of its files.
 *
 * It compiles one batch after another (batches.ts) until no API change affects a further file. A file with a syntax
 * error is taken out of its batch, and the rest is compiled again. After any other error javac writes no classes, so
 * the compile server writes stubs without code. Once the set has no errors, the stubbed files are compiled again.
 */
import { randomUUID } from "node:crypto";
import { join, posix, relative, sep } from "node:path";
import { groupBy } from "../base/collections.js";
import { remove } from "../base/files.js";
import { isInside, slashed } from "../base/folders.js";
import type { Assignment } from "./assignments.js";
import { Batches } from "./batches.js";
import type { CompileContext } from "./context.js";
import type { Compiled, JavacDiagnostic, UnitFacts } from "./facts.js";
import { invocationOf, type Invocation } from "./invocation.js";
import { generalProblem, problemsIn } from "./problems.js";
import { CompilerFailed } from "./resident.js";
import { foldersOf, hasErrors, isJavacError, type SetState } from "./set-state.js";
import { apisOf, changesBetween, type ApiChange, type Unit } from "./units.js";

/** javac does not accept the set's options, so the build fails before it reads a source. */
export class OptionsRejected extends Error {}

/**
 * After this many rounds, each batch also holds all files of the earlier ones. Otherwise constants that depend on each
 * other could cause rounds without end.
 */
const separateRounds = 4;
const unknownOptions = "compiler.warn.proc.unmatched.processor.options";

/** One compile of one source set. */
export class SetCompile {
  /** How many files javac was given. */
  compiled = 0;
  private readonly batches: Batches;
  private invocation: Invocation | undefined;

  constructor(
    private readonly context: CompileContext,
    private readonly assignment: Assignment,
    private readonly state: SetState,
  ) {
    this.batches = new Batches(assignment, state);
  }

  /** `upstream` is what changed in the sets that this one is compiled against. */
  async run(upstream: ApiChange[]): Promise<void> {
    const { batches, state } = this;
    const done = new Set<string>();
    let due = batches.first([...upstream, ...this.drop(batches.gone())]);
    let mayFillStubs = true;
    for (let round = 1; due.size > 0; round++) {
      const batch = batches.completed(round > separateRounds ? [...due, ...done] : due);
      const changes = await this.compile(batch);
      for (const path of batch) done.add(path);
      due = batches.next(batch, changes);
      if (due.size === 0) due = batches.affectedBy(this.drop(batches.gone()));
      // Stubs are replaced by real classes, since generating code finds a few more errors, and processors must be able
      // to run.
      if (due.size === 0 && mayFillStubs && !hasErrors(state)) [due, mayFillStubs] = [batches.stubs(), false];
    }
    state.resources = this.assignment.resources;
    if (state.units.size === 0) state.problems = [];
  }

  private drop(paths: string[]): ApiChange[] {
    const { state, batches } = this;
    const units = paths.map((path) => state.units.get(path)!);
    if (units.some((unit) => batches.feedsProcessors(unit))) batches.regenerate();
    for (const file of units.flatMap(({ classFiles }) => classFiles)) remove(file);
    for (const path of paths) state.units.delete(path);
    if (paths.length > 0) state.stamp = randomUUID();
    return changesBetween(apisOf(units), new Map());
  }

  private async compile(batch: Set<string>): Promise<ApiChange[]> {
    const { context, assignment, state, batches } = this;
    const server = await context.serverFor(assignment.set);
    const invocation = (this.invocation ??= await invocationOf(context, assignment, state.key));
    const regenerates = batches.takeRegeneration();
    const outputs = regenerates ? [...state.units.keys()].filter((path) => state.units.get(path)!.isGenerated) : [];
    const before = apisOf([...batch, ...outputs].map((path) => state.units.get(path)));
    const replaced = new Set([...batch, ...outputs]);
    const left = new Set(batch);
    const files = (): string[] => [...left].sort().map((path) => context.snapshot.absolute(path));
    state.stamp = randomUUID();
    while (left.size > 0 || regenerates) {
      const stale = [...left, ...outputs]
        .flatMap((path) => state.units.get(path)?.classFiles ?? [])
        .concat(regenerates ? state.generated : []);
      this.compiled += left.size;
      const none: Compiled = { units: [], diagnostics: [], isStubbed: false, generated: [], claims: state.claims };
      if (left.size === 0) for (const file of stale) remove(file);
      const answer = left.size === 0 ? none : await server.compile({ ...invocation, file: files(), stale });
      if ("rejected" in answer) throw new OptionsRejected(answer.rejected);
      if ("units" in answer) {
        for (const path of outputs) state.units.delete(path);
        this.record(answer, left, regenerates).forEach((path) => replaced.add(path));
        break;
      }
      // A file with a syntax error keeps its last classes, so that the others can still be checked.
      const unparsed = answer.unparsed.map((file) => context.snapshot.pathOf(file)).filter((path) => left.has(path));
      if (unparsed.length === 0) throw new CompilerFailed(answer.diagnostics[0]!.message);
      const unknown = unparsed.filter(
        (path) => state.units.get(path)?.syntax === "recovered" || !state.units.has(path),
      );
      const option = [...invocation.option.filter((each) => !each.startsWith("-proc:")), "-proc:none"];
      const outdated = unknown.flatMap((path) => state.units.get(path)?.classFiles ?? []);
      const recovered =
        unknown.length > 0 &&
        (await server.compile({ ...invocation, option, file: files(), stale: outdated, despiteSyntax: "yes" }));
      for (const path of unparsed) {
        const file = context.snapshot.absolute(path);
        const facts =
          recovered && "units" in recovered && unknown.includes(path)
            ? recovered.units.find((unit) => unit.path === file)
            : undefined;
        const unit = this.unitOf(facts ?? { ...blank, ...state.units.get(path), path: file }, answer.diagnostics, true);
        state.units.set(path, { ...unit, syntax: unknown.includes(path) ? "recovered" : "outdated" });
        left.delete(path);
      }
    }
    return changesBetween(before, apisOf([...replaced].map((path) => state.units.get(path))));
  }

  /** Stores javac's answer in the set's state, and returns the paths of the units. */
  private record(
    { units, diagnostics, isStubbed, generated, claims }: Compiled,
    asked: Set<string>,
    regenerates: boolean,
  ): string[] {
    const { state, assignment, context } = this;
    const byFile = groupBy(diagnostics, ({ path }) => path);
    const reported = new Set(units.map(({ path }) => path));
    // javac gives up at once on a few errors, such as a processor that cannot be loaded.
    const unread = [...asked].map((path) => context.snapshot.absolute(path)).filter((file) => !reported.has(file));
    const all = [...units, ...unread.map((path) => ({ ...blank, path }))];
    for (const facts of all)
      state.units.set(this.pathOf(facts.path), this.unitOf(facts, byFile.get(facts.path) ?? [], isStubbed));
    const general = diagnostics.filter(({ path }) => !all.some((facts) => facts.path === path));
    // javac starts only the processors that the given files call for, and then finds the options of the others unknown.
    const startsAll = regenerates || [...assignment.files.keys()].every((path) => asked.has(path));
    const earlier = state.problems.filter(({ code }) => code === unknownOptions);
    state.problems = general.flatMap((each) =>
      each.code === unknownOptions && !startsAll ? earlier : generalProblem(assignment.set, this.translated(each)),
    );
    state.claims = claims;
    state.generated = [...new Set([...(regenerates ? [] : state.generated), ...generated])];
    if (generated.length > 0 && !regenerates) this.batches.regenerateUnless(asked);
    return all.map(({ path }) => this.pathOf(path));
  }

  private unitOf({ path: file, ...facts }: UnitFacts, diagnostics: JavacDiagnostic[], isStub: boolean): Unit {
    const { set, files, spare } = this.assignment;
    const path = this.pathOf(file);
    const own = diagnostics.filter((each) => each.path === file).map((each) => this.translated(each));
    const problems = problemsIn(set, path, file, own);
    const isGenerated = isInside(foldersOf(this.context.folder, set.id).generated, file);
    const isUnsound = facts.isUnsound || (facts.classFiles.length === 0 && facts.classes.length > 0);
    const hash = files.get(path) ?? spare.get(path) ?? "";
    return { ...facts, isUnsound, hash, problems, hasErrors: problems.some(isJavacError), isStub, isGenerated };
  }

  /** A generated source goes by the path that it has in the user's own build. */
  private pathOf(file: string): string {
    const { set } = this.assignment;
    const { generated } = foldersOf(this.context.folder, set.id);
    if (!isInside(generated, file)) return this.context.snapshot.pathOf(file);
    return posix.join(set.generatedSources, slashed(relative(generated, file)));
  }

  private translated(diagnostic: JavacDiagnostic): JavacDiagnostic {
    const { snapshot, mirror } = this.context;
    return { ...diagnostic, message: mirror.translate(diagnostic.message.replaceAll(join(snapshot.root, sep), "")) };
  }
}

const blank = { classes: [], classFiles: [], isUnsound: false, uses: "", supertypes: "", names: "", annotations: [] };
