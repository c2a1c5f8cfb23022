/**
 * Compiles the project with javac, and on each request compiles only the files whose result may have changed.
 *
 * A request first copies the changed sources out of the mirror (snapshot.ts), so that the mirror may change while javac
 * runs. It then goes through the source sets in build order (pass.ts). Within a set, files are compiled in batches
 * (set-compile.ts, batches.ts) by a resident javac (server.ts). A set of Kotlin, Groovy or Scala goes to that language's
 * compiler (other-steps.ts).
 *
 * What is known of each set is saved when the daemon stops, and a large compile is shared with the repository's other
 * worktrees (shared-classes.ts). After an unexpected failure, all of it is dropped.
 */
import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { remembered } from "../base/collections.js";
import type { Config } from "../base/config.js";
import { Failure } from "../base/errors.js";
import { loadState, remove, saveState } from "../base/files.js";
import { privateFolder } from "../base/folders.js";
import { digestOf } from "../base/java-programs.js";
import type { Jdk } from "../base/jdks.js";
import type { Logger } from "../base/log.js";
import { productVersion } from "../base/package.js";
import type { Project } from "../build/project/project.js";
import type { SourceSet } from "../build/source-set.js";
import { isJar } from "../files/exclusions.js";
import type { Mirror, MirrorFiles } from "../files/mirror.js";
import type { RepositoryCache } from "../files/repository-cache.js";
import { lastingStampOf, statOrNothing } from "../files/stamp.js";
import { assignmentsOf, type Assignments } from "./assignments.js";
import type { CompileContext } from "./context.js";
import { OtherCompilers } from "./other-compilers.js";
import { jarChangesBetween } from "./jar-changes.js";
import { pass, type CompileResult } from "./pass.js";
import { JavacServer } from "./server.js";
import { foldersOf, type SetState } from "./set-state.js";
import { SharedClasses } from "./shared-classes.js";
import { SourceSnapshot } from "./snapshot.js";
import { touching, type Unit } from "./units.js";
import { usesIn, type SetUses, type UnitChoice } from "./uses.js";

interface Memory {
  states: Map<string, SetState>;
  snapshot: SourceSnapshot;
}

/** A compile of this many files or more leaves the heap far larger than later compiles need. */
const largeCompile = 100;

/** Compiles one root, one request at a time. It keeps a javac running for each JDK until it has been idle a while. */
export class IncrementalCompiler {
  /** What the compiler is doing, as a progress message for a caller that waits. */
  phase = "compiling";
  private memory: Memory | undefined;
  private readonly servers = new Map<string, JavacServer>();
  private queue: Promise<unknown> = Promise.resolve();
  private idle: NodeJS.Timeout | undefined;
  private isStopped = false;
  private readonly record: string;
  private readonly shared: SharedClasses;
  private readonly others: OtherCompilers;
  /** The last compile's, for as long as its classes are there. */
  private context: CompileContext | undefined;

  /** A compiler with a `host` uses the javac of that one, in turns with it. */
  constructor(
    private readonly folder: string,
    private readonly mirror: Mirror,
    private readonly config: Config,
    private readonly log: Logger,
    repositoryCache: RepositoryCache,
    private readonly host?: IncrementalCompiler,
  ) {
    this.shared = new SharedClasses(repositoryCache, folder, [folder, mirror.root, config.root + sep]);
    this.record = join(folder, "state");
    this.others = new OtherCompilers(folder, mirror, config, log);
  }

  get pids(): number[] {
    return [...this.servers.values(), ...this.others.jvms].flatMap(({ pid }) => pid ?? []);
  }

  /** Compiles the files as they are at this call. They may change as soon as the call has returned. */
  compileAll(project: Project, files: MirrorFiles): Promise<CompileResult> {
    if (!existsSync(this.folder)) void this.forget();
    const memory = (this.memory ??= this.recall());
    const assignments = assignmentsOf(project, files);
    const { sets, configs, buildFiles } = assignments;
    remove(this.record);
    const layDown = memory.snapshot.take(
      new Map([...buildFiles, ...configs, ...sets.flatMap(({ files, spare }) => [...files, ...spare])]),
      files,
    );
    const result = this.inTurn(async () => {
      try {
        if (this.memory !== memory)
          throw new Failure("io_error", "The cache was cleared during the compile. Ask again.");
        await layDown();
        return await this.compile(memory, assignments, project);
      } catch (error) {
        if (this.memory === memory) void this.forget();
        throw error;
      }
    });
    void this.inTurn(async () => {
      const { compiled } = await result;
      if (compiled >= largeCompile) for (const server of this.servers.values()) await server.shrink();
      // The host's idle timer knows only its own JVMs.
      if (this.host) await this.others.stop();
      const isWorthSharing = compiled >= largeCompile || (compiled > 0 && this.shared.isEmpty);
      if (isWorthSharing && !this.host && this.memory === memory) await this.shared.give(this.format, memory.states);
    }).catch(() => undefined);
    return result;
  }

  /**
   * The classes and units of a source set after the last compile. Once that compile has ended, they stay the same until
   * the next one starts.
   */
  outputOf(id: string): { classes: string; generated: string; units: ReadonlyMap<string, Unit> } | undefined {
    const state = this.memory?.states.get(id);
    return state && { ...foldersOf(this.folder, id), units: state.units };
  }

