/**
 * Decides, during one pass over the source sets, which sets of Kotlin, Groovy or Scala must be compiled again.
 *
 * Such a set depends on its own sources, its options and libraries, the API of the Java classes that it sees, and what
 * other such sets show to it. So an edit inside a Java method compiles none of it. A set that is due waits until some
 * Java code needs its classes or the pass ends, so that one start of Gradle can compile many.
 *
 * A set that runs before javac reads the Java sources beside it. Whether their API has changed shows only once javac has
 * compiled them against the set's last classes. If it has, the set is compiled, and then perhaps those sources again.
 *
 * A set that fails keeps its last classes, so that Java code can still be checked.
 */
import iconv from "iconv-lite";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { groupBy } from "../base/collections.js";
import { hashOfJson } from "../base/hash.js";
import { clip } from "../base/words.js";
import { isSourceOf } from "../build/other-sets.js";
import type { RuntimeBuild } from "../build/runtime.js";
import { filesOn, upstreamOf, type SourceSet } from "../build/source-set.js";
import { Document } from "../files/document.js";
import { languageOf } from "../files/languages.js";
import { withoutPlaces } from "../files/repository-cache.js";
import { isUnder } from "../files/source-roots.js";
import type { Assignment } from "./assignments.js";
import type { CompileContext } from "./context.js";
import { blankUnit, takeClasses } from "./other-classes.js";
import type { Outcome } from "./other-compilers.js";
import { messagesIn, type Message } from "./other-messages.js";
import type { Problem } from "./problem.js";
import { CompilerFailed } from "./resident.js";
import { emptyState, hasErrors, isCurrent, type Gap, type SetState } from "./set-state.js";
import { apisOf, changesBetween, has, type ApiChange, type Unit } from "./units.js";

/** What a pass shares with the sets of other languages. */
interface Progress {
  /** By set, how its API has changed in this pass. */
  changes: Map<string, ApiChange[]>;
  gaps: Map<string, Gap>;
  onWork: (set: SourceSet) => void;
}

export class OtherSteps {
  /** How many files the compilers were given. */
  compiled = 0;
  private readonly due: Assignment[] = [];
  private readonly model: SourceSet[];

  /** `buildFiles` has the hash of every file that a build tool may read. */
  constructor(
    private readonly context: CompileContext,
    private readonly buildFiles: Map<string, string>,
    private readonly progress: Progress,
  ) {
    this.model = [...context.assignments.values()].map(({ set }) => set);
  }

  get problems(): Problem[] {
    const states = this.model.flatMap(
      ({ id, other }) => (other && !this.progress.gaps.has(id) && this.context.states.get(id)) || [],
    );
    return states.flatMap(({ units }) => [...units.values()].flatMap(({ problems }) => problems));
  }

  /** Call it for each such set, in build order. */
  consider(assignment: Assignment): void {
    const { set } = assignment;
    const followsDue = this.due.some((each) => this.upstreamOf(set).includes(each.set.id));
    if (followsDue || !this.holds(assignment)) this.due.push(assignment);
  }

  /** Compiles the sets that are due, if one of `needed` is among them. */
  async finish(needed?: string[]): Promise<void> {
    if (needed && !this.due.some(({ set }) => needed.includes(set.id))) return;
    while (this.due.length > 0) {
      const next = this.due.shift()!;
      if (this.holds(next) || this.isBlocked(next)) continue;
      const build = this.buildOf(next.set);
      const goesAlong = ({ set }: Assignment): boolean => !this.isDirect(set) && this.buildOf(set) === build;
      const batch = [next];
      while (build.kind === "gradle" && goesAlong(next) && this.due[0] && goesAlong(this.due[0])) {
        const other = this.due.shift()!;
        if (!this.isBlocked(other, batch)) batch.push(other);
      }
      await this.compile(build, batch);
    }
  }

