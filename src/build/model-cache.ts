/**
 * Keeps each build's reading until something that its tool read changes, also across restarts, branches and worktrees.
 *
 * A reading is looked for in memory, then beside the mirror, then among those of the repository's other worktrees. If
 * none holds, the tool runs. It may look for a file that the user has and the mirror lacks. That file is then mirrored,
 * the new reading no longer holds, and the tool runs again.
 */
import { randomUUID } from "node:crypto";
import { existsSync, mkdtempSync } from "node:fs";
import { basename, join } from "node:path";
import type { Config } from "../base/config.js";
import { remove, writeWhole } from "../base/files.js";
import { privateFolder, rootKey } from "../base/folders.js";
import type { Jdks } from "../base/jdks.js";
import { textIn, type Mirror } from "../files/mirror.js";
import type { RepositoryCache } from "../files/repository-cache.js";
import type { Sync } from "../files/sync.js";
import { emptyPom, fetchJars } from "./artifacts.js";
import { Asker, type ToolBuild } from "./asking.js";
import type { CachedBuildModel, Leftovers } from "./cached-model.js";
import { generating } from "./generators.js";
import { DiskState, MirrorState } from "./input-states.js";
import { changeable, includeSource, inputsOf, lookedAt, stillHold, type Input } from "./inputs.js";
import { runMaven } from "./maven/run.js";
import { seal, unseal, type Sealed } from "./sealed.js";
import { SharedBuildModels } from "./shared-models.js";
import type { ReportedProject } from "./tools/report.js";

export type { CachedBuildModel, ToolBuild };

/** The leftovers must be cleared even when the variables have changed, so they lie outside the seal. */
type Stored = Leftovers & { sealed?: Sealed };

/** What is known of a build's last run. */
type Last = Leftovers & Partial<CachedBuildModel>;

/** Each run but the last has found more files that the mirror lacked, or has seen the tree change under it. */
const mostRuns = 6;

export class BuildModelCache {
  /** By the build's folder, each with those of its inputs outside the mirror that every call checks. */
  private readonly held = new Map<string, { reading: CachedBuildModel; watched: Input[] }>();
  private readonly disk = new DiskState();
  private readonly shared: SharedBuildModels;
  private readonly asker: Asker;

  constructor(
    private readonly mirror: Mirror,
    private readonly sync: Sync,
    private readonly jdks: Jdks,
    private readonly config: Config,
    shelf: RepositoryCache,
  ) {
    this.shared = new SharedBuildModels(shelf, mirror);
    this.asker = new Asker(mirror, sync, jdks, config);
    sync.hasOtherChanges = () => this.areOutdated;
  }

  /** Whether something has changed that a tool read outside the mirror. */
  get areOutdated(): boolean {
    return [...this.held.values()].some(({ watched }) =>
      watched.some(([look, path, state]) => this.disk.stateOf(look, path) !== state),
    );
  }

  /** Whether a tool read this Java source. */
  haveRead(path: string): boolean {
    return [...this.held.values()].some(({ reading }) => includeSource(reading.inputs, path));
  }

