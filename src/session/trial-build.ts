/**
 * Tries out changed build files. They cannot be staged in the mirror, since jdtls would import the project again and
 * every other call would wait. So they go into a second mirror, with a build model, class files and runs of its own.
 * jdtls never sees it, and its compiles use the javac that is warm already.
 */
import { LRUCache } from "lru-cache";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { settlesWithin, unlessAborted } from "../base/abort.js";
import type { Config } from "../base/config.js";
import { Failure } from "../base/errors.js";
import { privateFolder } from "../base/folders.js";
import { hashOf } from "../base/hash.js";
import type { Jdks } from "../base/jdks.js";
import type { Logger } from "../base/log.js";
import { BuildModelCache } from "../build/model-cache.js";
import { planImport } from "../build/project/plan.js";
import { Project } from "../build/project/project.js";
import type { Baseline } from "../compile/baseline.js";
import { IncrementalCompiler } from "../compile/incremental-compiler.js";
import { isJava } from "../files/exclusions.js";
import { Mirror, type MirrorFiles } from "../files/mirror.js";
import type { RepositoryCache } from "../files/repository-cache.js";
import { Sync } from "../files/sync.js";
import { Runs } from "../run/runs.js";
import { CompileJob } from "./compiles.js";
import type { Contents } from "./staged-files.js";
import type { Call } from "./state/call.js";

interface Host {
  config: Config;
  log: Logger;
  jdks: Jdks;
  cacheFolder: string;
  ownFolders: string[];
  mirror: Mirror;
  sync: Sync;
  compiler: IncrementalCompiler;
  runs: Runs;
  repositoryCache: RepositoryCache;
  baseline: Baseline;
}

/** The second mirror of a root, and all that works on it. Changes use it one at a time. */
export class TrialBuild {
  readonly mirror: Mirror;
  readonly runs: Runs;
  private readonly sync: Sync;
  private readonly buildModels: BuildModelCache;
  private readonly compiler: IncrementalCompiler;
  private readonly stopping = new AbortController();
  private importing: Promise<unknown> = Promise.resolve();
  private phase = "importing the changed build";
  /** What lay above the root when the mirror was opened, and the models that were last compiled. */
  private openedFor: string | undefined;
  private compiledFor: string | undefined;

  constructor(private readonly host: Host) {
    const { config, log, jdks, ownFolders, repositoryCache } = host;
    const cacheFolder = join(host.cacheFolder, "trial");
    const mirror = (this.mirror = new Mirror(join(cacheFolder, "mirror"), config.root));
    const sync = (this.sync = new Sync(config.root, mirror, ownFolders));
    // The model is shared like that of another worktree, so an applied change need not be imported again.
    const buildModels = (this.buildModels = new BuildModelCache(mirror, sync, jdks, config, repositoryCache));
    const compiler = new IncrementalCompiler(
      join(cacheFolder, "javac"),
      mirror,
      config,
      log,
      repositoryCache,
      host.compiler,
    );
    this.compiler = compiler;
    this.runs = new Runs(
      { config, log, jdks, ownFolders, cacheFolder, mirror, sync, buildModels, compiler },
      host.runs,
    );
  }

  /** Imports the project with these files. If the call cannot wait so long, the import goes on for the next one. */
  async load(files: MirrorFiles, buildFiles: Contents, call: Call): Promise<Project> {
    const work = this.importing.then(() => this.import(files, buildFiles, call.signal));
    this.importing = work.catch(() => undefined);
    const timer = setInterval(() => call.progress(this.phase), 1000);
    const waiting = settlesWithin(work, this.host.config.settings.JAVA_LSP_MCP_WAIT_SECONDS * 1000);
    if (await unlessAborted(waiting, call.signal).finally(() => clearInterval(timer))) return work;
    const message =
      "The changed build is still being imported. Nothing was written. Call again with the same arguments.";
    throw new Failure("initializing", message, { phase: this.phase });
  }