  /** Call it after javac has compiled a set. Returns whether the set must be compiled again. */
  async followJava({ set, files }: Assignment): Promise<boolean> {
    const { states, assignments } = this.context;
    const first = this.model.filter(({ other }) => other?.isFirst && other.partner === set.id);
    const changesSoFar = (): number => first.flatMap(({ id }) => this.progress.changes.get(id) ?? []).length;
    const [java, before] = [states.get(set.id), changesSoFar()];
    if (first.length === 0 || !java) return false;
    const javaSources = hashOfJson([...files]);
    // With a syntax error, a file keeps its old classes, which say nothing about what another compiler reads in it.
    const isParsed = [...java.units.values()].every(({ syntax }) => !syntax);
    for (const { id } of first) {
      const state = states.get(id);
      if (!state?.other || this.due.includes(assignments.get(id)!)) continue;
      const { other } = state;
      if (other.javaSources === javaSources) other.javaApi = isParsed ? java.apiStamp : "";
      else if (!isParsed) continue;
      else if (other.javaApi === java.apiStamp) other.javaSources = javaSources;
      else {
        state.key = "";
        this.due.push(assignments.get(id)!);
      }
    }
    if (files.size > 0) await this.finish(first.map(({ id }) => id));
    return changesSoFar() > before;
  }

  private holds(assignment: Assignment): boolean {
    const state = this.context.states.get(assignment.set.id);
    return (
      state?.key === this.keyOf(assignment.set) &&
      state.sources === hashOfJson([...assignment.files]) &&
      (!state.other!.sawStubs || this.seesStubs(assignment.set))
    );
  }

  /** A digest of all that the set's result depends on, apart from its own sources and the Java sources that it reads. */
  private keyOf(set: SourceSet): string {
    const { states, stampOf, mirror, assignments } = this.context;
    const upstream = this.upstreamOf(set).map((id) => {
      const state = states.get(id);
      if (!state || state.other) return state && [state.other!.abi, isCurrent(state)];
      // Groovy's compiler runs the code of such a class.
      const transforms = ({ uses }: Unit): boolean =>
        has(uses, "org.codehaus.groovy.transform.GroovyASTTransformation");
      const isRun = set.other!.language === "Groovy" && [...state.units.values()].some(transforms);
      return isRun ? state.stamp : state.apiStamp;
    });
    const resources = [set.other!.partner, ...this.upstreamOf(set)].flatMap((id) => assignments.get(id)!.set.resources);
    // A compiler may be set up by a script, and finds its extensions through resources.
    const isSetup = (path: string): boolean =>
      languageOf(path) === "Groovy"
        ? set.other!.language === "Groovy" && !this.model.some(({ other }) => other && isSourceOf(other, path))
        : path.includes("/META-INF/") && resources.some((folder) => isUnder(folder, path));
    return hashOfJson([
      withoutPlaces(JSON.stringify(set), [mirror.root]),
      set.other!.resident ? "" : this.buildOf(set).key,
      filesOn(set.classPath).map(stampOf),
      upstream,
      [...this.buildFiles].filter(([path]) => isSetup(path)).sort(),
    ]);
  }

  private seesStubs(set: SourceSet): boolean {
    const states = this.upstreamOf(set).flatMap((id) => this.context.states.get(id) ?? []);
    return states.some((state) => !state.other && hasErrors(state));
  }

  /** Leaves the set uncompiled if it lacks the classes of another. Those `beside` are compiled in the same run. */
  private isBlocked(assignment: Assignment, beside: Assignment[] = []): boolean {
    const { states, assignments, otherCompilers } = this.context;
    const { set } = assignment;
    const upstream = this.upstreamOf(set).filter((id) => !beside.some((each) => each.set.id === id));
    const broken = upstream.find((id) => assignments.get(id)!.set.other && !isCurrent(states.get(id)));
    const known = otherCompilers.failures.get(set.id);
    const reason =
      upstream.map((id) => this.progress.gaps.get(id)?.reason).find(Boolean) ??
      (broken && `${broken} does not compile`) ??
      (known?.inputs === this.inputsOf(assignment) ? known.reason : undefined);
    // Its last result may hold again once the other set compiles.
    if (reason !== undefined) this.leaveUncompiled(assignment, reason, broken !== undefined);
    return reason !== undefined;
  }

  private inputsOf({ set, files }: Assignment): string {
    const java = this.context.assignments.get(set.other!.partner)!;
    return hashOfJson([this.keyOf(set), [...files], this.seesStubs(set), set.other!.isFirst && [...java.files]]);
  }

