import { readFileSync } from "node:fs";
import { join } from "node:path";
import { remembered } from "../../base/collections.js";
import { loadState, remove, saveState } from "../../base/files.js";
import { rootKey } from "../../base/folders.js";
import { digestOf } from "../../base/java-programs.js";
import { productVersion } from "../../base/package.js";
import { gradleScript } from "../../build/gradle/command.js";
import type { RuntimeBuild } from "../../build/runtime.js";
import type { Built } from "../context/built.js";
import type { ToolSetting } from "../context/tool-start.js";
import { shortHash } from "../jvm/fingerprints.js";
import type { CopyLayout } from "../jvm/layout.js";
import type { Programs } from "../jvm/programs.js";
import type { RunFolders } from "../jvm/run-folders.js";
import { askForPlan } from "./ask.js";
import { knownSteps } from "./known-steps.js";
import { descriptorsOf, inputDigests, isCurrent, type RunPlan } from "./plan.js";
import { addClasses } from "./runnable-project.js";

/** An older plan holds again when an edit is taken back, or another caller's environment returns. */
const keptPerBuild = 4;

/** Keeps the run plans of one root, and has new ones made. The newest of each build outlives the daemon. */
export class RunPlans {
  /** By the build's folder, the newest first. */
  private readonly held = new Map<string, RunPlan[]>();
  private readonly pending = new Map<string, Promise<void>>();
  private programsKey: string | undefined;

  constructor(
    readonly folder: string,
    private readonly setting: ToolSetting,
    private readonly programs: Programs,
    private readonly runFolders: RunFolders,
    private readonly signal: AbortSignal,
  ) {}

  /** Has failures tried again, since their cause may have been the network. */
  forget(): void {
    this.held.clear();
  }

  /** Resolves when no build tool is being asked. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.pending.values());
  }

  /**
   * The plan that fits the files and the environment, or else the work after which to ask again. The copy for that work
   * is made before this returns, so the mirror may change meanwhile.
   */
  async planFor(
    build: RuntimeBuild,
    built: Built,
    tree: CopyLayout,
    env: NodeJS.ProcessEnv,
  ): Promise<RunPlan | { work: Promise<void> }> {
    const { setting, programs, runFolders, signal } = this;
    const [key, now] = [this.keyOf(build, built), inputDigests(built, tree, env)];
    const plan = this.plansOf(build).find((each) => isCurrent(each, key, built, now));
    if (plan) return plan;
    if (!this.pending.has(build.folder)) {
      const layout = new Map(tree);
      const sets = built.setsOfBuild(build.folder);
      addClasses(layout, built, sets);
      // This settles the list of classes, which is used after javac may have gone on.
      built.classesOf(sets.map(({ id }) => id));
      const taking = runFolders.takeWith(layout);
      const work = taking.then(async (runFolder) => {
        const asking = askForPlan({ setting, programs, build, built, key, tree, now, runFolder, env, signal });
        this.keep(build, await asking.finally(() => runFolders.release(runFolder, runFolder.copy.tidy())));
      });
      const ended = work.finally(() => this.pending.delete(build.folder));
      // Whoever waits for it gets the error, and there may be nobody.
      ended.catch(() => undefined);
      this.pending.set(build.folder, ended);
      await taking;
    }
    return { work: this.pending.get(build.folder) ?? Promise.resolve() };
  }

  private keyOf(build: RuntimeBuild, built: Built): string {
    this.programsKey ??= digestOf({ name: "maven" }) + readFileSync(gradleScript("plan"), "utf8");
    return shortHash(JSON.stringify([this.programsKey, knownSteps, build.key, descriptorsOf(built, build)]));
  }

  private fileOf({ folder }: RuntimeBuild): string {
    return join(this.folder, rootKey(this.setting.mirror.absolute(folder)));
  }

  private plansOf(build: RuntimeBuild): RunPlan[] {
    const load = (): RunPlan[] => loadState<RunPlan[]>(this.fileOf(build), productVersion) ?? [];
    return remembered(this.held, build.folder, load);
  }

  private keep(build: RuntimeBuild, plan: RunPlan): void {
    const older = this.plansOf(build).filter(({ key }) => key === plan.key);
    this.held.set(build.folder, [plan, ...older].slice(0, keptPerBuild));
    if (plan.isStorable) saveState(this.fileOf(build), productVersion, [plan]);
    else remove(this.fileOf(build));
  }
}
