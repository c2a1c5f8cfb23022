/**
 * Mutation testing, around an ordinary direct run of the tests.
 *
 * 1. Before that run, PIT makes the mutants of the lines in question.
 * 2. The run notes which tests reach each mutant's instruction (reach.ts). If a test fails, that is the end.
 * 3. Each mutant is tried against the class that is most likely to notice it, and then against the others that reach
 *    it (trials.ts). Tests run one at a time, since they may share ports and files.
 */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unlessAborted } from "../../base/abort.js";
import { Failure } from "../../base/errors.js";
import { remove } from "../../base/files.js";
import { count } from "../../base/words.js";
import type { Launch } from "../../build/launch.js";
import type { Built } from "../context/built.js";
import { commandOf, type Prepared } from "../context/commands.js";
import { mutantsWith, type Verdict } from "../context/mutants.js";
import type { RunContext } from "../context/observer.js";
import type { TestRunRequest, TestSelection } from "../context/run.js";
import type { Fingerprints } from "../jvm/fingerprints.js";
import type { CopyLayout } from "../jvm/layout.js";
import { isShortRun, type TestRun } from "../tests/test-run.js";
import { pitJars, type MutantMaker } from "./maker.js";
import { partOf, Reach, type Reacher } from "./reach.js";
import { ScratchCopy } from "./scratch-copy.js";
import { mutantsOf, sitesOf, targetsOf, type MadeMutant, type Target } from "./targets.js";
import { TrialJvms } from "./trial-jvms.js";
import { Trials, type Finding, type Pace } from "./trials.js";

export interface MutationMeans {
  maker: MutantMaker;
  /** Resolves jars through the project's repositories. */
  fetch: Prepared["fetch"];
  layout: CopyLayout;
  /** How long a JVM is kept for the next run. */
  idleMs: number;
  codeOf: (prepared: Prepared) => Promise<Fingerprints>;
}

/** A test task of the run, with what it takes to try mutants in it. */
interface Task {
  step: TestSelection;
  classPaths: Set<string>;
  reach: Reach;
  trials: Trials;
}

/** So many tasks keep a JVM waiting for their next trial. */
const warmTasks = 2;

/** In a test's class file, a sign that its tests share an object or run in a fixed order. */
const sharedBetweenTests = /TestInstance;|MethodOrder;|org\/testng\//;

export class MutationRun {
  private readonly folder: string;
  private readonly targets: Target[];
  private readonly supertypes = new Map<string, string[]>();
  private readonly made: MadeMutant[] = [];
  private readonly jvms = new Map<Launch, TrialJvms>();
  /** The test classes that have killed a mutant, the latest first. */
  private killers: string[] = [];
  private recent: TrialJvms[] = [];

  /** It must be made while the compiler's classes are still those of the run. */
  constructor(
    private readonly context: RunContext,
    private readonly order: TestRunRequest,
    private readonly prepared: Prepared[],
    built: Built,
    private readonly means: MutationMeans,
  ) {
    this.folder = join(context.runFolder.work, "mutants");
    remove(this.folder);
    this.targets = targetsOf(built, order.mutate!.lines, this.folder);
    for (const { owners } of order.steps)
      for (const owner of owners.keys()) this.supertypes.set(owner, built.supertypesOf(owner));
  }

  /** `runTests` is the run without mutants. It gets the sites to follow in each launch. */
  async execute(direct: TestRun, runTests: () => Promise<void>): Promise<void> {
    const { run } = this.context;
    try {
      await this.makeMutants();
      for (const { launch, classes } of this.prepared) {
        const paths = new Set(classes.map(({ path }) => path));
        direct.sites.set(launch, this.made.filter(({ type }) => paths.has(type.path)).flatMap(sitesOf));
      }
      const first = this.prepared.findIndex(({ launch }) => direct.sites.get(launch)!.length > 0);
      if (first >= 0) (await this.jvmsOf(first)).warmUp();
      const began = performance.now();
      await runTests();
      if (run.count("failed") > 0)
        return run.notices.add("partial_answer", "No mutant was tried, because the tests fail without one.");
      run.mutants = this.made.map(({ mutant }) => mutant);
      run.current = undefined;
      await this.tryAll(direct, performance.now() - began);
    } catch (error) {
      if (!run.mutants || !(error instanceof Failure) || error.type !== "timeout") throw error;
      const left = count(mutantsWith(run.mutants, "untried").length, "mutant");
      run.notices.add("partial_answer", `${error.message}, with ${left} not tried.`);
    } finally {
      (this.recent[0] ?? [...this.jvms.values()][0])?.keepForNextRun(this.means.idleMs);
      await Promise.all([...this.jvms.values()].map((each) => each.stop()));
      remove(this.folder);
    }
    run.isIncomplete ||= run.mutants.some(({ verdict }) => verdict === "untried" || verdict === "undecided");
    if (this.made.length > 0) return;
    const lack = this.targets.length > 0 ? "PIT finds nothing to change in these lines" : "no main code has changed";
    run.notices.add("nothing_tested", `There is no mutant, since ${lack}.`);
  }

