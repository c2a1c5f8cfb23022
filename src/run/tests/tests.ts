/**
 * Carries out an order for tests. The steps of each build run either directly or through its tool. If a direct run
 * gives reason for doubt, the build tool runs them again: when our runner breaks off, or when a class with test methods
 * or a task that needs tests has no result.
 */
import { Failure } from "../../base/errors.js";
import { some } from "../../base/words.js";
import { BuildRun } from "../by-build/build-run.js";
import type { Prepared } from "../context/commands.js";
import type { Observer, RunContext } from "../context/observer.js";
import type { Run, TestRunRequest, TestSelection } from "../context/run.js";
import type { ToolSetting } from "../context/tool-start.js";
import type { RunnableProject } from "../plans/runnable-project.js";
import { TestRun } from "./test-run.js";

export class Tests {
  readonly direct: TestRun;
  /** The steps that a build tool ran to their end. */
  readonly byBuild: TestSelection[] = [];
  /** The classes and tasks in which the direct run found no test, where the build might. */
  private doubtful: { owner: string; key: string }[] = [];

  /** `unrun` keeps, between runs, the classes and tasks in which the build tool was seen to find no test either. */
  constructor(
    private readonly context: RunContext,
    private readonly order: TestRunRequest,
    observers: Observer[],
    private readonly setting: ToolSetting,
    private readonly unrun: Set<string>,
  ) {
    this.direct = new TestRun(context, order, observers);
  }

  /** `prepared` has an element for each step. */
  async execute(project: RunnableProject, prepared: Prepared[]): Promise<void> {
    const [{ run }, { steps, byBuild }] = [this.context, this.order];
    const direct = steps.filter(({ launch }) => !byBuild.has(launch.build ?? ""));
    const preparedOf = (step: TestSelection): Prepared => prepared[steps.indexOf(step)]!;
    const doubt = direct.length > 0 ? await this.runDirectly(direct, direct.map(preparedOf)) : undefined;
    if (doubt !== undefined) {
      this.direct.traces.length = 0;
      run.startOver();
      // The build starts from the user's files alone.
      await this.direct.awaitExit();
      await this.context.runFolder.copy.tidy();
      await this.context.runFolder.set(project.tree.layout);
    }
    for (const build of project.builds) {
      const reason = byBuild.get(build.folder) ?? doubt;
      const own = steps.filter(({ launch }) => launch.build === build.folder);
      if (reason === undefined || own.length === 0) continue;
      run.ranBy ??= { tool: build.kind, reason };
      await this.direct.awaitExit();
      await new BuildRun(this.context, this.setting, build, own, project.env).execute();
      this.byBuild.push(...own);
    }
    const hasResult = (name: string): boolean =>
      run.results.some(({ owner, launch }) => owner === name || launch === name);
    if (doubt !== undefined) for (const { owner, key } of this.doubtful) if (!hasResult(owner)) this.unrun.add(key);
    this.reportUnrun();
    requireMatches(run, this.order);
  }

  /** Resolves with the reason if the build tool must take over. */
  private async runDirectly(steps: TestSelection[], prepared: Prepared[]): Promise<string | undefined> {
    const mayFallBack = this.order.mayFallBack && steps.every(({ launch }) => launch.build !== undefined);
    try {
      await this.direct.execute(steps, prepared);
    } catch (error) {
      // With options of the caller's, a JVM that does not start is most likely their fault.
      const causes = [undefined, "error", ...(this.order.jvmArgs.length === 0 ? ["start"] : [])];
      const isOurs =
        error instanceof Failure && error.type === "run_failed" && causes.includes(error.details.cause as string);
      if (!mayFallBack || !isOurs) throw error;
      return `because the direct run failed (${error.message.split("\n", 1)[0]!.slice(0, 200)})`;
    }
    const { results } = this.context.run;
    const isEmpty = ({ launch }: Prepared): boolean =>
      this.order.scope === "all" &&
      launch.tests!.needsTests === true &&
      !results.some((each) => each.launch === launch.id);
    const empty = prepared
      .filter(isEmpty)
      .map(({ launch, keys }) => ({ owner: launch.id, key: `${launch.id} ${keys("", false)}` }));
    this.doubtful = [...this.silentClasses(), ...empty].filter(({ key }) => !this.unrun.has(key));
    if (!mayFallBack || this.doubtful.length === 0) return undefined;
    return `because the direct run found no test in ${some(
      this.doubtful.map(({ owner }) => owner),
      3,
    )}`;
  }

  /** The classes with test methods in which no engine found a test. A build that excludes engines means that. */
  private silentClasses(): { owner: string; key: string }[] {
    return this.direct.found.flatMap(({ prepared: { launch, keys }, found: { owner, hasTestMethods } }) => {
      const { engines = [], excludedEngines = [], providerProperties = {} } = launch.tests!;
      const { includejunit5engines, excludejunit5engines } = providerProperties;
      const choosesEngines =
        engines.length + excludedEngines.length > 0 || includejunit5engines || excludejunit5engines;
      return hasTestMethods && !choosesEngines ? { owner, key: `${launch.id} ${owner} ${keys(owner, true)}` } : [];
    });
  }

  private reportUnrun(): void {
    const { run } = this.context;
    const silent = this.silentClasses().filter(({ owner }) => !run.results.some((result) => result.owner === owner));
    if (silent.length === 0) return;
    const isAsBuilt = silent.every(({ key }) => this.unrun.has(key));
    run.isIncomplete ||= !isAsBuilt;
    const names = some(silent.map(({ owner }) => owner));
    const advice = isAsBuilt ? "The build does not run them either." : "An engine may be missing.";
    run.notices.add("tests_left_out", `No engine ran the test methods of ${names}. ${advice}`);
  }
}

/** A name that finds nothing must not pass for a success. */
function requireMatches(run: Run, { names, steps, scope }: TestRunRequest): void {
  const { results } = run;
  const found = results.map(({ type, method }) => `${type}#${method?.replace(/\(.*/s, "") ?? ""}`);
  const unmatched = names.filter(({ pattern }) => {
    const matcher = new RegExp(`^(?:${pattern})$`, "u");
    const ofClass = new RegExp(`^(?:${pattern.replace(/#.*/s, "")})$`, "u");
    // A suite runs tests of other classes, and a class may fail before it comes to its methods.
    const isWhole = (method: string | undefined): boolean => pattern.endsWith("#.*") || !method;
    return !results.some(
      ({ owner, method }, index) => matcher.test(found[index]!) || (isWhole(method) && ofClass.test(owner)),
    );
  });
  // The classes that changes affect may all be left out by the build's tags.
  if (unmatched.length === 0 && (results.length > 0 || scope === "affected")) return;
  const wanted =
    unmatched.length > 0 ? unmatched.map(({ given }) => given) : steps.flatMap(({ owners }) => [...owners.keys()]);
  const others =
    results.length > 0 ? ` Of the others, ${run.count("passed")} passed and ${run.count("failed")} failed.` : "";
  const hint = "There is no such test, or the build's tags, filters or engines leave it out.";
  const lead = wanted.length > 0 ? `No test ran for ${some(wanted)}.` : "No test ran.";
  throw new Failure("no_tests", `${lead} ${hint}${others}`, { runId: run.id });
}
