import { isInside } from "../../base/folders.js";
import { pathsOf, type Launch } from "../../build/launch.js";
import type { RuntimeBuild } from "../../build/runtime.js";
import type { SourceSet } from "../../build/source-set.js";
import { statOrNothing } from "../../files/stamp.js";
import type { Built } from "../context/built.js";
import { addFolder, type UserTree } from "../context/tree.js";
import { fileItem, place, type CopyLayout } from "../jvm/layout.js";
import type { RunPlan } from "./plan.js";

/** A build with the parts of its plan that runs use. */
export type PlannedBuild = RuntimeBuild & Pick<RunPlan, "launches" | "differences" | "checks" | "outputs">;

export function addClasses(layout: CopyLayout, built: Built, sets: SourceSet[]): void {
  for (const { id } of sets) addFolder(layout, built.classFolderOf(id), built.outputOf(id)?.classes ?? "");
}

/** The project at one moment and for one caller's environment: its files, its classes, and how the build runs them. */
export class RunnableProject {
  readonly launches: Launch[];

  constructor(
    readonly built: Built,
    readonly tree: UserTree,
    readonly builds: PlannedBuild[],
    readonly env: NodeJS.ProcessEnv,
  ) {
    this.launches = [...built.runtime.launches, ...builds.flatMap(({ launches }) => launches)];
  }

  buildOf(launch: Launch): PlannedBuild | undefined {
    return this.builds.find(({ folder }) => folder === launch.build);
  }

  /** What a copy must hold for these to run directly: the user's files, and what the build would put there. */
  layoutFor(launches: Launch[]): CopyLayout {
    const { built } = this;
    const layout = new Map(this.tree.layout);
    const isGenerated = (absolute: string): boolean => built.runtime.buildDirs.some((each) => isInside(each, absolute));
    for (const entry of new Set(launches.flatMap((launch) => [...pathsOf(launch), launch.workingDir]))) {
      const path = built.placeOf(entry);
      if (path === undefined || layout.has(path)) continue;
      const stats = statOrNothing(entry);
      if (stats?.isFile()) place(layout, path, fileItem(entry, stats));
      // The JVM takes what is no folder at its start for a jar.
      else if (!entry.endsWith(".jar")) place(layout, path, { kind: "folder" });
      // The compilers of other languages wrote these at the import.
      if (stats?.isDirectory() && isGenerated(entry)) addFolder(layout, path, entry);
    }
    for (const { outputs } of this.builds.filter((build) => launches.some((each) => each.build === build.folder))) {
      for (const [path, planned] of outputs) {
        const item = planned.kind === "copy" ? this.tree.layout.get(planned.of) : planned;
        if (item) place(layout, path, item);
      }
    }
    addClasses(layout, built, built.sets(launches.flatMap(({ sets }) => sets)));
    return layout;
  }
}