  private leaveUncompiled(assignment: Assignment, reason: string, keepsResult = false): void {
    const { gaps } = this.progress;
    const same = [...gaps.values()].find((gap) => gap.isOther && gap.reason === reason);
    gaps.set(assignment.set.id, same ?? { reason, stopsBuild: false, isOther: true });
    if (!keepsResult || !this.context.states.has(assignment.set.id))
      this.store(assignment, { ...this.withLastClasses(assignment, []), key: "" });
  }

  private async compile(build: RuntimeBuild, batch: Assignment[]): Promise<void> {
    const { context } = this;
    const { otherCompilers, states } = context;
    const first = batch[0]!;
    this.progress.onWork(first.set);
    this.compiled += batch.reduce((sum, { files }) => sum + files.size, 0);
    const unlessFailed = (error: unknown): string => {
      if (!(error instanceof CompilerFailed)) throw error;
      return error.message;
    };
    const direct = this.isDirect(first.set) ? await this.callKotlin(build, first).catch(unlessFailed) : undefined;
    const setup = hashOfJson(first.set.other!.resident ?? null);
    // Errors count only once the call is known to be set up as the build's step is.
    if (typeof direct === "object" && (direct.hasPassed || states.get(first.set.id)?.other?.provenWith === setup)) {
      if ((await this.record(build, first, direct, setup).catch(unlessFailed)) === undefined) return;
    }
    if (direct !== undefined)
      otherCompilers.log.debug(
        { set: first.set.id, why: typeof direct === "string" ? direct : direct.log },
        "asking the build tool",
      );
    const outcomes = await otherCompilers
      .byTool(
        context,
        build,
        batch.map(({ set }) => set),
      )
      .catch(unlessFailed);
    for (const assignment of batch) {
      const { id, other } = assignment.set;
      const outcome = typeof outcomes === "string" ? outcomes : outcomes.get(id);
      const hasBoth = direct !== undefined && typeof outcome === "object";
      const agree = hasBoth && typeof direct === "object" && direct.hasPassed === outcome.hasPassed;
      if (hasBoth && !agree) otherCompilers.disproved.add(id);
      if (outcome === undefined && this.isBlocked(assignment)) continue;
      const failure =
        typeof outcome === "object"
          ? await this.record(build, assignment, outcome, agree ? setup : undefined).catch(unlessFailed)
          : (outcome ?? "a step that it needs failed");
      if (failure === undefined) continue;
      const reason = `${other!.language}'s compiler could not be run (${clip(this.translate(failure), 300)})`;
      otherCompilers.failures.set(id, { inputs: this.inputsOf(assignment), reason });
      this.leaveUncompiled(assignment, reason);
    }
  }

  private isDirect({ id, other }: SourceSet): boolean {
    const { assignments, otherCompilers } = this.context;
    // The build's plugin sets the compiler up for scripts in ways that its arguments do not show.
    const hasScripts = [...assignments.get(id)!.files.keys()].some((path) => path.endsWith(".kts"));
    return other!.resident !== undefined && !hasScripts && !otherCompilers.disproved.has(id);
  }

  private callKotlin(build: RuntimeBuild, assignment: Assignment): Promise<Outcome> {
    const { set, files } = assignment;
    const old = this.context.states.get(set.id);
    const onlyEdits =
      old?.key === this.keyOf(set) &&
      old.other!.javaSources === this.javaSourcesOf(set) &&
      !old.other!.sawStubs &&
      [...files].every(([path, hash]) => languageOf(path) ?? old.units.get(path)?.hash === hash);
    return this.context.otherCompilers.byKotlin(this.context, build, assignment, onlyEdits);
  }