  /** Has failures tried again, since their cause may have been the network. */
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
    const held = this.held.get(build.folder)?.reading;
    if (held && this.holds(build, held)) return held;
    const last = held ?? this.load(build);
    const isKept = !held && isReading(last) && this.isComplete(last) && this.holds(build, last);
    const reading = isKept ? last : await this.renew(build, last, signal, onRun);
    this.held.set(build.folder, { reading, watched: changeable(reading.inputs) });
    return reading;
  }

  /** Jars that a run needs, through the repositories of a build or, for a plain folder, Maven's usual ones. */
  jars(build: ToolBuild | undefined, wanted: string[], signal: AbortSignal): Promise<string[]> {
    const { mirror, jdks, config } = this;
    return fetchJars(wanted, config.folders.cache, ({ scratch, fetch }) => {
      const folder = build ? mirror.absolute(build.folder) : scratch;
      const run = { folder, scratch, fetch, jdks, config, signal, env: process.env };
      return build ? this.asker.ask(build, run) : runMaven(run, { poms: [emptyPom(scratch)], top: scratch });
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
    // Whatever was worked out for this revision used the last reading.
    mirror.revision++;
    const borrowed = await this.borrow(build, first);
    for (let runs = 0, last: Last = borrowed ?? first; ; runs++) {
      if (runs === 0 && borrowed && this.holds(build, borrowed)) return this.store(build, borrowed);
      onRun();
      const reading = await this.run(build, last, signal, runs === 0);
      last = this.store(build, reading);
      await sync.want(build.folder, lookedAt(reading, mirror), "also");
      const holds = this.holds(build, reading);
      if (!holds && runs + 1 < mostRuns) continue;
      // After a failure, the last good report still needs its files.
      if (reading.failure === undefined) await sync.want(build.folder, lookedAt(reading, mirror), "only");
      const key = this.sharingKeyOf(build);
      if (holds && key !== undefined && this.isComplete(reading)) this.shared.keep(key, reading, this.folder);
      return reading;
    }
  }

  private async borrow(build: ToolBuild, last: Last): Promise<CachedBuildModel | undefined> {
    const { mirror, sync } = this;
    const key = this.sharingKeyOf(build);
    for (const { reading, copyFiles } of key === undefined ? [] : this.shared.under(key)) {
      if (!this.isComplete(reading)) continue;
      // It must be compared with files that the mirror may lack so far.
      await sync.want(build.folder, lookedAt(reading, mirror), "also");
      if (!this.holds(build, reading)) continue;
      const { filled } = await generating(mirror, sync, build.folder, last, () => {
        copyFiles();
        return Promise.resolve({ result: reading.report! });
      });
      return { ...reading, filled };
    }
    return undefined;
  }

  private async run(build: ToolBuild, last: Last, signal: AbortSignal, isFirst: boolean): Promise<CachedBuildModel> {
    const { mirror, sync, jdks, config, asker } = this;
    const { folder } = build;
    const scratch = mkdtempSync(join(this.folder, "run-"));
    const run = { folder: mirror.absolute(folder), scratch, jdks, config, signal, env: process.env };
    const [setup, before] = [asker.setupOf(build), new MirrorState(mirror)];
    // A file that changes during every run, such as one that the build's own programs write, must not keep it running.
    const startedAt = isFirst ? Date.now() : Infinity;
    const { result, reads, isRecorded, isPartial, filled } = await generating(mirror, sync, folder, last, () =>
      asker.askAndRecord(build, run),
    ).finally(() => remove(scratch));
    const [report, refusal] = "failure" in result ? [last.report, result] : [result, {}];
    const outputs = report ? mirror.pathsAmong(report.projects.map(({ buildDir }) => buildDir)) : last.outputs;
    const finished = { folder, reads, isPartial, report, outputs, filled, before, startedAt };
    const inputs = inputsOf(finished, mirror, this.disk);
    // The last good report may hold the values of the variables that it was made with.
    const variables = [...new Set([...reads.variables, ...("failure" in result ? (last.variables ?? []) : [])])];
    return { ...refusal, key: randomUUID(), setup, inputs, variables, isRecorded, report, outputs, filled };
  }

  private holds(build: ToolBuild, { setup, inputs }: CachedBuildModel): boolean {
    return setup === this.asker.setupOf(build) && stillHold(inputs, new MirrorState(this.mirror), this.disk);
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
    const sealed = isReading(last) ? seal(JSON.stringify(last), last.variables, process.env) : undefined;
    writeWhole(join(this.folder, this.fileNameOf(build)), JSON.stringify({ outputs, filled, sealed } satisfies Stored));
    return last;
  }

  /** Undefined for a build that reaches outside the root. Gradle names a project by its folder unless it is told a name. */
  private sharingKeyOf(build: ToolBuild): string | undefined {
    const { mirror, sync } = this;
    if (sync.outside.files.length + sync.outside.folders.length > 0) return undefined;
    const isNamed = build.kind === "maven" || textIn(mirror.root, build.file).includes("rootProject.name");
    const name = isNamed ? "" : basename(mirror.absolute(build.folder));
    return `${build.file} ${name} ${mirror.files.get(build.file)?.hash} ${this.asker.setupOf(build)}`;
  }

  /** The tools clean their caches from time to time. */
  private isComplete({ report, failure, isRecorded }: CachedBuildModel): boolean {
    const isWhole = ({ missing, failed, unread, coordinates }: ReportedProject): boolean =>
      !unread &&
      Object.keys({ ...missing, ...failed }).length === 0 &&
      Object.keys(coordinates).every((path) => this.mirror.pathOf(path) !== undefined || existsSync(path));
    return isRecorded && !failure && report !== undefined && report.projects.every(isWhole);
  }
}

function isReading(last: Last): last is CachedBuildModel {
  return last.key !== undefined;
}