  private async makeMutants(): Promise<void> {
    if (this.targets.length === 0) return;
    const { maker, fetch } = this.means;
    const jars = await fetch(pitJars);
    for (const target of this.targets) {
      const facts = await unlessAborted(maker.make(jars, target.request), this.context.run.stopping.signal);
      this.made.push(...mutantsOf(target, facts, this.made.length));
    }
  }

  private async jvmsOf(index: number): Promise<TrialJvms> {
    const [{ programs, runFolder, run }, { order }] = [this.context, this];
    const prepared = this.prepared[index]!;
    if (!this.jvms.has(prepared.launch)) {
      const tuning = { jvmArgs: order.jvmArgs, isShort: isShortRun(order.steps[index]!), isRecorded: false };
      const command = await commandOf(programs, runFolder, prepared, tuning);
      // A JVM that waits must not load the project's classes, as one of them is about to be replaced.
      const own = new Set(prepared.classes.map(({ name }) => name.replaceAll(".", "/")));
      const loaded = existsSync(command.preload) ? readFileSync(command.preload, "utf8").split(/\r?\n/) : [];
      const preload = `${command.preload}-by-libraries`;
      writeFileSync(preload, loaded.filter((name) => !own.has(name)).join("\n"));
      this.jvms.set(prepared.launch, new TrialJvms({ ...command, preload }, runFolder, run.stopping.signal));
    }
    return this.jvms.get(prepared.launch)!;
  }

  private async tryAll(direct: TestRun, testsMs: number): Promise<void> {
    if (this.made.length === 0) return;
    await direct.awaitExit();
    const copy = new ScratchCopy(this.context.runFolder, this.means.layout);
    await copy.reset();
    const pace = this.paceOf(testsMs);
    const tasks: Task[] = [];
    for (const [index, step] of this.order.steps.entries()) {
      const prepared = this.prepared[index]!;
      if (direct.sites.get(step.launch)!.length === 0) continue;
      const traces = direct.traces.filter((each) => each.step.launch === step.launch);
      const withTests = new Set(this.context.run.results.map(({ owner }) => owner));
      const ran = traces.map(({ step: part, trace }) => ({
        step: partOf(part, new Map([...withTests].map((owner) => [owner, undefined]))),
        trace,
      }));
      tasks.push({
        step,
        classPaths: new Set(prepared.classes.map(({ path }) => path)),
        reach: new Reach(ran, await this.means.codeOf(prepared), this.sharingOf(prepared)),
        trials: new Trials(this.context.run.id, prepared, await this.jvmsOf(index), copy, pace),
      });
    }
    const plans = this.made.map((made) => {
      const fitting = tasks.filter(({ classPaths }) => classPaths.has(made.type.path));
      const reached = fitting.map((task) => ({ task, reachers: task.reach.of(made.number) }));
      return { made, reached: reached.filter(({ reachers }) => reachers.length > 0) };
    });
    for (const { made, reached } of plans) if (reached.length === 0) made.mutant.verdict = "notReached";
    for (const { made, reached } of plans) if (reached.length > 0) await this.judge(made, reached, pace);
  }

  private paceOf(testsMs: number): Pace {
    const slowestMs = new Map<string, number>();
    for (const { owner, ms } of this.context.run.results) {
      slowestMs.set(owner, Math.max(ms, slowestMs.get(owner) ?? 0));
      testsMs -= ms;
    }
    return { slowestMs, setUpMs: Math.max(0, testsMs) };
  }

