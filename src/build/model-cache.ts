/**
 * Keeps each build's model until something that its tool read changes, also across restarts, branches and worktrees.
 *
 * A model is looked for in memory, then beside the mirror, then among those of the repository's other worktrees. If
 * none is still valid, the tool runs. It may look for a file that the user has and the mirror lacks. That file is then
 * mirrored, which makes the new model invalid, and the tool runs again.
 */
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Config } from "../base/config.js";
import { textIn, withScratch, writeWhole } from "../base/files.js";
import { privateFolder, rootKey } from "../base/folders.js";
import type { Jdks } from "../base/jdks.js";
import type { ToolBuild } from "../files/builds.js";
import type { Mirror, MirrorFiles } from "../files/mirror.js";
import type { RepositoryCache } from "../files/repository-cache.js";
import type { Sync } from "../files/sync.js";
import { fetchJars, type Fetcher } from "./artifacts.js";
import { Asker } from "./asking.js";
import { generating } from "./generators.js";
import { MirrorState, stateOnDisk } from "./input-states.js";
import {
  changeable,
  includeSource,
  inputsOf,
  lookedAt,
  stillHold,
  type CachedBuildModel,
  type Input,
  type Leftovers,
} from "./inputs.js";
import { runMaven } from "./maven/run.js";
import { seal, unseal, type Sealed } from "./sealed.js";
import { SharedBuildModels } from "./shared-models.js";
import type { ReportedProject } from "./invocation/report.js";

/** The leftovers must be cleared even when the variables have changed, so they are stored outside the sealed text. */
type Stored = Leftovers & { sealed?: Sealed };

/** What is known of a build's last run. */
type Last = Leftovers & Partial<CachedBuildModel>;

/**
 * The limit on runs for one model. The tool runs again if it looked for files that the mirror lacked, or if the tree
 * changed while it ran.
 */
const mostRuns = 6;

export class BuildModelCache {
  /** By the build's folder, each with those of its inputs outside the mirror that every call checks. */
  private readonly held = new Map<string, { model: CachedBuildModel; watched: Input[] }>();
  private readonly shared: SharedBuildModels;
  private readonly asker: Asker;

  constructor(
    private readonly mirror: Mirror,
    private readonly sync: Sync,
    private readonly jdks: Jdks,
    private readonly config: Config,
    repositoryCache: RepositoryCache,
  ) {
    this.shared = new SharedBuildModels(repositoryCache, mirror);
    this.asker = new Asker(mirror, sync, jdks, config);
    sync.hasOtherChanges = () => this.areOutdated;
  }

  /** Whether something has changed that a tool read outside the mirror. */
  get areOutdated(): boolean {
    return [...this.held.values()].some(({ watched }) =>
      watched.some(([look, path, state]) => stateOnDisk(look, path) !== state),
    );
  }

  /** Whether a tool read this Java source. */
  haveRead(path: string): boolean {
    return [...this.held.values()].some(({ model }) => includeSource(model.inputs, path));
  }

  /** Whether a tool read this file, or may have. */
  dependsOnFile(path: string): boolean {
    return !this.wouldHold({ files: new Map(this.mirror.files).set(path, { hash: "other", generated: false }) });
  }

  /** Whether every model would stay valid if the mirror held these files. */
  wouldHold({ files }: Pick<MirrorFiles, "files">): boolean {
    const state = new MirrorState(this.mirror, files);
    return [...this.held.values()].every(({ model }) => stillHold({ ...model.inputs, outside: [] }, state));
  }

  /** Makes failed builds run again, since the cause may have been the network. */
  forget(): void {
    this.held.clear();
    this.asker.forget();
  }

  /** Drops the builds that are gone. */
  async keepOnly(folders: string[]): Promise<void> {
    for (const folder of this.held.keys()) if (!folders.includes(folder)) this.held.delete(folder);
    await this.sync.wantOnly(folders);
  }

  async read(build: ToolBuild, signal: AbortSignal, onRun: () => void): Promise<CachedBuildModel> {
    const held = this.held.get(build.folder)?.model;
    if (held && this.holds(build, held)) return held;
    const last = held ?? this.load(build);
    const isKept = !held && isModel(last) && this.isComplete(last) && this.holds(build, last);
    const model = isKept ? last : await this.renew(build, last, signal, onRun);
    this.held.set(build.folder, { model, watched: changeable(model.inputs) });
    return model;
  }

  /** Jars that a run needs, through the repositories of a build or, for a plain folder, Maven's usual ones. */
  jars(build: ToolBuild | undefined, wanted: string[], signal: AbortSignal): Promise<string[]> {
    return fetchJars(wanted, this.config.folders.cache, this.fetcherFor(build, signal));
  }

  fetcherFor(build: ToolBuild | undefined, signal: AbortSignal): Fetcher {
    const { mirror, jdks, config } = this;
    return (fetch) =>
      withScratch(config.folders.cache, (scratch) => {
        const folder = build ? mirror.absolute(build.folder) : scratch;
        const run = { folder, scratch, fetch, jdks, config, signal, env: process.env };
        return build ? this.asker.ask(build, run) : runMaven(run, { poms: [], top: scratch });
      });
  }

