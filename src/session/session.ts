/**
 * Keeps one jdtls process up to date with the mirror. After each sync, `pushChanges` decides how much must be redone.
 * Edits to existing sources are passed on as file events. Any other change has the import planned again, which may run
 * a build tool. If the new plan needs something that jdtls reads only at its start, or a library was replaced, the
 * session has itself replaced by a new one, and throws a `Retry`.
 *
 * Cached answers, javac's result and jdtls's problems belong to one revision of the mirror, and are dropped on a
 * change.
 */
import { LRUCache } from "lru-cache";
import { existsSync } from "node:fs";
import type { FileEvent } from "vscode-languageserver-protocol";
import type { Config } from "../base/config.js";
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
import type { Mirror, MirrorChange, MirrorFile } from "../files/mirror.js";
import { writeOwnFiles } from "../files/own-files.js";
import { build } from "../jdtls/build.js";
import { Interrupted, type JdtlsClient } from "../jdtls/client.js";
import type { DataFolder } from "../jdtls/data-folder.js";
import type { JavaSettings } from "../jdtls/initialize.js";
import type { Supervised } from "../jdtls/supervisor.js";
import { Compiles } from "./compiles.js";
import { lackOfRoom } from "./disk-room.js";
import type { Importer } from "./import/importer.js";
import { isOrdinarySource } from "./import/plain-edits.js";
import { watchLibraries } from "./libraries.js";
import { Retry, type CompileNeed, type Stage } from "./needs.js";
import { ReadWriteLock } from "./read-write-lock.js";
import type { Schedulable } from "./scheduler.js";
import type { Contents } from "./staged-files.js";
import type { FileState } from "./text-view.js";

export interface SessionParts extends ModelInputs {
  config: Config;
  cacheFolder: string;
  data: DataFolder;
  compiler: IncrementalCompiler;
  baseline: Baseline;
}

/** How a session takes part in the starts and stops of jdtls. */
interface Lifecycle {
  /** Fires when the session is no longer wanted. */
  replaced: AbortSignal;
  restart: (options?: { clean: boolean }) => void;
  /** Marks jdtls's data as sound, after an orderly stop. */
  seal: () => void;
}

const stopDeadlineMs = 4000;
const eventTypes = { created: 1, changed: 2, deleted: 3 } as const;

function eventsOf(mirror: Mirror, changes: MirrorChange[]): FileEvent[] {
  // jdtls drops an event that repeats an earlier one, so only the last of each path counts.
  const last = new Map(changes.map(({ path, kind }) => [path, kind]));
  return [...last].map(([path, kind]) => ({ uri: mirror.uriOf(path), type: eventTypes[kind] }));
}