  /** Where the files of the last compile that `picks` chooses use libraries, or anything that is deprecated. */
  uses(picks: UnitChoice): Promise<SetUses[]> {
    return this.inTurn(() => {
      if (!this.context) throw new Failure("io_error", "The cache was cleared during the call. Ask again.");
      return usesIn(this.context, picks);
    });
  }

  /** Makes the next compile, that of `project`, start from the classes that the host has for `present`. */
  async adopt(present: Project, project: Project): Promise<void> {
    const host = this.host!;
    const changes = await jarChangesBetween(
      { project: present, mirror: host.mirror },
      { project, mirror: this.mirror },
    );
    await this.inTurn(() => {
      const { states } = (this.memory ??= this.recall());
      const taken = [...(host.memory?.states ?? [])].filter(([id]) => changes.has(id));
      states.clear();
      for (const [id, state] of this.shared.copyFrom(host.shared, taken)) {
        const ofJars = changes.get(id);
        states.set(id, { ...state, jarChanges: ofJars ? touching(state.units.values(), ofJars) : undefined });
      }
    });
  }

  /** Runs `work` with the resident javac, between two compiles. */
  withJavac<T>(jdk: Jdk, work: (server: JavacServer) => Promise<T>): Promise<T> {
    return this.inTurn(async () => work(await this.serverFor(jdk)));
  }

  /** Makes the next compile start from scratch. */
  forget(): Promise<void> {
    this.memory = this.context = undefined;
    remove(this.record);
    return this.stopServers();
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.others.close();
    await this.stopServers();
    await this.inTurn(() => this.remember());
    clearTimeout(this.idle);
  }

  private async compile(
    { states, snapshot }: Memory,
    assignments: Assignments,
    { plan }: Project,
  ): Promise<CompileResult> {
    const stamps = new Map<string, string>();
    const context: CompileContext = {
      folder: this.folder,
      mirror: this.mirror,
      snapshot,
      states,
      stampOf: (file) => remembered(stamps, file, () => this.stampOfLibrary(file)),
      assignments: new Map(assignments.sets.map((each) => [each.set.id, each])),
      serverFor: ({ jdk }) => this.serverFor(jdk),
      otherCompilers: this.others,
      builds: plan.model.runtime.builds,
    };
    this.context = context;
    const began = performance.now();
    const result = await pass(context, assignments, ({ id }: SourceSet) => (this.phase = `compiling ${id}`));
    for (const [id, folder] of plan.seenOthers)
      for (const [path, content] of this.others.apiClassesOf(id, states.get(id)))
        result.generated.set(`${folder}/${path}`, content);
    this.log.debug({ compiled: result.compiled, ms: Math.round(performance.now() - began) }, "javac compiled");
    return result;
  }

  private stampOfLibrary(file: string): string {
    const [stats, path] = [statOrNothing(file), this.mirror.pathOf(file)];
    // A folder of another compiler's classes is made anew by each run of the build tool.
    const version = isJar(file) ? lastingStampOf(stats) : stats?.birthtimeMs;
    return `${path ?? file} ${this.mirror.files.get(path ?? "")?.hash ?? version}`;
  }

  private async serverFor(jdk: Jdk): Promise<JavacServer> {
    if (this.host) return this.host.serverFor(jdk);
    const { folders, settings } = this.config;
    if (!this.servers.get(jdk.home)?.pid && !this.isStopped) {
      this.servers.set(
        jdk.home,
        await JavacServer.start(jdk, folders.cache, this.mirror.root, settings.JAVA_LSP_MCP_BUILD_SECONDS),
      );
    }
    if (!this.isStopped) return this.servers.get(jdk.home)!;
    await this.stopServers();
    throw new Failure("cancelled", "The daemon is stopping.");
  }

  private inTurn<T>(work: () => Promise<T> | T): Promise<T> {
    if (this.host) return this.host.inTurn(work);
    clearTimeout(this.idle);
    const result = this.queue.then(work);
    const last = (this.queue = result.catch(() => undefined));
    void last.then(() => {
      if (this.queue !== last || this.pids.length === 0) return;
      const idleMs = this.config.settings.JAVA_LSP_MCP_JAVAC_IDLE_SECONDS * 1000;
      this.idle = setTimeout(() => void this.inTurn(() => this.stopServers()), idleMs).unref();
    });
    return result;
  }

  private async stopServers(): Promise<void> {
    const servers = [...this.servers.values()];
    this.servers.clear();
    await Promise.all([...servers, this.others].map((server) => server.stop()));
  }

  private get format(): string {
    return `${productVersion} ${process.version} ${digestOf({ name: "javac" })} ${digestOf({ name: "languages" })}`;
  }

  /** Saves the state. That happens only at an orderly stop, so the saved state never describes half a compile. */
  private remember(): void {
    if (!this.memory || !existsSync(this.folder)) return;
    const { states, snapshot } = this.memory;
    saveState(this.record, this.format, { states, hashes: snapshot.hashes });
  }

  private recall(): Memory {
    const snapshot = new SourceSnapshot(this.folder, this.mirror);
    const saved = loadState<Pick<Memory, "states"> & Pick<SourceSnapshot, "hashes">>(this.record, this.format);
    if (saved) return { states: saved.states, snapshot: Object.assign(snapshot, { hashes: saved.hashes }) };
    remove(this.folder);
    privateFolder(this.folder);
    const shared = this.host ? undefined : this.shared.take(this.format);
    return { states: shared ?? new Map<string, SetState>(), snapshot };
  }
}
