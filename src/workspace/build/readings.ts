import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import type { Config } from "../../base/config.js";
import { remove, writeWhole } from "../../base/files.js";
import { privateFolder, rootKey } from "../../base/folders.js";
import { digestOf } from "../../javac/programs.js";
import type { Jdks } from "../../jdtls/jdks.js";
import { isJar, isJava } from "../mirror/exclusions.js";
import { hashOf, textIn, type Mirror } from "../mirror/mirror.js";
import { statOrNothing } from "../mirror/stamp.js";
import type { Sync } from "../mirror/sync.js";
import type { Shelf } from "../shelf.js";
import { emptyPom, fetchJars } from "./artifacts.js";
import { generating } from "./generators.js";
import { gradleArguments } from "./gradle/command.js";
import { initScript } from "./gradle/init-script.js";
import { gradleUserHome } from "./gradle/launchers.js";
import { runGradle } from "./gradle/run.js";
import { mavenArguments } from "./maven/command.js";
import { installedMaven, userSettings } from "./maven/launchers.js";
import { runMaven } from "./maven/run.js";
import type { Refusal, Report, ReportedProject } from "./report.js";
import { SharedReadings } from "./shared-readings.js";
import { isUnder } from "./source-roots.js";
import { OutOfTime, type ToolRun } from "./tool-run.js";

/** A build whose tool is to be asked. */
export interface ToolBuild {
  kind: "maven" | "gradle";
  folder: string;
  file: string;
}

export interface Reading extends Partial<Refusal> {
  /** The hash of what the tool read. */
  inputs: string;
  /** After a failure, the last good one if there is any. */
  report?: Report;
  /** The folders that its generators and other compilers filled. */
  filled: string[];
}

const buildFiles = {
  maven: /(^|\/)([\w.-]*pom[\w.-]*\.xml$|\.mvn\/)/,
  gradle:
    /\.(gradle|gradle\.kts|lockfile)$|(^|\/)(gradle\.properties$|versions\.(props|lock)$|(gradle|buildSrc|build-logic)\/)|\.versions\.toml$/,
};

/** Keeps each build's report until something that its tool read changes, also across restarts, branches and worktrees. */
export class Readings {
  private readonly held = new Map<string, Reading>();
  private readonly shared: SharedReadings;
  private tools: Record<ToolBuild["kind"], unknown> | undefined;

  constructor(
    private readonly mirror: Mirror,
    private readonly sync: Sync,
    private readonly jdks: Jdks,
    private readonly config: Config,
    shelf: Shelf,
  ) {
    this.shared = new SharedReadings(shelf, mirror);
  }

  /** Has failures tried again, since their cause may have been the network. */
  forget(): void {
    this.held.clear();
    this.tools = undefined;
  }