  private async renew(
    build: ToolBuild,
    first: Last,
    signal: AbortSignal,
    onRun: () => void,
  ): Promise<CachedBuildModel> {
    const { mirror, sync } = this;
    // What the last run generated is about to be cleared.
    this.store(build, { ...first, setup: "" });
    // Whatever was worked out for this revision used the old model.
    mirror.revision++;
    const borrowed = await this.borrow(build, first);
    for (let runs = 0, last: Last = borrowed ?? first; ; runs++) {
      if (runs === 0 && borrowed && this.holds(build, borrowed)) return this.store(build, borrowed);
      onRun();
      const model = await this.run(build, last, signal, runs === 0);
      last = this.store(build, model);
      await sync.want(build.folder, lookedAt(model, mirror), "also");
      const holds = this.holds(build, model);
      if (!holds && runs + 1 < mostRuns) continue;
      // After a failure, the last good report still needs its files.
      if (model.failure === undefined) await sync.want(build.folder, lookedAt(model, mirror), "only");
      const key = this.sharingKeyOf(build);
      if (holds && key !== undefined && this.isComplete(model)) await this.shared.keep(key, model, this.folder);
      return model;
    }
  }

  private async borrow(build: ToolBuild, last: Last): Promise<CachedBuildModel | undefined> {
    const { mirror, sync } = this;
    const key = this.sharingKeyOf(build);
    for (const { model, copyFiles } of key === undefined ? [] : this.shared.under(key)) {
      if (!this.isComplete(model)) continue;
      // The model's inputs must be compared with files that the mirror may still lack.
      await sync.want(build.folder, lookedAt(model, mirror), "also");
      if (!this.holds(build, model)) continue;
      const { filled } = await generating(mirror, sync, build.folder, last, () => {
        copyFiles();
        return Promise.resolve({ result: model.report! });
      });
      return { ...model, filled };
    }
    return undefined;
  }

  private async run(build: ToolBuild, last: Last, signal: AbortSignal, isFirst: boolean): Promise<CachedBuildModel> {
    const { mirror, sync, jdks, config, asker } = this;
    const { folder } = build;
    const run = { folder: mirror.absolute(folder), jdks, config, signal, env: process.env };
    const [setup, before] = [asker.setupOf(build), new MirrorState(mirror)];
    // A file that changes during every run, such as one that the build's own programs write, must not keep it running.
    const startedAt = isFirst ? Date.now() : Infinity;
    const { result, reads, isRecorded, isPartial, filled } = await generating(mirror, sync, folder, last, () =>
      withScratch(this.folder, (scratch) => asker.askAndRecord(build, { ...run, scratch })),
    );
    const [report, refusal] = "failure" in result ? [last.report, result] : [result, {}];
    const outputs = report ? mirror.pathsAmong(report.projects.map(({ buildDir }) => buildDir)) : last.outputs;
    const finished = { folder, reads, isPartial, report, outputs, filled, before, startedAt };
    const inputs = inputsOf(finished, mirror);
    // The last good report may hold the values of the variables that it was made with.
    const variables = [...new Set([...reads.variables, ...("failure" in result ? (last.variables ?? []) : [])])];
    return { ...refusal, key: randomUUID(), setup, inputs, variables, isRecorded, report, outputs, filled };
  }

  private holds(build: ToolBuild, { setup, inputs }: CachedBuildModel): boolean {
    return setup === this.asker.setupOf(build) && stillHold(inputs, new MirrorState(this.mirror));
  }

  private get folder(): string {
    return privateFolder(join(this.mirror.base, ".readings"));
  }

  private fileNameOf({ folder }: ToolBuild): string {
    return `${rootKey(this.mirror.absolute(folder))}.json`;
  }

  private load(build: ToolBuild): Last {
    const text = textIn(this.folder, this.fileNameOf(build));
    const { sealed, ...leftovers } = (text ? JSON.parse(text) : { outputs: [], filled: [] }) as Stored;
    const json = sealed && unseal(sealed, process.env);
    return json ? (JSON.parse(json) as CachedBuildModel) : leftovers;
  }

  private store<T extends Last>(build: ToolBuild, last: T): T {
    const { outputs, filled } = last;
    const sealed = isModel(last) ? seal(JSON.stringify(last), last.variables, process.env) : undefined;
    writeWhole(join(this.folder, this.fileNameOf(build)), JSON.stringify({ outputs, filled, sealed } satisfies Stored));
    return last;
  }

  /**
   * The key under which worktrees share a model. Undefined for a build that reaches outside the root. It includes the
   * folder's name where Gradle names the project after its folder.
   */
  private sharingKeyOf(build: ToolBuild): string | undefined {
    const { mirror, sync } = this;
    if (sync.outside.files.length + sync.outside.folders.length > 0) return undefined;
    const isNamed = build.kind === "maven" || textIn(mirror.root, build.file).includes("rootProject.name");
    const name = isNamed ? "" : basename(mirror.absolute(build.folder));
    return `${build.file} ${name} ${mirror.files.get(build.file)?.hash} ${this.asker.setupOf(build)}`;
  }

  /**
   * Whether the model was recorded, has no failures, and its jars still exist. The tools clean their caches from time
   * to time.
   */
  private isComplete({ report, failure, isRecorded }: CachedBuildModel): boolean {
    const isWhole = ({ missing, failed, unread, coordinates }: ReportedProject): boolean =>
      !unread &&
      Object.keys({ ...missing, ...failed }).length === 0 &&
      Object.keys(coordinates).every((path) => this.mirror.pathOf(path) !== undefined || existsSync(path));
    return isRecorded && !failure && report !== undefined && report.projects.every(isWhole);
  }
}

function isModel(last: Last): last is CachedBuildModel {
  return last.key !== undefined;
}
