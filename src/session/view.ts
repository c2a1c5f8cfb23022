import { settlesWithin } from "../base/abort.js";
import { mergeDiagnostics, needsEclipse } from "../compile/merge-diagnostics.js";
import type { CompileResult } from "../compile/pass.js";
import { Built } from "../run/context/built.js";
import type { RunnableProject } from "../run/plans/runnable-project.js";
import type { Runs } from "../run/runs.js";
import { Premature } from "./premature.js";
import { Resolver } from "./resolver.js";
import { stillLoading } from "./session.js";
import type { Call } from "./state/call.js";

/** Thrown to make the call release its lock, wait for `work`, and start over. */
export class Unready extends Error {
  constructor(readonly work: Promise<unknown>) {
    super("the call has to wait");
  }
}

/** How often a call starts over to wait for javac. Without a limit, constant edits could keep it from ending. */
const startsOver = 3;
const waits = new WeakMap<Call, number>();

/** All that a call can read: the synced files, jdtls, and javac's results. */
export class View extends Resolver {
  /**
   * Makes the call wait for javac without its lock and then start over, so that it blocks no other call meanwhile. A
   * job must call this before it does anything else.
   */
  awaitJavac(): void {
    const { verdict, isSettled } = this.session.startCompile();
    const waited = waits.get(this.call) ?? 0;
    if (isSettled || waited >= startsOver) return;
    waits.set(this.call, waited + 1);
    throw new Unready(verdict);
  }

  /** Starts compiling the files as they are, so that a later `verdict()` has less to wait for. */
  beginVerdict(): void {
    this.session.startCompile();
  }

  /** The errors of the project's own build, and on request the warnings of both compilers. */
  async verdict({ withWarnings = false } = {}): Promise<CompileResult> {
    const verdict = await this.session.verdict();
    const eclipse = withWarnings || needsEclipse(this.project, verdict) ? await this.problems() : [];
    return { ...verdict, problems: mergeDiagnostics(this.project, verdict, eclipse) };
  }

  get runs(): Runs {
    return this.rootState.runs;
  }

  /** The class files that javac compiled from the present sources. */
  async built(): Promise<Built> {
    await this.session.verdict();
    return this.remember(
      "built",
      () => new Built(this.project.plan.model, this.rootState.mirror, this.rootState.compiler),
    );
  }

  /**
   * The project with the ways in which its build runs it, for a caller with this environment. If Maven or Gradle must be
   * asked first, the call starts over after that. `asksTool: false` is for a run that leaves everything to the tool.
   */
  async runnable({
    env = {},
    asksTool = true,
  }: { env?: Record<string, string>; asksTool?: boolean } = {}): Promise<RunnableProject> {
    const whole = { ...(this.call.env ?? process.env), ...env };
    const project = await this.runs.preparation.projectOf(await this.built(), whole, asksTool);
    if ("work" in project) this.startOverAfter(project.work, "asking the build how it runs the project");
    return project;
  }

  /** Runs the test frameworks' discovery on the classes that are not yet known to hold tests or not. */
  async discoverTests(project: RunnableProject): Promise<void> {
    const { work } = await this.runs.preparation.discover(project);
    if (work) this.startOverAfter(work, "looking for test classes");
  }

  private startOverAfter(work: Promise<void>, phase: string): never {
    this.call.progress(phase);
    const waitMs = this.rootState.config.settings.JAVA_LSP_MCP_WAIT_SECONDS * 1000;
    const inTime = settlesWithin(work, waitMs).then((isDone) => (isDone ? work : Promise.reject(stillLoading(phase))));
    // The call may have ended meanwhile, so that nobody waits for this.
    inTime.catch(() => undefined);
    throw new Unready(inTime);
  }

  /** The compile result from before the first edit. Call `verdict()` first. */
  async baseline({ withWarnings = false } = {}): Promise<CompileResult> {
    const { baseline } = this.rootState;
    const verdict = await (baseline.javac ?? this.session.startCompile().verdict);
    if (!withWarnings && !needsEclipse(this.project, verdict)) return verdict;
    if (!baseline.eclipse) {
      if (this.session.early) throw new Premature();
      this.session.wantsBaseline = true;
      throw new Unready(Promise.resolve());
    }
    return { ...verdict, problems: mergeDiagnostics(this.project, verdict, baseline.eclipse) };
  }
}