/** One run of jdtls on one import, with all that is known only for that run. */
export class Session implements Supervised, Schedulable, FileState {
  readonly documents: Documents;
  readonly javac: Compiles;
  /** Cached answers for the present revision. */
  readonly answers = new LRUCache<string, object>({ max: 24 });
  /** Searches run one at a time: running them side by side gains no time and triples jdtls's memory. */
  readonly searches = new ReadWriteLock();
  importPhase: string | undefined;
  /** The settings that changes have sent to jdtls. */
  readonly editSettings: JavaSettings = {};
  /** An object that is replaced whenever code changes, so that it can serve as a cache key. */
  codeState = {};
  /**
   * Set when a call needs the problems that Eclipse's compiler finds in the files as they were before the first edit.
   */
  wantsBaseline = false;
  private reached: Stage = "model";
  /** Until jdtls has its index, it handles no file events, so they wait here. */
  private untold: MirrorChange[] = [];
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
    readonly client: JdtlsClient,
    private readonly importer: Importer,
    public project: Project,
    private readonly lifecycle: Lifecycle,
  ) {
    this.documents = new Documents(parts.config.root, parts.mirror, (path) => this.project.encodingOf(path));
    this.javac = new Compiles(parts, () => this.project);
    void this.ended.then(() => this.running.abort(new Interrupted("was stopped")));
  }

  get ended(): Promise<string> {
    return this.client.process.ended;
  }

  get isAlive(): boolean {
    return !this.lifecycle.replaced.aborted && this.client.isAlive;
  }

  get files(): ReadonlyMap<string, MirrorFile> {
    return this.parts.mirror.files;
  }

  /** Our bundle can bind names before there is an index, but only while it sees every file as it is. */
  get stage(): Stage {
    return this.reached === "bindings" && (this.untold.length > 0 || this.lacksGenerated) ? "model" : this.reached;
  }

  /** Whether jdtls has finished its first, full compile. Later ones take little time. */
  get isCompiled(): boolean {
    return this.hasCompiled;
  }

  get lacksGenerated(): boolean {
    const mayGenerate = this.project.generatesSources || this.awaitsProcessor || this.javac.generated.size > 0;
    return this.reached !== "index" && mayGenerate;
  }

  requireCurrent(): void {
    this.requireCache();
    if (!this.isAlive) throw new Retry("jdtls was restarted");
    this.requireRoom();
  }

  /** Starts anew if someone has cleared the cache, since all that jdtls says after that is worthless. */
  requireCache(): void {
    if (!this.isAlive || this.parts.mirror.isIntact) return;
    this.client.process.kill("lost its cache");
    this.lifecycle.restart({ clean: true });
    throw new Retry("the cache was cleared");
  }

  isBehind(since: number): boolean {
    return this.parts.sync.isBehind(since) || this.javac.generated.size > 0 || this.wantsBaseline;
  }

  async catchUp(since: number): Promise<void> {
    const { sync, baseline } = this.parts;
    await this.takeGeneratedFiles();
    await this.takeBaseline();
    if (!sync.isBehind(since)) return;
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
    this.javac.forget();
    if (changes.some(({ path }) => isCode(path))) this.codeState = {};
    const layout = this.layoutNow();
    const onlyEdits = changes.every(
      ({ path, kind }) => kind === "changed" && isOrdinarySource(path, this.project, buildModels),
    );
    if (onlyEdits && !isModelOld && layout === this.layout) {
      await this.tell(changes);
    } else {
      await this.replan(changes).catch((error: unknown) => {
        // jdtls has missed these changes, so nothing that it holds can be trusted.
        this.parts.log.debug({ err: error }, "importing again");
        throw this.outdated();
      });
    }
    await this.generate();
  }

  private async tell(changes: MirrorChange[]): Promise<void> {
    if (this.reached !== "index") this.untold = [...this.untold, ...changes];
    else await this.client.filesChanged(eventsOf(this.parts.mirror, changes));
  }

  /** Called once jdtls has imported the project. `missed` is what changed while jdtls was not running. */
  imported(missed: MirrorChange[]): void {
    this.reached = "bindings";
    this.untold = [...missed, ...this.untold];
    this.project = this.importer.project(this.project.plan);
  }

  /** Called once jdtls has indexed the project. Needs exclusive access. */
  async open(): Promise<void> {
    this.reached = "index";
    if (this.untold.length > 0) await this.tell(this.untold.splice(0));
    this.project = await this.importer.load(this.project.plan);
    this.answers.clear();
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
    this.codeState = {};
    this.answers.clear();
    this.compiled = undefined;
    this.layout = this.layoutNow();
    await this.tell(mirror.takeChanges());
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
    this.client.process.kill("ran out of disk space");
    throw lack;
  }

  /** Searches must see what annotation processors write, and that takes a build. */
  async generate(): Promise<void> {
    this.layout = this.layoutNow();
    if (this.awaitsProcessor) this.javac.start();
    if (this.project.generatesSources && this.reached === "index") await this.problems();
  }

  private async replan(changes: MirrorChange[]): Promise<void> {
    const { parts, importer, project: before } = this;
    const { mirror } = parts;
    if (changes.some(({ path }) => isBuildFile(path)) && parts.sync.outsideHasMoved) throw this.outdated();
    const onPhase = (phase: string): void => void (this.importPhase = phase);
    const plan = await planImport(parts, this.running.signal, onPhase).finally(() => (this.importPhase = undefined));
    if (plan.fingerprint !== before.plan.fingerprint) throw this.outdated();
    const keysOf = ({ model }: ImportPlan): string => model.runtime.builds.map(({ key }) => key).join();
    if (keysOf(plan) !== keysOf(before.plan)) this.codeState = {};
    const generated = mirror.takeChanges();
    const written = writeOwnFiles(mirror, plan.files);
    await this.tell([...changes, ...generated, ...written]);
    this.project = importer.project(plan);
    if (this.reached !== "index") parts.sync.external.watch(this.project.externalFiles);
    else watchLibraries(parts, this.project);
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
    if (gone.length + fresh.length > 0) this.answers.clear();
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
        this.hasCompiled = true;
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

  stop(): Promise<void> {
    // A failed import is not kept, so that a restart tries it again.
    const isWorthKeeping = !this.isOutdated && !this.importer.hasFailed;
    const stopping = (): Promise<void> =>
      this.client
        .stop(isWorthKeeping ? stopDeadlineMs : 0)
        .then((saved) => (saved && isWorthKeeping ? this.lifecycle.seal() : undefined));
    return (this.stopping ??= stopping());
  }
}
