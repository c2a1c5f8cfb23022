import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, posix } from "node:path";
import type { Config } from "../base/config.js";
import { childrenOf, isInside } from "../base/folders.js";
import { hashOfJson } from "../base/hash.js";
import { digestOf } from "../base/java-programs.js";
import type { Jdks } from "../base/jdks.js";
import type { ToolBuild } from "../files/builds.js";
import type { Mirror } from "../files/mirror.js";
import { statOrNothing } from "../files/stamp.js";
import type { Sync } from "../files/sync.js";
import { gradleArguments, gradleScript } from "./gradle/command.js";
import { runGradle } from "./gradle/run.js";
import { mavenArguments } from "./maven/command.js";
import { runMaven, type MavenBuild } from "./maven/run.js";
import { recordReads, type Reads } from "./reads.js";
import { gradleUserHome, installedGradle } from "./invocation/gradle-launchers.js";
import { installedMaven, userSettings } from "./invocation/maven-launchers.js";
import type { BuildReport, Refusal } from "./invocation/report.js";
import { OutOfTime, type ToolRun } from "./invocation/tool-run.js";
import { toolVariables } from "./variables.js";

export interface ModelAnswer {
  result: BuildReport | Refusal;
  /** What the tool read, and what we did to start it. */
  reads: Reads;
  isRecorded: boolean;
  /** Whether the tool may have read more than `reads` lists. */
  isPartial: boolean;
}

const nothing: Reads = {
  files: [],
  probed: [],
  listed: [],
  variables: [],
  programs: [],
  passed: [],
  written: [],
};

/** Runs a build's tool in the mirror, and tells what its answer depends on. */
export class Asker {
  private tools: Partial<Record<ToolBuild["kind"], string>> = {};

  constructor(
    private readonly mirror: Mirror,
    private readonly sync: Sync,
    private readonly jdks: Jdks,
    private readonly config: Config,
  ) {}

  /** Makes the next `setupOf` look for the installed tools again. */
  forget(): void {
    this.tools = {};
  }

  /** A hash of how the tool would be started: its installation, our extension or script, its arguments and the poms. */
  setupOf(build: ToolBuild): string {
    const { jdks, config, mirror } = this;
    const { kind } = build;
    this.tools[kind] ??= hashOfJson([
      jdks,
      digestOf({ name: "reads" }),
      kind === "maven"
        ? [digestOf({ name: "maven" }), installedMaven()?.start, mavenArguments(config)]
        : [readFileSync(gradleScript("model"), "utf8"), installedGradle(undefined), gradleArguments(config)],
    ]);
    if (kind === "gradle") return this.tools[kind];
    const { top, poms } = this.mavenBuildOf(build);
    return hashOfJson([this.tools[kind], mirror.pathsAmong([top, ...poms])]);
  }

  async ask(build: ToolBuild, run: ToolRun): Promise<BuildReport | Refusal> {
    try {
      return await (build.kind === "maven" ? runMaven(run, this.mavenBuildOf(build)) : runGradle(run));
    } catch (error) {
      if (error instanceof OutOfTime) return { failure: error.message };
      throw error;
    }
  }

  async askAndRecord(build: ToolBuild, run: ToolRun): Promise<ModelAnswer> {
    const { config, jdks, mirror } = this;
    const recording = await recordReads(config, jdks, run.scratch).catch(() => undefined);
    const result = await this.ask(build, { ...run, jvmOptions: recording?.jvmOptions });
    const recorded = recording?.finish();
    const reads = recorded ?? nothing;
    // The mirror is no git repository, so git finds nothing to read.
    const isPartial = !recorded || reads.programs.some((program) => program !== "git");
    // Our own programs and jdtls's Maven lie in the cache, and are no inputs. These folders may be links.
    const own = [
      config.folders.cache,
      ...childrenOf(config.folders.cache).filter((each) => /[\\/](classes|jdtls)$/.test(each)),
    ].flatMap((folder) => [folder, realpathSync.native(folder)]);
    const isInput = (path: string): boolean =>
      mirror.pathOf(path) !== undefined || !own.some((folder) => isInside(folder, path));
    const passed = isPartial ? reads.passed.filter((path) => this.isUsersFile(path)) : [];
    return {
      result,
      isRecorded: recorded !== undefined,
      isPartial,
      reads: {
        ...reads,
        files: [...new Set([...reads.files, ...this.startFilesOf(build), ...passed])].filter(isInput),
        probed: reads.probed.filter(isInput),
        listed: reads.listed.filter(isInput),
        // Another program inherits every variable.
        variables: [...new Set([...toolVariables[build.kind], ...(isPartial ? ["*"] : reads.variables)])],
      },
    };
  }

  /** Whether the user has a file at this path, or at the one that it stands for in the mirror. */
  private isUsersFile(absolute: string): boolean {
    const path = this.mirror.pathOf(absolute);
    return statOrNothing(path === undefined ? absolute : join(this.config.root, path))?.isFile() ?? false;
  }

  /**
   * The files that are always inputs. We read most of them ourselves, in place of the tool's start script. The rest
   * must count even if recording fails.
   */
  private startFilesOf(build: ToolBuild): string[] {
    const own = this.mirror.absolute(build.file);
    if (build.kind === "maven") {
      const { top } = this.mavenBuildOf(build);
      const options = ["jvm.config", "wrapper/maven-wrapper.properties"].map((name) => join(top, ".mvn", name));
      return [own, userSettings, ...options];
    }
    const wrapper = this.mirror.absolute(`${build.folder}/gradle/wrapper/gradle-wrapper`);
    return [own, join(gradleUserHome(), "gradle.properties"), `${wrapper}.properties`, `${wrapper}.jar`];
  }

  private mavenBuildOf({ file, folder }: ToolBuild): MavenBuild {
    const { mirror, sync } = this;
    const poms = [file, ...sync.outside.poms].map((pom) => mirror.absolute(pom));
    const outermost = sync.outside.files.findLast((each) => /^[./]+pom\.xml$/.test(each));
    const holders = ["../../..", "../..", "..", "."].map((up) => posix.join(folder, up));
    const withOptions = holders.findLast(
      (each) => existsSync(mirror.absolute(`${each}/.mvn`)) && mirror.pathOf(mirror.absolute(each)) !== undefined,
    );
    return { poms, top: mirror.absolute(withOptions ?? (outermost ? posix.dirname(outermost) : folder)) };
  }
}