  async read(build: ToolBuild, signal: AbortSignal, onRun: () => void): Promise<Reading> {
    const { mirror, sync, jdks, config } = this;
    const held = this.held.get(build.folder);
    if (held && held.inputs === this.inputsOf(build, held)) return held;
    const shelf = privateFolder(join(mirror.base, ".models"));
    const file = join(shelf, `${rootKey(mirror.absolute(build.folder))}.json`);
    let reading = existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as Reading) : { inputs: "", filled: [] };
    if (reading.inputs !== this.inputsOf(build, reading) || !this.isComplete(reading)) {
      const key = this.sharingKeyOf(build);
      const fits = (other: Reading): boolean => other.inputs === this.inputsOf(build, other) && this.isComplete(other);
      const borrow = key === undefined ? undefined : this.shared.find(key, fits);
      if (!borrow) onRun();
      const last = reading.report;
      // What the last run generated is about to be cleared.
      if (last) writeWhole(file, JSON.stringify({ ...reading, inputs: "" }));
      const scratch = mkdtempSync(join(shelf, "run-"));
      const run = { folder: mirror.absolute(build.folder), scratch, jdks, config, signal, env: process.env };
      const ask = borrow ?? ((): Promise<Report | Refusal> => this.ask(build, run));
      const { result, filled } = await generating(mirror, sync, build.folder, reading, ask).finally(() =>
        remove(scratch),
      );
      reading =
        "failure" in result ? { ...result, inputs: "", report: last, filled } : { inputs: "", report: result, filled };
      reading.inputs = this.inputsOf(build, reading);
      writeWhole(file, JSON.stringify(reading));
      // The files may have changed while the tool read them.
      if (key !== undefined && !borrow && key === this.sharingKeyOf(build) && this.isComplete(reading))
        this.shared.keep(key, { ...reading, report: reading.report! }, shelf);
    }
    this.held.set(build.folder, reading);
    return reading;
  }

  /** Jars that a run needs, through the repositories of a build or, for a plain folder, Maven's usual ones. */
  jars(build: ToolBuild | undefined, wanted: string[], signal: AbortSignal): Promise<string[]> {
    const { mirror, jdks, config } = this;
    return fetchJars(wanted, config.folders.cache, ({ scratch, fetch }) => {
      const folder = build ? mirror.absolute(build.folder) : scratch;
      const run = { folder, scratch, fetch, jdks, config, signal, env: process.env };
      return build ? this.ask(build, run) : runMaven(run, { poms: [emptyPom(scratch)], top: scratch });
    });
  }

  private async ask({ kind, file, folder }: ToolBuild, run: ToolRun): Promise<Report | Refusal> {
    const { mirror, sync } = this;
    const poms = [file, ...sync.outside.poms].map((pom) => mirror.absolute(pom));
    const outermost = sync.outside.files.findLast((each) => /^[./]+pom\.xml$/.test(each));
    const holders = ["../../..", "../..", "..", "."].map((up) => posix.join(folder, up));
    const withOptions = holders.findLast(
      (each) => existsSync(mirror.absolute(`${each}/.mvn`)) && mirror.pathOf(mirror.absolute(each)) !== undefined,
    );
    const top = mirror.absolute(withOptions ?? (outermost ? posix.dirname(outermost) : folder));
    try {
      return await (kind === "maven" ? runMaven(run, { poms, top }) : runGradle(run));
    } catch (error) {
      if (error instanceof OutOfTime) return { failure: error.message };
      throw error;
    }
  }

  /** Undefined for a build that reaches outside the root. Gradle names a project by its folder unless it is told a name. */
  private sharingKeyOf(build: ToolBuild): string | undefined {
    const { mirror, sync } = this;
    if (sync.outside.files.length + sync.outside.folders.length > 0) return undefined;
    const isNamed = build.kind === "maven" || textIn(mirror.root, build.file).includes("rootProject.name");
    const name = isNamed ? "" : basename(mirror.absolute(build.folder));
    return `${build.file} ${name} ${this.inputsOf(build, { inputs: "", filled: [] })}`;
  }

  /** The tools clean their caches from time to time. */
  private isComplete({ report, failure }: Reading): boolean {
    const isWhole = ({ missing, failed, unread, coordinates }: ReportedProject): boolean =>
      !unread &&
      Object.keys({ ...missing, ...failed }).length === 0 &&
      Object.keys(coordinates).every((path) => this.mirror.pathOf(path) !== undefined || existsSync(path));
    return !failure && report !== undefined && report.projects.every(isWhole);
  }

  private inputsOf({ kind, folder }: ToolBuild, reading: Reading): string {
    const { jdks, config } = this;
    this.tools ??= {
      maven: [
        digestOf({ name: "maven" }),
        installedMaven()?.start,
        mavenArguments(config),
        process.env.MAVEN_OPTS,
        process.env.MAVEN_ARGS,
      ],
      gradle: [initScript, gradleArguments(config), process.env.GRADLE_OPTS, process.env.JAVA_OPTS],
    };
    const feedsGenerator = this.generatorInputs(reading);
    const files = [...this.mirror.files]
      .filter(([path, { generated }]) => !generated && (isUnder(folder, path) || !isUnder(".", path)))
      .flatMap(([path, { hash }]) =>
        isJar(path) ? [path] : buildFiles[kind].test(path) || feedsGenerator(path) ? [`${path} ${hash}`] : [],
      );
    const libraries = (reading.report?.projects ?? []).flatMap(({ coordinates }) => Object.keys(coordinates));
    const outer = [
      kind === "maven" ? userSettings : join(gradleUserHome(), "gradle.properties"),
      // A snapshot that is installed again may have other dependencies.
      ...new Set(libraries.filter((path) => path.includes("-SNAPSHOT") && this.mirror.pathOf(path) === undefined)),
    ].map((path) => statOrNothing(path)?.mtimeMs);
    return hashOf(Buffer.from(JSON.stringify([this.tools[kind], jdks, outer, files.sort()])));
  }

  /** Java sources never count, and resources only in a module whose generators have been seen at work. */
  private generatorInputs({ report, filled }: Reading): (path: string) => boolean {
    const local = (paths: string[]): string[] => this.mirror.pathsAmong(paths);
    const projects = (report?.projects ?? []).filter(({ inputs }) => inputs.length > 0);
    const roots = local((report?.projects ?? []).flatMap(({ sets }) => sets.flatMap((set) => set.roots)));
    const watched = projects.map(({ inputs, sets, buildDir, failed }) => {
      const [output = ""] = local([buildDir]);
      const isAtWork = Object.keys(failed).length > 0 || filled.some((folder) => isUnder(output, folder));
      return { inputs: local(inputs), idle: isAtWork ? [] : local(sets.flatMap(({ resources }) => resources)) };
    });
    return (path) => {
      const holds = (folder: string): boolean => isUnder(folder, path);
      if (watched.length === 0 || /\.(md|adoc)$/.test(path) || (isJava(path) && roots.some(holds))) return false;
      return watched.some(({ inputs, idle }) => inputs.some(holds) && !idle.some(holds));
    };
  }
}