  /** Compiles what `load` returned last. It starts from the classes of `present`, as far as those still hold. */
  async compile(project: Project, present: Project): Promise<CompileJob> {
    const { mirror, compiler } = this;
    const keys = project.plan.model.runtime.builds.map(({ key }) => key).join();
    if (keys !== this.compiledFor) await compiler.adopt(present, project);
    this.compiledFor = keys;
    return new CompileJob({ ...this.host, mirror, compiler }, project, mirror);
  }

  async stop(): Promise<void> {
    this.stopping.abort(new Failure("cancelled", "The daemon is stopping."));
    await Promise.all([this.importing, this.runs.stop(), this.compiler.stop()]);
  }

  private async import(files: MirrorFiles, buildFiles: Contents, signal: AbortSignal): Promise<Project> {
    const { mirror, sync, buildModels, host } = this;
    await this.follow();
    // The files belong to the call, so they must not be read once it has ended.
    signal.throwIfAborted();
    const differing = [...new Set([...files.files.keys(), ...mirror.files.keys()])].filter((path) => {
      const [wanted, held] = [files.files.get(path), mirror.files.get(path)];
      return wanted?.hash !== held?.hash && !wanted?.generated && !held?.generated && (wanted ?? isJava(path));
    });
    const contents = differing.map(
      (path) => [path, files.files.has(path) ? readFileSync(files.absolute(path)) : null] as const,
    );
    for (const [path, content] of [...contents, ...buildFiles]) {
      sync.stage(path);
      if (content) mirror.put(path, content);
      else if (mirror.files.has(path)) mirror.remove(path);
    }
    const inputs = { ...host, mirror, sync, buildModels };
    const plan = await planImport(
      inputs,
      this.stopping.signal,
      (phase) => (this.phase = `${phase}, on the changed build`),
    );
    mirror.takeChanges();
    // The cause may have been the network, so the next call asks again.
    if (plan.model.faults.some(({ errors, code }) => errors ?? code === "import_failed")) buildModels.forget();
    return new Project(plan, plan.modules, plan.model.faults, []);
  }

  /** Makes the mirror equal to the user's tree. */
  private async follow(): Promise<void> {
    const { mirror, sync, host } = this;
    const outside = JSON.stringify(host.sync.outside);
    if (outside === this.openedFor && mirror.isIntact) {
      sync.isBehind(performance.now());
      return sync.apply();
    }
    // With the list of what the build tools looked at, the first import need not run twice.
    const wanted = join(host.mirror.base, ".wanted");
    if (existsSync(wanted)) cpSync(wanted, join(privateFolder(mirror.base), ".wanted"));
    await sync.open();
    this.buildModels.forget();
    [this.openedFor, this.compiledFor] = [outside, undefined];
  }
}

/** The build files that one change has staged. While there are any, its compiles and runs are those of the trial build. */
export class StagedBuild {
  readonly answers = new LRUCache<string, object>({ max: 24 });
  private readonly contents = new Map<string, Buffer | null>();
  private known: { project?: Promise<Project>; job?: Promise<CompileJob> } = {};

  constructor(
    private readonly mirror: Mirror,
    readonly trialBuild: () => TrialBuild,
    private readonly call: Call,
    /** The other files as the change has them, and the project as it is. */
    private readonly around: () => { files: MirrorFiles; project: Project },
  ) {}

  get isActive(): boolean {
    return this.contents.size > 0;
  }

  /** Call it for every change of the staged files, even if none of them is a build file. */
  put(contents: Contents): void {
    this.known = {};
    this.answers.clear();
    for (const [path, content] of contents) {
      if ((content ? hashOf(content) : undefined) === this.mirror.files.get(path)?.hash) this.contents.delete(path);
      else this.contents.set(path, content);
    }
  }

  project(): Promise<Project> {
    return (this.known.project ??= this.trialBuild().load(this.around().files, new Map(this.contents), this.call));
  }

  /** It has ended when the promise resolves. */
  async compiled(): Promise<CompileJob> {
    const start = async (): Promise<CompileJob> =>
      this.trialBuild().compile(await this.project(), this.around().project);
    const job = await (this.known.job ??= start());
    await unlessAborted(job.result, this.call.signal);
    return job;
  }
}
