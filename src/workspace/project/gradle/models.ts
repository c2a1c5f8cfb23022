import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { privateFolder, rootKey } from "../../../base/folders.js";
import { overlay, type JavaSettings } from "../../../jdtls/initialize.js";
import type { Jdks } from "../../../jdtls/jdks.js";
import { isJar } from "../../exclusions.js";
import { hashOf, type Mirror } from "../../mirror.js";
import { statOrNothing } from "../../stamp.js";
import { isUnder } from "../source-roots.js";
import { initScript } from "./init-script.js";
import { gradleUserHome } from "./launchers.js";
import { runGradle, type GradleModel } from "./run.js";

export interface Reading {
  /** The hash of what Gradle read. */
  inputs: string;
  /** After a failure, the last good one if there is any. */
  model?: GradleModel;
  failure?: string;
}

const input =
  /\.(gradle|gradle\.kts|lockfile)$|(^|\/)(gradle\.properties$|versions\.(props|lock)$|(gradle|buildSrc|build-logic)\/)|\.versions\.toml$/;

/** The settings by which jdtls's users pass arguments to Gradle hold for our run of it too. */
export function gradleArguments(settings: JavaSettings): string[] {
  type Given = { java?: { import?: { gradle?: { arguments?: string | string[]; offline?: { enabled?: boolean } } } } };
  const { arguments: given = [], offline } = (overlay({}, settings) as Given).java?.import?.gradle ?? {};
  const args = typeof given === "string" ? given.split(/\s+/).filter(Boolean) : given;
  return [...args, ...(offline?.enabled ? ["--offline"] : [])];
}

/** Keeps each Gradle build's model until one of its build files changes, also across restarts. */
export class GradleModels {
  private readonly readings = new Map<string, Reading>();

  constructor(
    private readonly mirror: Mirror,
    private readonly jdks: Jdks,
    private readonly args: string[],
  ) {}

  /** Has failures tried again, since their cause may have been the network. */
  forget(): void {
    this.readings.clear();
  }

  async read(folder: string, signal: AbortSignal, onRun: () => void): Promise<Reading> {
    const { mirror, jdks, args } = this;
    const inputs = this.inputsOf(folder);
    const held = this.readings.get(folder);
    if (held?.inputs === inputs) return held;
    const scratch = join(mirror.base, ".gradle-models");
    const file = join(privateFolder(scratch), `${rootKey(mirror.absolute(folder))}.json`);
    const stored = this.stored(file);
    let reading: Reading = stored ?? { inputs: "" };
    if (reading.inputs !== inputs || !this.isComplete(reading.model!)) {
      onRun();
      const result = await runGradle({ folder: mirror.absolute(folder), scratch, jdks, args, signal });
      reading =
        typeof result === "string" ? { inputs, model: stored?.model, failure: result } : { inputs, model: result };
      if (!reading.failure) writeFileSync(file, JSON.stringify(reading));
    }
    this.readings.set(folder, reading);
    return reading;
  }

  private stored(file: string): Reading | undefined {
    try {
      return JSON.parse(readFileSync(file, "utf8")) as Reading;
    } catch {
      return undefined;
    }
  }

  /** Gradle cleans its caches from time to time. */
  private isComplete({ projects }: GradleModel): boolean {
    const files = projects.flatMap(({ sets }) => sets.flatMap((set) => [...set.classpath, ...set.processors]));
    const isThere = (path: string): boolean => this.mirror.pathOf(path) !== undefined || existsSync(path);
    return projects.every(({ missing }) => Object.keys(missing).length === 0) && [...new Set(files)].every(isThere);
  }

  private inputsOf(folder: string): string {
    const files = [...this.mirror.files]
      .filter(([path]) => isUnder(folder, path) || !isUnder(".", path))
      .flatMap(([path, { hash }]) => (isJar(path) ? [path] : input.test(path) ? [`${path} ${hash}`] : []));
    const personal = statOrNothing(join(gradleUserHome(), "gradle.properties"))?.mtimeMs;
    return hashOf(Buffer.from(JSON.stringify([initScript, this.jdks, this.args, personal, files.sort()])));
  }
}
