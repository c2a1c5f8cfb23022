/**
 * Keeps one import of the project, and its jdtls if that runs (language-server.ts), up to date with the mirror. After each sync, `pushChanges` decides how much must be redone.
 * Edits to existing sources are passed on as file events. Any other change has the import planned again, which may run
 * a build tool. If the new plan needs something that jdtls reads only at its start, or a library was replaced, the
 * session has itself replaced by a new one, and throws a `Retry`.
 *
 * Cached answers, javac's result and jdtls's problems belong to one revision of the mirror, and are dropped on a
 * change.
 */
import { LRUCache } from "lru-cache";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../base/config.js";
import { textIn } from "../base/files.js";
import { hashOfJson } from "../base/hash.js";
import type { ModelInputs } from "../build/model.js";
import { generatedFiles } from "../build/project/generated.js";
import { planImport, type ImportPlan } from "../build/project/plan.js";
import type { Project } from "../build/project/project.js";
import type { Baseline } from "../compile/baseline.js";
import type { IncrementalCompiler } from "../compile/incremental-compiler.js";
import { problemsOf, type Problem } from "../compile/problem.js";
import { isBuildFile, isCode } from "../files/builds.js";
import { Documents } from "../files/documents.js";
import { isJar } from "../files/exclusions.js";
import type { MirrorChange, MirrorFile } from "../files/mirror.js";
import { writeOwnFiles } from "../files/own-files.js";
import { build } from "../jdtls/build.js";
import { Interrupted, type JdtlsClient } from "../jdtls/client.js";
import type { DataFolder } from "../jdtls/data-folder.js";
import type { Supervised } from "../jdtls/supervisor.js";
import { BindingStore } from "./binding-store.js";
import { Compiles } from "./compiles.js";
import { lackOfRoom } from "./disk-room.js";
import { Environment } from "./import/environment.js";
import type { Importer } from "./import/importer.js";
import { isOrdinarySource } from "./import/plain-edits.js";
import { LanguageServer } from "./language-server.js";
import { watchLibraries } from "./libraries.js";
import { Retry, type CompileNeed, type Stage } from "./needs.js";
import { ReadWriteLock } from "./read-write-lock.js";
import type { Schedulable } from "./scheduler.js";
import type { Contents } from "./staged-files.js";
import type { BindingFiles } from "./state/binding-files.js";
import type { FileState } from "./text-view.js";

export interface SessionParts extends ModelInputs {
  config: Config;
  cacheFolder: string;
  data: DataFolder;
  compiler: IncrementalCompiler;
  baseline: Baseline;
  bindingFiles: BindingFiles;
}

/** How a session takes part in the starts and stops of jdtls. */
export interface Lifecycle {
  /** Fires when the session is no longer wanted. */
  replaced: AbortSignal;
  restart: (options?: { clean: boolean }) => void;
}

