import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../../base/config.js";
import { Failure } from "../../base/errors.js";
import { jdkAt, type Jdk, type Jdks } from "../../base/jdks.js";
import { buildJdk } from "../../base/levels.js";
import { gradleCommand, gradleScript } from "../../build/gradle/command.js";
import { mavenCommand } from "../../build/maven/command.js";
import type { RuntimeBuild } from "../../build/runtime.js";
import {
  installedGradle,
  jdkForGradle,
  wrapperOf,
  type GradleInstallation,
} from "../../build/invocation/gradle-launchers.js";
import { bundledMaven, installedMaven, type MavenInstallation } from "../../build/invocation/maven-launchers.js";
import type { ToolCommand } from "../../build/invocation/tool-command.js";
import type { Mirror } from "../../files/mirror.js";
import { EventFile } from "../jvm/event-file.js";
import type { RunFolder } from "../jvm/run-folders.js";

export interface ToolSetting {
  config: Config;
  jdks: Jdks;
  mirror: Mirror;
}

/** The JDK that the caller's JAVA_HOME names, where the daemon's names another. */
export function callersJdk({ config }: ToolSetting, env: NodeJS.ProcessEnv): Jdk | undefined {
  if (config.settings.JAVA_EXECUTABLE || !env.JAVA_HOME || env.JAVA_HOME === process.env.JAVA_HOME) return undefined;
  return jdkAt(env.JAVA_HOME);
}

/**
 * One start of a build's Maven or Gradle in a run's copy. Our extension (src/jvm/maven) or init script
 * (src/jvm/gradle) reads its request from the file "request" in `folder`, and appends lines of JSON to "events" there.
 */
export class ToolStart {
  readonly folder: string;
  /** The build's folder in the copy. */
  readonly cwd: string;
  private readonly events: EventFile;

  constructor(
    private readonly setting: ToolSetting,
    private readonly build: RuntimeBuild,
    private readonly runFolder: RunFolder,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.folder = mkdtempSync(join(runFolder.work, "tool-"));
    this.events = new EventFile(join(this.folder, "events"));
    this.cwd = this.inCopy(setting.mirror.absolute(build.folder));
  }

  /** Rewrites the mirror's paths to the copy's. */
  inCopy(text: string): string {
    return text.replaceAll(this.setting.mirror.base, () => this.runFolder.copy.base);
  }

  /** The events that have come since the last call. */
  takeEvents<Event>(): Event[] {
    return this.events.take();
  }

  async maven(request: object, jvmOptions: string[], args: string[]): Promise<ToolCommand> {
    const { config, jdks, mirror } = this.setting;
    const { report, file } = this.build;
    const launcher =
      (report?.launcher as MavenInstallation) ?? installedMaven() ?? (await bundledMaven(config, jdks.server));
    if (!launcher) throw new Failure("run_failed", "The tests need Maven, which is not installed.");
    const poms = (report?.poms ?? [mirror.absolute(file)]).map((pom) => this.inCopy(pom));
    return mavenCommand({
      launcher,
      jdk: callersJdk(this.setting, this.env) ?? report?.jdk ?? buildJdk(jdks),
      jdks,
      config,
      poms,
      folder: this.folder,
      request: { ...request, copy: this.runFolder.copy.base },
      top: report?.top ? this.inCopy(report.top) : this.cwd,
      env: this.env,
      jvmOptions,
      args,
    });
  }

  gradle(script: "plan" | "tests", request: object, jvmOptions: string[], args: string[]): ToolCommand {
    const { config, jdks } = this.setting;
    const { report } = this.build;
    const wrapper = wrapperOf(this.cwd);
    const launcher = (report?.launcher as GradleInstallation) ?? installedGradle(wrapper?.version) ?? wrapper?.launcher;
    if (!launcher) throw new Failure("run_failed", "The tests need Gradle, which is not installed.");
    writeFileSync(join(this.folder, "request"), JSON.stringify(request));
    return gradleCommand({
      launcher: { ...launcher, jar: this.inCopy(launcher.jar) },
      jdk: callersJdk(this.setting, this.env) ?? report?.jdk ?? jdkForGradle(launcher.version, jdks) ?? buildJdk(jdks),
      jdks,
      config,
      env: { ...this.env, JAVA_LSP_FOLDER: this.folder },
      jvmOptions,
      args: ["--quiet", "--continue", "--init-script", gradleScript(script), ...args],
    });
  }
}
