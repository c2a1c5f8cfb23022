/**
 * Keeps one jdtls process up to date with the mirror. After each sync, `pushChanges` decides how much must be redone.
 * Edits to existing sources are passed on as file events. Any other change has the import planned again, which may run
 * a build tool. If the new plan needs something that jdtls reads only at its start, or a library was replaced, the
 * session throws `Outdated`, and the workspace starts a new one.
 *
 * Cached answers, javac's result and jdtls's problems belong to one revision of the mirror, and are dropped on a
 * change.
 */
import { LRUCache } from "lru-cache";
import { existsSync } from "node:fs";
import type { FileEvent } from "vscode-languageserver-protocol";
import { Failure } from "../base/errors.js";
import { generatedFiles } from "../build/project/generated.js";
import { planImport, type ImportPlan } from "../build/project/plan.js";
import type { Project } from "../build/project/project.js";
import type { CompileResult } from "../compile/pass.js";
import { problemsOf, type Problem } from "../compile/problem.js";
import { isBuildFile, isCode } from "../files/builds.js";
import { Documents } from "../files/documents.js";
import { isJar, isJava } from "../files/exclusions.js";
import type { Mirror, MirrorChange } from "../files/mirror.js";
import { writeOwnFiles } from "../files/own-files.js";
import { build } from "../jdtls/build.js";
import { Interrupted, type JdtlsClient } from "../jdtls/client.js";
import type { Supervised } from "../jdtls/supervisor.js";
import { CompileJob } from "./compile-job.js";
import { lackOfRoom } from "./disk-room.js";
import type { Importer } from "./import/importer.js";
import { watchLibraries } from "./libraries.js";
import { Premature, type StartStage } from "./premature.js";
import { ReadWriteLock } from "./read-write-lock.js";
import type { RootState } from "./state/root-state.js";

/** The files have changed so that jdtls must import the project again, which ends this session. */
export class Outdated extends Interrupted {}

const shapesImport = /(^|\/)module-info\.java$/;
const stopDeadlineMs = 4000;
const eventTypes = { created: 1, changed: 2, deleted: 3 } as const;

export function stillLoading(phase: string): Failure {
  return new Failure("initializing", `The project is still loading (${phase}). Ask again.`, { phase });
}

function eventsOf(mirror: Mirror, changes: MirrorChange[]): FileEvent[] {
  // jdtls drops an event that repeats an earlier one, so only the last of each path counts.
  const last = new Map(changes.map(({ path, kind }) => [path, kind]));
  return [...last].map(([path, kind]) => ({ uri: mirror.uriOf(path), type: eventTypes[kind] }));
}

/** One run of jdtls on one import, with all that is known only for that run. */
export class Session implements Supervised {
  readonly documents: Documents;
  /** Cached answers for the present revision. */
  readonly answers = new LRUCache<string, object>({ max: 24 });
  /** Searches run one at a time: running them side by side gains no time and triples jdtls's memory. */
  readonly searches = new ReadWriteLock();
  /** Set while a build tool runs again, which holds up every call. */
  importPhase: string | undefined;
  /**
   * Set until jdtls has indexed the project. It holds the stage of the start, the lock that calls use meanwhile, and
   * the file changes that jdtls has not been told of.
   */
  early: { stage: StartStage; lock: ReadWriteLock; events: MirrorChange[] } | undefined = {
    stage: "model",
    lock: new ReadWriteLock(),
    events: [],
  };
  /** An object that is replaced whenever code changes, so that it can serve as a cache key. */
  codeState = {};
  /**
   * Set when a call needs the problems that Eclipse's compiler finds in the files as they were before the first edit.
   */
  wantsBaseline = false;
  private currentCompile: CompileJob | undefined;
  private compiled: Promise<Problem[]> | undefined;
  private isAwaited = false;
  private layout = "";
  /** Sources that jdtls has generated. */
  private readonly adopted = new Set<string>();
  private readonly running = new AbortController();
  private isOutdated = false;
  private hasCompiled = false;
  private stopping: Promise<void> | undefined;

  constructor(
    private readonly rootState: RootState,
    readonly client: JdtlsClient,
    private readonly importer: Importer,
    public project: Project,
    private readonly seal: () => void,
  ) {
    this.documents = new Documents(rootState.config.root, rootState.mirror, (path) => this.project.encodingOf(path));
    void this.ended.then(() => this.running.abort(new Interrupted("was stopped")));
  }

  get ended(): Promise<string> {
    return this.client.process.ended;
  }

  get isAlive(): boolean {
    return !this.isOutdated && this.client.isAlive;
  }

  /** Whether jdtls has finished its first, full compile. Later ones take little time. */
  get isCompiled(): boolean {
    return this.hasCompiled;
  }

