import { join } from "node:path";
import { Failure } from "../base/errors.js";
import { buildJdk } from "../base/levels.js";
import { some } from "../base/words.js";
import { toolNames } from "../build/invocation/report.js";
import type { Launch } from "../build/launch.js";
import type { BuildModelCache } from "../build/model-cache.js";
import type { RuntimeBuild } from "../build/runtime.js";
import { differingVariables } from "../build/variables.js";
import type { Sync } from "../files/sync.js";
import type { Built } from "./context/built.js";
import type { Prepared } from "./context/commands.js";
import { RepositoryCopy } from "./context/repository.js";
import type { TestSelection } from "./context/run.js";
import { callersJdk, type ToolSetting } from "./context/tool-start.js";
import { UserFiles, type Overlay } from "./context/tree.js";
import type { Programs } from "./jvm/programs.js";
import type { RunFolder, RunFolders } from "./jvm/run-folders.js";
import { toolOnlyLaunch } from "./plans/launches.js";
import { RunPlans } from "./plans/plans.js";
import { RunnableProject, type PlannedBuild } from "./plans/runnable-project.js";
import { admittedOf, discoveryKeys, TestDiscovery } from "./tests/discovery.js";

export interface PreparationSetting extends ToolSetting {
  cacheFolder: string;
  ownFolders: string[];
  sync: Pick<Sync, "outside" | "differsIn">;
  buildModels: Pick<BuildModelCache, "jars">;
}

/** Gathers what must be known before tests can be chosen or code can run: the files, the run plans and the test classes. */
export class Preparation {
  readonly plans: RunPlans;
  readonly discovery = new TestDiscovery();
  private readonly files: UserFiles;
  private readonly repository: RepositoryCopy;
  private readonly stopping = new AbortController();
  private discovering: Promise<void> | undefined;

  constructor(
    private readonly setting: PreparationSetting,
    private readonly programs: Programs,
    private readonly runFolders: RunFolders,
  ) {
    this.plans = new RunPlans(
      join(setting.cacheFolder, "run-plans"),
      setting,
      programs,
      runFolders,
      this.stopping.signal,
    );
    this.files = new UserFiles(setting.config.root, setting.ownFolders, setting.sync);
    this.repository = new RepositoryCopy(setting.config.root);
  }

  /** If a build tool must be asked first, it gives the work after which to call again. */
  async projectOf(
    built: Built,
    env: NodeJS.ProcessEnv,
    asksTool: boolean,
    overlay: Overlay,
  ): Promise<RunnableProject | { work: Promise<void> }> {
    const { jdks } = this.setting;
    const tree = this.files.list(built, overlay);
    await this.repository.addTo(tree.layout, built);
    const builds: PlannedBuild[] = [];
    for (const build of built.runtime.builds) {
      if (!asksTool || !build.report || build.hasFailed) {
        const reason = asksTool
          ? `the whole build, which ${toolNames[build.kind]} could not import`
          : "the whole build";
        const launch = toolOnlyLaunch(build, built.setsOfBuild(build.folder), buildJdk(jdks), reason);
        builds.push({ ...build, launches: [launch], differences: [reason], checks: [], outputs: new Map() });
        continue;
      }
      const plan = await this.plans.planFor(build, built, tree.layout, env);
      if ("work" in plan) return plan;
      const more = this.differencesOf(build, built, env);
      const launches = plan.launches.map((launch) => ({
        ...launch,
        differences: [...launch.differences, ...more(launch)],
      }));
      builds.push({ ...build, launches, differences: plan.differences, checks: plan.checks, outputs: plan.outputs });
    }
    return new RunnableProject(built, tree, builds, env);
  }

  /** Why javac's classes may not be those that the build would make for this caller. */
  private differencesOf(build: RuntimeBuild, built: Built, env: NodeJS.ProcessEnv): (launch: Launch) => string[] {
    const variables = differingVariables(build.variables, process.env, env);
    const jdk = callersJdk(this.setting, env);
    if (jdk && jdk.home !== build.report!.jdk.home) variables.push("JAVA_HOME");
    const ofCaller = variables.length > 0 ? [`the caller's ${some(variables, 3)}, which the build reads`] : [];
    return ({ sets }) => [
      ...ofCaller,
      ...built.sets(sets).flatMap(({ compiler }) => (compiler === "javac" ? [] : `the compiler ${compiler}`)),
    ];
  }

  /** Starts the discovery of the classes that it has no answer for. There is no work if there are none. */
  async discover(project: RunnableProject): Promise<{ work?: Promise<void> }> {
    const { built } = project;
    // Discovery may run the project's code, such as the methods that supply parameters.
    if (this.setting.config.settings.JAVA_LSP_MCP_READ_ONLY) return {};
    const steps = project.launches.flatMap((launch): TestSelection[] => {
      if (!launch.tests || launch.failure || !built.isCompiled(launch.sets)) return [];
      const known = this.discovery.classesOf(built, launch);
      const unknown = [...admittedOf(built, launch)].filter(([owner]) => !known.get(owner));
      const owners = new Map(unknown.map(([owner, classes]) => [owner, { classes: classes.map(({ name }) => name) }]));
      return owners.size > 0 ? [{ launch, owners }] : [];
    });
    if (steps.length === 0) return {};
    if (this.discovering) return { work: this.discovering };
    const { signal } = this.stopping;
    const runFolder = await this.runFolders.takeWith(project.layoutFor(steps.map(({ launch }) => launch)));
    const prepared = steps.map(({ launch }) => this.prepare(launch, project, runFolder, signal));
    const work = async (): Promise<void> => {
      try {
        for (const [index, step] of steps.entries())
          await this.discovery.discover({ programs: this.programs, runFolder, signal }, prepared[index]!, step);
      } finally {
        this.runFolders.release(runFolder, runFolder.copy.tidy());
        this.discovering = undefined;
      }
    };
    return { work: (this.discovering = work()) };
  }

  prepare(launch: Launch, project: RunnableProject, { copy }: RunFolder, signal: AbortSignal): Prepared {
    const { built, env } = project;
    const relocate = (text: string): string => text.replaceAll(built.mirror.base, () => copy.base);
    return {
      launch,
      classPath: launch.classPath.map((entry) => built.pathIn(copy.base, entry)),
      workingDir: relocate(launch.workingDir),
      env,
      relocate,
      classes: built.classesOf(launch.sets),
      modules: launch.modulePath?.length ? built.moduleNamesOf(launch.sets) : [],
      keys: discoveryKeys(built, launch),
      fetch: (wanted) => this.setting.buildModels.jars(project.buildOf(launch), wanted, signal),
    };
  }

  async stop(): Promise<void> {
    this.stopping.abort(new Failure("cancelled", "The daemon is stopping."));
    await Promise.all([this.plans.settled(), this.discovering]);
  }
}