/** One import of the project, with all that is known only for it. */
export class Session implements Supervised, Schedulable, FileState {
  readonly documents: Documents;
  readonly javac: Compiles;
  readonly server: LanguageServer;
  /** Undefined if the settings turn it off. */
  readonly store: BindingStore | undefined;
  /** Cached answers for the present revision. */
  readonly answers = new LRUCache<string, object>({ max: 24 });
  /** Searches run one at a time: running them side by side gains no time and triples jdtls's memory. */
  readonly searches = new ReadWriteLock();
  importPhase: string | undefined;
  /** An object that is replaced whenever code changes, so that it can serve as a cache key. */
  codeState = {};
  /**
   * Set when a call needs the problems that Eclipse's compiler finds in the files as they were before the first edit.
   */
  wantsBaseline = false;
  /** Set when a library's sources were downloaded. Planning the import again attaches them. */
  hasNewSources = false;
  private planned: { plan: ImportPlan; environment: Environment } | undefined;
  /** Whether the mirror holds what jdtls's annotation processors generate from the present files. */
  private hasGenerated = false;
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
    private readonly parts: SessionParts,
    readonly importer: Importer,
    public project: Project,
    private readonly lifecycle: Lifecycle,
  ) {
    this.documents = new Documents(parts.config.root, parts.mirror, (path) => this.project.encodingOf(path));
    this.javac = new Compiles(parts, () => this.project);
    this.server = new LanguageServer(parts);
    if (parts.config.settings.JAVA_LSP_MCP_STORE_BINDINGS) this.store = new BindingStore(parts.bindingFiles, this);
    const end = (): void => this.running.abort(new Interrupted("was stopped"));
    void this.ended.then(end);
    lifecycle.replaced.addEventListener("abort", end, { once: true });
  }

  /** Without a jdtls, the call waits for one and starts over. */
  get client(): JdtlsClient {
    return this.server.client;
  }

  get ended(): Promise<string> {
    return this.server.crashed;
  }

  get isActive(): boolean {
    return this.server.running !== undefined;
  }

  get isAlive(): boolean {
    return !this.lifecycle.replaced.aborted && !this.isOutdated && this.server.running?.isAlive !== false;
  }

  get isTrusted(): boolean {
    return this.isAlive && this.stage === "index" && !this.importer.hasFailed && !this.parts.sync.external.haveChanged;
  }

  get environment(): Environment {
    const { plan } = this.project;
    if (this.planned?.plan !== plan) this.planned = { plan, environment: new Environment(this.parts, plan) };
    return this.planned.environment;
  }

  get files(): ReadonlyMap<string, MirrorFile> {
    return this.parts.mirror.files;
  }

  /** Our bundle can bind names before there is an index, but only while it sees every file as it is. */
  get stage(): Stage {
    const { reached, hasMissedChanges } = this.server;
    const mayMiss = hasMissedChanges || this.project.generatesSources || this.lacksGenerated;
    return reached === "bindings" && mayMiss ? "model" : reached;
  }

  /** Whether jdtls has finished its first, full compile. Later ones take little time. */
  get isCompiled(): boolean {
    return this.hasCompiled;
  }

  get lacksGenerated(): boolean {
    const awaitsJdtls = this.project.generatesSources && !this.hasGenerated;
    return this.server.reached !== "index" && (awaitsJdtls || this.awaitsProcessor || this.javac.generated.size > 0);
  }

  requireCurrent(): void {
    this.requireCache();
    if (!this.isAlive) throw new Retry("jdtls was restarted");
    this.requireRoom();
  }

  /** Starts anew if someone has cleared the cache, since all that jdtls says after that is worthless. */
  requireCache(): void {
    if (!this.isAlive || this.parts.mirror.isIntact) return;
    this.server.running?.process.kill("lost its cache");
    this.lifecycle.restart({ clean: true });
    throw new Retry("the cache was cleared");
  }

  isBehind(since: number): boolean {
    return this.parts.sync.isBehind(since) || this.javac.generated.size > 0 || this.wantsBaseline || this.hasNewSources;
  }

  async catchUp(since: number): Promise<void> {
    const { sync, baseline } = this.parts;
    await this.takeGeneratedFiles();
    await this.takeBaseline();
    if (!sync.isBehind(since) && !this.hasNewSources) return;
    // New errors are measured against the files as they were before the first edit, so compile those first.
    if (!baseline.javac) this.javac.start();
    try {
      await sync.apply();
    } finally {
      await this.pushChanges();
    }
  }

  /** Puts other contents than the user's into the mirror, until the next sync. Needs exclusive access. */
  async substitute(contents: Contents): Promise<void> {
    const { mirror, sync } = this.parts;
    // Deletions go first, for a new name that differs from the old one only in case.
    for (const [path, content] of [...contents].sort(([, a], [, b]) => Number(a !== null) - Number(b !== null))) {
      sync.stage(path);
      if (content) mirror.put(path, content);
      else if (mirror.files.has(path)) mirror.remove(path);
    }
    await this.pushChanges();
  }

  /** Tells jdtls what changed in the mirror, and waits until navigation reflects it. Needs exclusive access. */
  private async pushChanges(): Promise<void> {
    const { mirror, sync, buildModels } = this.parts;
    const changes = mirror.takeChanges();
    if (sync.external.haveChanged) throw this.outdated();
    const isModelOld = buildModels.areOutdated || this.hasNewSources;
    if (this.hasNewSources) this.documents.forgetLibraries();
    this.hasNewSources = false;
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
    this.forgetAnswers();
    [this.compiled, this.hasGenerated] = [undefined, false];
    this.javac.forget();
    if (changes.some(({ path }) => isCode(path))) this.codeState = {};
    const layout = this.layoutNow();
    const onlyEdits = changes.every(
      ({ path, kind }) => kind === "changed" && isOrdinarySource(path, this.project, buildModels),
    );
    if (onlyEdits && !isModelOld && layout === this.layout) {
      await this.server.tell(changes);
    } else {
      await this.replan(changes).catch((error: unknown) => {
        // jdtls has missed these changes, so nothing that it holds can be trusted.
        this.parts.log.debug({ err: error }, "importing again");
        throw this.outdated();
      });
    }
    await this.generate();
  }

  private forgetAnswers(): void {
    this.answers.clear();
    if (this.store) this.store.isFilled = false;
  }

  /** Called once jdtls has imported the project. */
  imported(): void {
    this.server.reached = "bindings";
    this.project = this.importer.project(this.project.plan);
  }

  /** Called once jdtls has indexed the project. Needs exclusive access. */
  async open(): Promise<void> {
    this.server.reached = "index";
    if (this.server.hasMissedChanges) await this.server.tell([]);
    this.project = await this.importer.load(this.project.plan);
    this.forgetAnswers();
  }

  /** Whether javac has yet to run a processor that jdtls cannot. */
  get awaitsProcessor(): boolean {
    return !this.javac.isSettled && this.project.plan.modules.some(({ hasOwnProcessor }) => hasOwnProcessor);
  }

  /** Gives jdtls the sources that processors generated under javac. javac's result stays valid. */
  private async takeGeneratedFiles(): Promise<void> {
    const { mirror } = this.parts;
    if (this.javac.generated.size === 0) return;
    for (const [path, content] of this.javac.generated) {
      if (content) mirror.put(path, content, true);
      else mirror.remove(path);
    }
    this.javac.generated.clear();
    this.planned = undefined;
    this.codeState = {};
    this.forgetAnswers();
    [this.compiled, this.hasGenerated] = [undefined, false];
    this.layout = this.layoutNow();
    await this.server.tell(mirror.takeChanges());
  }

  /** Compiles the files' first contents with Eclipse's compiler, for its baseline. */
  private async takeBaseline(): Promise<void> {
    const { baseline } = this.parts;
    if (!this.wantsBaseline) return;
    this.wantsBaseline = false;
    const originals = new Map(baseline.originals);
    const substituting = this.substitute(originals);
    // If those contents force another import, the next compile serves as the baseline instead.
    baseline.originals.clear();
    await substituting;
    await this.problems();
  }

  /** Ends jdtls if its disk is full, so that nothing that it failed to write is relied on. */
  requireRoom(): void {
    const lack = lackOfRoom(this.parts);
    if (!lack) return;
    this.server.running?.process.kill("ran out of disk space");
    throw lack;
  }

  /** Searches must see what annotation processors write, and that takes a build. */
  async generate(): Promise<void> {
    this.layout = this.layoutNow();
    if (this.awaitsProcessor) this.javac.start();
    if (this.project.generatesSources && this.server.reached === "index") await this.problems();
    else if (this.project.generatesSources) this.hasGenerated = textIn(this.generationFile) === this.generationKey();
  }

  /** It holds the key of the last state of the mirror that jdtls is known to have built. */
  private get generationFile(): string {
    return join(this.parts.mirror.base, ".generated-for");
  }

  /** A processor may read any file, so the key covers them all, the generated ones too. */
  private generationKey(): string | undefined {
    const { ofAll } = this.environment;
    return ofAll && hashOfJson([ofAll, [...this.files].map(([path, { hash }]) => `${path} ${hash}`).sort()]);
  }

  private async replan(changes: MirrorChange[]): Promise<void> {
    const { parts, importer, project: before } = this;
    const { mirror } = parts;
    if (changes.some(({ path }) => isBuildFile(path)) && parts.sync.outsideHasMoved) throw this.outdated();
    const onPhase = (phase: string): void => void (this.importPhase = phase);
    const plan = await planImport(parts, this.running.signal, onPhase).finally(() => (this.importPhase = undefined));
    if (plan.fingerprint !== before.plan.fingerprint) throw this.outdated();
    // A build tool may replace a library as it runs, and jdtls would keep the old one.
    const libraries = new Set(plan.modules.flatMap((module) => module.libraries));
    if (this.isActive && parts.sync.external.someChanged((path) => libraries.has(path))) throw this.outdated();
    const keysOf = ({ model }: ImportPlan): string => model.runtime.builds.map(({ key }) => key).join();
    if (keysOf(plan) !== keysOf(before.plan)) this.codeState = {};
    const generated = mirror.takeChanges();
    const written = writeOwnFiles(mirror, plan.files);
    await this.server.tell([...changes, ...generated, ...written]);
    this.project = importer.project(plan);
    this.watchExternalFiles();
  }

  /** The shared indexes of the libraries count too, once jdtls has built on them. */
  watchExternalFiles(): void {
    const { parts, project, server } = this;
    if (server.reached === "index" || server.hasSavedData) watchLibraries(parts, project);
    else parts.sync.external.watch(project.externalFiles);
  }

  /** The parts of the Java sources that the import plan depends on: their packages, and whether any uses Lombok. */
  private layoutNow(): string {
    const files = [...this.parts.mirror.files.values()];
    return `${files.some(({ usesLombok }) => usesLombok)} ${files.map(({ packageName }) => packageName).join()}`;
  }

  private outdated(): Retry {
    this.isOutdated = true;
    if (!this.lifecycle.replaced.aborted) this.lifecycle.restart();
    return new Retry("jdtls has to import the project again");
  }

  /** Brings the mirror's list of files up to date with what the build generated. */
  private adoptGenerated(): void {
    const { mirror } = this.parts;
    const present = new Set(generatedFiles(mirror, this.project.modules));
    const gone = [...this.adopted].filter((path) => !present.has(path) && !existsSync(mirror.absolute(path)));
    for (const path of gone) if (this.adopted.delete(path)) mirror.files.delete(path);
    const fresh = [...present].filter(
      (path) => (this.adopted.has(path) || !mirror.files.has(path)) && mirror.adopt(path),
    );
    for (const path of fresh) this.adopted.add(path);
    if (gone.length + fresh.length > 0) this.forgetAnswers();
  }

  compileFor(need: CompileNeed): Promise<unknown> | undefined {
    const { isSettled, result } = this.javac.start(need);
    return isSettled ? undefined : result;
  }

  /**
   * Every problem that jdtls sees. Callers at one revision share one build. `giveUp` cancels the build, unless another
   * caller waits for it.
   */
  problems(giveUp?: AbortSignal): Promise<Problem[]> {
    this.isAwaited = giveUp === undefined || (this.compiled !== undefined && this.isAwaited);
    const compile = async (): Promise<Problem[]> => {
      const cancelling = new AbortController();
      giveUp?.addEventListener("abort", () => void (this.isAwaited || cancelling.abort(giveUp.reason)));
      try {
        await build(this.client, cancelling.signal).finally(() => this.requireRoom());
        this.adoptGenerated();
        const { mirror } = this.parts;
        if (this.project.plan.builds.length > 0) this.project = this.importer.project(this.project.plan);
        const problems = problemsOf(this.client.diagnostics, mirror, this.documents);
        this.hasCompiled = this.hasGenerated = true;
        const { baseline } = this.parts;
        if (baseline.originals.size === 0) baseline.eclipse ??= problems;
        return problems;
      } catch (error) {
        this.compiled = undefined;
        throw error;
      }
    };
    return (this.compiled ??= compile());
  }

  /** Called when jdtls did not start. Calls that hold this session then wait for the next. */
  abandon(): void {
    this.isOutdated = true;
  }

  /** Stops jdtls. Needs exclusive access. */
  deactivate(): void {
    this.stopServer().catch((error: unknown) => this.parts.log.warn({ err: error }, "jdtls did not stop cleanly"));
    [this.compiled, this.hasCompiled, this.wantsBaseline] = [undefined, false, false];
    this.answers.clear();
  }

  stop(): Promise<void> {
    return (this.stopping ??= this.stopServer().then(() =>
      this.isOutdated || !this.parts.mirror.isIntact ? undefined : this.server.seal(),
    ));
  }

  private async stopServer(): Promise<void> {
    const isSound = !this.isOutdated && !this.importer.hasFailed && this.parts.mirror.isIntact;
    const key = this.project.generatesSources && this.hasGenerated && isSound && this.generationKey();
    // A failed import is not kept, so that a restart tries it again.
    const stopped = this.server.stop(isSound);
    if (key) writeFileSync(this.generationFile, key);
    await stopped;
  }
}