  get lacksGenerated(): boolean {
    return (
      this.early !== undefined &&
      (this.project.generatesSources || this.awaitsProcessor || this.hasPendingGeneratedFiles)
    );
  }

  /** Whether our bundle sees the files as they are. */
  get canBind(): boolean {
    return !this.early || (this.early.stage === "import" && this.early.events.length === 0 && !this.lacksGenerated);
  }

  /** Tells jdtls what changed in the mirror, and waits until navigation reflects it. Needs exclusive access. */
  async pushChanges(): Promise<void> {
    const { mirror, sync, buildModels } = this.rootState;
    const changes = mirror.takeChanges();
    if (sync.external.haveChanged) throw this.outdated();
    const isModelOld = buildModels.areOutdated;
    if (changes.length === 0 && !isModelOld) return;
    // jdtls keeps what it has decompiled from a jar for as long as it runs.
    if (
      changes.some(
        ({ path, kind }) =>
          kind !== "created" &&
          isJar(path) &&
          this.project.modules.some(({ libraries }) => libraries.includes(mirror.absolute(path))),
      )
    )
      throw this.outdated();
    this.answers.clear();
    this.compiled = undefined;
    this.currentCompile = undefined;
    if (changes.some(({ path }) => isCode(path))) this.codeState = {};
    const layout = this.layoutNow();
    const isSource = (path: string): boolean =>
      isJava(path) &&
      this.project.sourceRootOf(path) !== undefined &&
      !shapesImport.test(path) &&
      !buildModels.haveRead(path);
    const onlyEdits = changes.every(({ path, kind }) => kind === "changed" && isSource(path));
    if (onlyEdits && !isModelOld && layout === this.layout) {
      await this.tell(changes);
    } else {
      await this.replan(changes).catch((error: unknown) => {
        // jdtls has missed these changes, so nothing that it holds can be trusted.
        this.rootState.log.debug({ err: error }, "importing again");
        throw this.outdated();
      });
    }
    await this.generate();
  }

  private async tell(changes: MirrorChange[]): Promise<void> {
    if (this.early) this.early.events = [...this.early.events, ...changes];
    else await this.client.filesChanged(eventsOf(this.rootState.mirror, changes));
  }

  /** Called once jdtls has imported the project. `missed` is what changed while jdtls was not running. */
  imported(missed: MirrorChange[]): void {
    Object.assign(this.early!, { stage: "import", events: [...missed, ...this.early!.events] });
    this.project = this.importer.project(this.project.plan);
  }

  /** Called once jdtls has indexed the project. */
  async open(): Promise<void> {
    const { early } = this;
    await early!.lock.run("exclusive", () => Promise.resolve((this.early = undefined)));
    if (early!.events.length > 0) await this.tell(early!.events);
    this.project = await this.importer.load(this.project.plan);
    this.answers.clear();
  }

  get hasPendingGeneratedFiles(): boolean {
    return Boolean(this.currentCompile?.pendingGeneratedFiles?.size);
  }

  /** Whether javac has yet to run a processor that jdtls cannot. */
  get awaitsProcessor(): boolean {
    return !this.currentCompile?.isSettled && this.project.plan.modules.some(({ hasOwnProcessor }) => hasOwnProcessor);
  }

  /**
   * Gives jdtls the sources that processors generated under javac. javac's result stays valid. Needs exclusive access.
   */
  async takeGeneratedFiles(): Promise<void> {
    const { mirror } = this.rootState;
    const { currentCompile } = this;
    if (!currentCompile?.pendingGeneratedFiles?.size) return;
    for (const [path, content] of currentCompile.pendingGeneratedFiles) {
      if (content) mirror.put(path, content, true);
      else mirror.remove(path);
    }
    currentCompile.pendingGeneratedFiles = undefined;
    this.codeState = {};
    this.answers.clear();
    this.compiled = undefined;
    this.layout = this.layoutNow();
    await this.tell(mirror.takeChanges());
  }

  /**
   * Compiles the files' first contents with Eclipse's compiler, for its baseline. The next sync restores the present
   * contents. Needs exclusive access.
   */
  async takeBaseline(): Promise<void> {
    const { mirror, sync, baseline } = this.rootState;
    if (!this.wantsBaseline) return;
    this.wantsBaseline = false;
    for (const [path, content] of baseline.originals) {
      sync.stage(path);
      if (content) mirror.put(path, content);
      else if (mirror.files.has(path)) mirror.remove(path);
    }
    // If those contents force another import, the next compile serves as the baseline instead.
    baseline.originals.clear();
    await this.pushChanges();
    await this.problems();
  }

  /** Ends jdtls if its disk is full, so that nothing that it failed to write is relied on. */
  requireRoom(): void {
    const lack = lackOfRoom(this.rootState);
    if (!lack) return;
    this.client.process.kill("ran out of disk space");
    throw lack;
  }