  /** Stores the result of a compile. If that is neither classes nor errors in sources, it returns what went wrong. */
  private async record(
    build: RuntimeBuild,
    assignment: Assignment,
    outcome: Outcome,
    provenWith: string | undefined,
  ): Promise<string | undefined> {
    const { context } = this;
    const { set, files } = assignment;
    const old = context.states.get(set.id);
    const inputs = { key: this.keyOf(set), sources: hashOfJson([...files]) };
    const circumstances = { javaSources: this.javaSourcesOf(set), sawStubs: this.seesStubs(set), provenWith };
    const javaApi = old?.other?.javaSources === circumstances.javaSources ? old.other.javaApi : "";
    if (!outcome.hasPassed) {
      // Some plugins log their errors, and others put them into the reason for their failure.
      const logged = this.problemsIn(assignment, outcome.log);
      const problems = logged.length > 0 ? logged : this.problemsIn(assignment, outcome.failure ?? "");
      if (problems.length === 0) return outcome.failure ?? outcome.log;
      const state = this.withLastClasses(assignment, problems);
      this.store(assignment, { ...state, ...inputs, other: { ...state.other!, ...circumstances, javaApi } });
      return undefined;
    }
    const { units, outputs, abi } = await takeClasses(context, build, assignment, old, outcome.written);
    const other = { outputs, abi, ...circumstances, javaApi };
    this.store(assignment, {
      ...emptyState(""),
      ...inputs,
      units,
      other,
      stamp: hashOfJson(Object.entries(outputs).sort()),
    });
    return undefined;
  }

  private store({ set }: Assignment, state: SetState): void {
    const { states } = this.context;
    const { changes } = this.progress;
    const old = states.get(set.id);
    const own = changesBetween(apisOf(old?.units.values() ?? []), apisOf(state.units.values()));
    changes.set(set.id, [...(changes.get(set.id) ?? []), ...own]);
    states.set(set.id, { ...state, apiStamp: own.length > 0 || !old ? randomUUID() : old.apiStamp });
  }

  private withLastClasses({ set, files }: Assignment, problems: Problem[]): SetState {
    const old = this.context.states.get(set.id) ?? emptyState("");
    const byPath = groupBy(problems, ({ path }) => path);
    const paths = new Set([...old.units.keys(), ...files.keys(), ...byPath.keys()]);
    const units = [...paths].map((path): [string, Unit] => {
      const own = byPath.get(path) ?? [];
      return [path, { ...(old.units.get(path) ?? blankUnit), problems: own, hasErrors: own.length > 0, isStub: true }];
    });
    const other = old.other ?? { outputs: {}, abi: "", javaSources: "", javaApi: "", sawStubs: false };
    return { ...old, units: new Map(units), other };
  }

  private problemsIn({ set, files }: Assignment, log: string): Problem[] {
    const messages = messagesIn(log, files.keys());
    const errors = messages.filter(({ isWarning }) => !isWarning);
    if (errors.length > 0 || !/-Werror|-Xfatal-warnings/.test(log))
      return errors.map((each) => this.problemOf(set, each));
    return messages.map((each) =>
      this.problemOf(set, { ...each, text: `${each.text} (a warning, and the build has -Werror)` }),
    );
  }

  private problemOf({ other, encoding }: SourceSet, { path, line, column, text }: Message): Problem {
    const bytes = readFileSync(this.context.snapshot.absolute(path));
    const content = iconv.decode(bytes, other!.language === "Kotlin" ? "UTF-8" : encoding);
    const document = new Document({ path, uri: "", publicUri: "" }, content);
    const index = Math.min(Math.max(line, 1), document.lineCount) - 1;
    const code = document.line(index);
    const start = {
      line: index,
      character: Math.min(Math.max(column ? column - 1 : code.search(/\S/), 0), code.length),
    };
    const end = {
      line: index,
      character: start.character + /^[\p{ID_Continue}$]*/u.exec(code.slice(start.character))![0].length,
    };
    const lineText = structuredClone(document.excerptAt(start));
    const [message, id] = [clip(this.translate(text), 1000), other!.language.toLowerCase()];
    return { path, range: { start, end }, severity: "error", message, code: id, lineText };
  }

  private translate(text: string): string {
    const { snapshot, mirror } = this.context;
    return mirror
      .translate(text.replaceAll(join(snapshot.root, sep), ""))
      .replace(/\s+/g, " ")
      .trim();
  }

  private javaSourcesOf({ other }: SourceSet): string {
    return other!.isFirst ? hashOfJson([...this.context.assignments.get(other!.partner)!.files]) : "";
  }

  private upstreamOf(set: SourceSet): string[] {
    return upstreamOf(set, this.model);
  }

  private buildOf({ buildFolder }: SourceSet): RuntimeBuild {
    return this.context.builds.find(({ folder }) => folder === buildFolder)!;
  }
}