  private sharingOf({ classes }: Prepared): (owner: string) => boolean {
    const known = new Map<string, boolean>();
    const shares = (owner: string): boolean => {
      const family = [owner, ...(this.supertypes.get(owner) ?? [])];
      return classes
        .filter(({ name }) => family.some((each) => name === each || name.startsWith(`${each}$`)))
        .some(({ path }) =>
          sharedBetweenTests.test(readFileSync(join(this.context.runFolder.copy.base, path), "latin1")),
        );
    };
    return (owner) => known.get(owner) ?? known.set(owner, shares(owner)).get(owner)!;
  }

  private async judge(made: MadeMutant, reached: { task: Task; reachers: Reacher[] }[], pace: Pace): Promise<void> {
    const sure = reached.flatMap(({ reachers }) => reachers.filter(({ isGuess }) => !isGuess));
    let verdict: Verdict = sure.length > 0 ? "survived" : "notReached";
    for (const { task, reachers } of reached) {
      await this.keepWarm(task.trials.jvms);
      const finding = await this.tryIn(task, made, reachers, pace);
      if (finding.kind === "unsound") verdict = "undecided";
      if (finding.kind !== "killed") continue;
      if (finding.by) this.killers = [finding.by, ...this.killers.filter((owner) => owner !== finding.by)];
      verdict = "killed";
      break;
    }
    made.mutant.verdict = verdict;
    if (verdict === "killed") return;
    made.mutant.tests = sure.flatMap(({ owner, tests }) => (tests.length > 0 ? tests : { owner, type: owner }));
  }

  /** The likeliest class first, then the rest. If those do not work by themselves, all the tests of the task. */
  private async tryIn({ step, trials }: Task, made: MadeMutant, reachers: Reacher[], pace: Pace): Promise<Finding> {
    const attempt = async (some: Reacher[], isWidened: boolean): Promise<Finding> => {
      const groups = step.launch.tests!.isolatesClasses ? some.map((each) => [each]) : [some];
      let finding: Finding = { kind: "passed" };
      for (const group of groups.filter(({ length }) => length > 0)) {
        const wanted = group.map(({ owner, tests, isWhole }) => {
          const byName = tests.length > 0 && tests.every(({ method }) => method) && !(isWidened && isWhole);
          return [owner, byName ? tests : undefined] as const;
        });
        const needsFiles = isWidened && group.some(({ isUnknown }) => isUnknown);
        finding = await trials.run(made, partOf(step, new Map(wanted)), needsFiles);
        if (finding.kind !== "passed") break;
      }
      return finding;
    };
    const best = this.likeliest(made, reachers, pace);
    const isAlone = reachers.length === 1 && best?.tests.length === 0;
    const first: Finding = best && !isAlone ? await attempt([best], false) : { kind: "unsound" };
    if (first.kind === "killed") return first;
    const isSettled = first.kind === "passed" && reachers.every(({ isWhole }) => !isWhole);
    const rest = await attempt(isSettled ? reachers.filter((each) => each !== best) : reachers, true);
    if (rest.kind !== "unsound") return rest;
    const owners = step.launch.tests!.isolatesClasses ? reachers.map(({ owner }) => owner) : [...step.owners.keys()];
    const all = owners.map((owner) => ({ owner, tests: [], isWhole: true, isUnknown: true, isGuess: true }));
    return attempt(all, true);
  }

  /** A class that is named after the mutated one, else one that has killed lately, else the quickest. */
  private likeliest({ type }: MadeMutant, reachers: Reacher[], { slowestMs }: Pace): Reacher | undefined {
    const name = type.name.replace(/^.*\.|\$.*/g, "");
    const rankOf = ({ owner }: Reacher): number[] => [
      Number(owner.replace(/^.*\.(Test)?|Tests?$/g, "") !== name),
      this.killers.includes(owner) ? this.killers.indexOf(owner) : this.killers.length,
      slowestMs.get(owner) ?? 0,
    ];
    const ranked = reachers.filter(({ isGuess }) => !isGuess).map((reacher) => ({ reacher, rank: rankOf(reacher) }));
    ranked.sort((a, b) => a.rank.map((value, index) => value - b.rank[index]!).find(Boolean) ?? 0);
    return ranked[0]?.reacher;
  }

  private async keepWarm(jvms: TrialJvms): Promise<void> {
    this.recent = [jvms, ...this.recent.filter((each) => each !== jvms)];
    for (const each of this.recent.splice(warmTasks)) await each.stop();
  }
}