  /** Searches must see what annotation processors write, and that takes a build. */
  async generate(): Promise<void> {
    this.layout = this.layoutNow();
    if (this.awaitsProcessor) this.startCompile();
    if (this.project.generatesSources && !this.early) await this.problems();
  }

  private async replan(changes: MirrorChange[]): Promise<void> {
    const { rootState, importer, project: before } = this;
    const { mirror } = rootState;
    if (changes.some(({ path }) => isBuildFile(path)) && rootState.sync.outsideHasMoved) throw this.outdated();
    const onPhase = (phase: string): void => void (this.importPhase = phase);
    const plan = await planImport(rootState, this.running.signal, onPhase).finally(
      () => (this.importPhase = undefined),
    );
    if (plan.fingerprint !== before.plan.fingerprint) throw this.outdated();
    const keysOf = ({ model }: ImportPlan): string => model.runtime.builds.map(({ key }) => key).join();
    if (keysOf(plan) !== keysOf(before.plan)) this.codeState = {};
    const generated = mirror.takeChanges();
    const written = writeOwnFiles(mirror, plan.files);
    await this.tell([...changes, ...generated, ...written]);
    this.project = importer.project(plan);
    if (this.early) rootState.sync.external.watch(this.project.externalFiles);
    else watchLibraries(rootState, this.project);
  }

  /** The parts of the Java sources that the import plan depends on: their packages, and whether any uses Lombok. */
  private layoutNow(): string {
    const files = [...this.rootState.mirror.files.values()];
    return `${files.some(({ usesLombok }) => usesLombok)} ${files.map(({ packageName }) => packageName).join()}`;
  }

  private outdated(): Outdated {
    this.isOutdated = true;
    return new Outdated("has to import the project again");
  }

  /** Brings the mirror's list of files up to date with what the build generated. */
  private adoptGenerated(): void {
    const { mirror } = this.rootState;
    const present = new Set(generatedFiles(mirror, this.project.modules));
    const gone = [...this.adopted].filter((path) => !present.has(path) && !existsSync(mirror.absolute(path)));
    for (const path of gone) if (this.adopted.delete(path)) mirror.files.delete(path);
    const fresh = [...present].filter(
      (path) => (this.adopted.has(path) || !mirror.files.has(path)) && mirror.adopt(path),
    );
    for (const path of fresh) this.adopted.add(path);
    if (gone.length + fresh.length > 0) this.answers.clear();
  }

  /** Starts compiling the present revision with javac. That needs no lock, so callers may release theirs meanwhile. */
  startCompile(): CompileJob {
    if (this.currentCompile && !this.currentCompile.hasFailed) return this.currentCompile;
    const current = (): Project | undefined => (this.currentCompile === compileJob ? this.project : undefined);
    const compileJob: CompileJob = new CompileJob(this.rootState, this.project, current);
    return (this.currentCompile = compileJob);
  }

  /** What the build's compiler says of the present revision. */
  async verdict(): Promise<CompileResult> {
    const currentCompile = this.startCompile();
    const verdict = await currentCompile.verdict.finally(() => this.requireRoom());
    return currentCompile.explain(verdict, this.project, this.documents);
  }

  /**
   * Every problem that jdtls sees. Callers at one revision share one build. `giveUp` cancels the build, unless another
   * caller waits for it.
   */
  problems(giveUp?: AbortSignal): Promise<Problem[]> {
    if (this.early) return Promise.reject(new Premature());
    this.isAwaited = giveUp === undefined || (this.compiled !== undefined && this.isAwaited);
    const compile = async (): Promise<Problem[]> => {
      const cancelling = new AbortController();
      giveUp?.addEventListener("abort", () => void (this.isAwaited || cancelling.abort(giveUp.reason)));
      try {
        await build(this.client, cancelling.signal).finally(() => this.requireRoom());
        this.adoptGenerated();
        const { mirror } = this.rootState;
        if (this.project.plan.builds.length > 0) this.project = this.importer.project(this.project.plan);
        const problems = problemsOf(this.client.diagnostics, mirror, this.documents);
        this.hasCompiled = true;
        const { baseline } = this.rootState;
        if (baseline.originals.size === 0) baseline.eclipse ??= problems;
        return problems;
      } catch (error) {
        this.compiled = undefined;
        throw error;
      }
    };
    return (this.compiled ??= compile());
  }

  stop(): Promise<void> {
    // A failed import is not kept, so that a restart tries it again.
    const isWorthKeeping = !this.isOutdated && !this.importer.hasFailed;
    const stopping = (): Promise<void> =>
      this.client
        .stop(isWorthKeeping ? stopDeadlineMs : 0)
        .then((saved) => (saved && isWorthKeeping ? this.seal() : undefined));
    return (this.stopping ??= stopping());
  }
}
