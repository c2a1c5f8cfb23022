import { settlesWithin, unlessAborted } from "../base/abort.js";
import type { Config } from "../base/config.js";
import { limits } from "../base/limits.js";
import { clip } from "../base/words.js";
import type { Library } from "../build/dependencies/graph.js";
import type { BuildFiles } from "../build/dependencies/place.js";
import type { BuildModelCache } from "../build/model-cache.js";
import type { Baseline } from "../compile/baseline.js";
import type { IncrementalCompiler } from "../compile/incremental-compiler.js";
import { mergeDiagnostics, needsEclipse } from "../compile/merge-diagnostics.js";
import type { CompileResult } from "../compile/pass.js";
import type { SetUses, UnitChoice } from "../compile/uses.js";
import type { ToolBuild } from "../files/builds.js";
import { isJava } from "../files/exclusions.js";
import type { Built } from "../run/context/built.js";
import type { Overlay } from "../run/context/tree.js";
import type { RunnableProject } from "../run/plans/runnable-project.js";
import type { Runs } from "../run/runs.js";
import type { CompileJob } from "./compiles.js";
import { Retry, type CompileNeed } from "./needs.js";
import { Resolver, withIndex } from "./resolver.js";
import type { Session } from "./session.js";
import type { Sources } from "./sources.js";
import type { Artifacts } from "./state/artifacts.js";
import { stillLoading, type Call } from "./state/call.js";
import type { TextParts } from "./text-view.js";

/** The synced files and javac's errors in them. */
export type ErrorsView = Sources & Pick<View, "compileResult" | "baseline">;

/** That, with javac's class files and what it takes to run them. */
export type ClassesView = ErrorsView &
  Pick<
    View,
    "built" | "runs" | "runnable" | "discoverTests" | "memberUses" | "artifacts" | "buildFiles" | "isBuildInput"
  >;

export interface ViewParts extends TextParts {
  config: Config;
  baseline: Baseline;
  runs: Runs;
  artifacts: Artifacts;
  buildModels: BuildModelCache;
  compiler: Pick<IncrementalCompiler, "uses">;
}

/** All that a call can read. A tool gets it under the type that goes with its needs, which offers only a part. */
export class View extends Resolver {
  /** What a run's copy gets in place of the user's files. */
  protected overlay: Overlay = new Map();

  constructor(
    protected override readonly parts: ViewParts,
    session: Session,
    call: Call,
  ) {
    super(parts, session, call);
  }

  /** The errors of the project's own build, and on request the warnings of both compilers. */
  async compileResult({ withWarnings = false } = {}): Promise<CompileResult> {
    const job = await this.compiled("errors");
    const result = job.explain(await job.result, this.project, this.state);
    const eclipse = withWarnings || needsEclipse(this.project, result) ? await withIndex(this).problems() : [];
    return { ...result, problems: mergeDiagnostics(this.project, result, eclipse) };
  }

  /** The compile result from before the first edit. */
  async baseline({ withWarnings = false } = {}): Promise<CompileResult> {
    const { baseline } = this.parts;
    const result = await (baseline.javac ?? this.session.javac.start().result);
    if (!withWarnings && !needsEclipse(this.project, result)) return result;
    if (!baseline.eclipse) {
      withIndex(this).session.wantsBaseline = true;
      throw new Retry("jdtls has to compile the files as they first were");
    }
    return { ...result, problems: mergeDiagnostics(this.project, result, baseline.eclipse) };
  }

  get runs(): Runs {
    return this.parts.runs;
  }

  /** The class files that javac compiled from the present sources. */
  async built(): Promise<Built> {
    return (await this.compiled("classes")).built(this.project);
  }

  /** Where the files that `picks` chooses use libraries, or anything that is deprecated. */
  async memberUses(picks: UnitChoice): Promise<SetUses[]> {
    await this.builtAsConfigured();
    const found = await this.parts.compiler.uses(picks);
    for (const { set, failure } of found)
      if (failure) this.warn("partial_answer", `javac failed to list the uses in ${set.id}: ${clip(failure, 300)}`);
    return found;
  }

  /** The classes, compiled with the build files as they are on disk. */
  builtAsConfigured(): Promise<Built> {
    return this.built();
  }

  /** Has a library's sources fetched and attached, and the call started over. It returns if that was tried lately. */
  attachSources(build: ToolBuild, library: Library): void {
    const fetching = this.parts.artifacts
      .fetchSources(build, library)
      ?.then((isThere) => (this.session.hasNewSources ||= isThere));
    if (fetching)
      throw new Retry("fetching the library's sources", settlesWithin(fetching, limits.sourcesSeconds * 1000));
  }

  /** Whether Maven or Gradle read this file for the build model. */
  isBuildInput(path: string): boolean {
    return !isJava(path) && this.parts.buildModels.dependsOnFile(path);
  }

  get artifacts(): Artifacts {
    return this.parts.artifacts;
  }

  get buildFiles(): BuildFiles {
    const { mirror } = this.parts;
    return {
      paths: [...mirror.files.keys()],
      text: (path) => this.text(path),
      pathOf: (file) => mirror.pathsAmong([file])[0],
    };
  }

  /**
   * The project with the ways in which its build runs it, for a caller with this environment. Maven or Gradle may have to
   * be asked first. `asksTool: false` is for a run that leaves everything to the tool.
   */
  async runnable({
    env = {},
    asksTool = true,
  }: { env?: Record<string, string>; asksTool?: boolean } = {}): Promise<RunnableProject> {
    const whole = { ...(this.call.env ?? process.env), ...env };
    for (;;) {
      const project = await this.runs.preparation.projectOf(await this.built(), whole, asksTool, this.overlay);
      if (!("work" in project)) return project;
      await this.waitInTime(project.work, "asking the build how it runs the project");
    }
  }

  /** Runs the test frameworks' discovery on the classes that are not yet known to hold tests or not. */
  async discoverTests(project: RunnableProject): Promise<void> {
    for (let work; (work = (await this.runs.preparation.discover(project)).work);)
      await this.waitInTime(work, "looking for test classes");
  }

  /** Waits for slow work that needs no lock. The call releases its own meanwhile, so it starts over. */
  protected waitFor(work: Promise<void>, phase: string): Promise<void> {
    throw new Retry(phase, work);
  }

  private async compiled(need: CompileNeed): Promise<CompileJob> {
    const job = this.startCompile(need);
    await unlessAborted(job.result, this.call.signal).finally(() => this.session.requireRoom());
    return job;
  }

  private waitInTime(work: Promise<void>, phase: string): Promise<void> {
    this.call.progress(phase);
    const waitMs = this.parts.config.settings.JAVA_LSP_MCP_WAIT_SECONDS * 1000;
    const inTime = settlesWithin(work, waitMs).then((isDone) => (isDone ? work : Promise.reject(stillLoading(phase))));
    // The call may have ended meanwhile, so that nobody waits for this.
    inTime.catch(() => undefined);
    return this.waitFor(inTime, phase);
  }
}
