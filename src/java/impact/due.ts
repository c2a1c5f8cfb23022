/**
 * Finds the test classes that are due whatever git says, so that a commit cannot hide a break. A class is compared with
 * the best evidence of its last pass: its record, else a snapshot of the files at that time. A class that has never run
 * is compared with the commit at which tests first ran in this root.
 */
import { posix } from "node:path";
import { remembered } from "../../base/collections.js";
import type { Launch } from "../../build/launch.js";
import { changedFrom } from "../../files/revisions.js";
import { differingPaths, type ProjectDigests } from "../../run/jvm/fingerprints.js";
import type { RunnableProject } from "../../run/plans/runnable-project.js";
import type { Recorded } from "../../run/tests/history.js";
import { unknownUse } from "../../run/tests/trace.js";
import type { ClassesView } from "../../session/view.js";
import { changesIn, declaresTypes, outputMatcher } from "./changes.js";
import { seedsOf, staticImpact, type StaticImpact } from "./static-analysis.js";
import type { TestClass } from "./test-classes.js";

export interface Due {
  /** It failed last time, its inputs or its setup changed since it passed, or it never ran and later commits affect it. */
  addedFor: "failure" | "inputs" | "setup" | "commits";
  chosenBy: "record" | "static";
}

export class DueTests {
  private readonly present = new Map<Launch, ProjectDigests>();
  private readonly impacts = new Map<ProjectDigests, StaticImpact>();
  private ofCommits: Promise<StaticImpact | undefined> | undefined;

  constructor(
    private readonly view: ClassesView,
    private readonly project: RunnableProject,
    private readonly recorded: Map<Launch, Recorded>,
  ) {}

  /** Gives undefined for a class that is not due. */
  async reasonFor(test: TestClass): Promise<Due | undefined> {
    const { launch, name } = test;
    if (!launch) return undefined;
    const recorded = this.recorded.get(launch);
    const [record, last] = [recorded?.byTest.get(name), this.view.runs.history.records.lastRunsOf(launch.id).get(name)];
    const isOutdated = record !== undefined && (record.hasFailed || record.stale.length > 0);
    const isProven = record !== undefined && !isOutdated && !record.uses.includes(unknownUse);
    // If the edit that broke the class was taken back, an older record shows again that it passes.
    if (last?.hasFailed && !(isProven && last.files && this.impactSince(last.files, launch).affects(test)))
      return { addedFor: "failure", chosenBy: "record" };
    if (isProven) return undefined;
    if (!recorded || !last) {
      // Integration tests would count as affected for ever, since only their names make them run.
      const isDue = !launch.tests!.isOnlyNamed && (await this.isAffectedByCommits(test));
      return isDue ? { addedFor: "commits", chosenBy: "static" } : undefined;
    }
    if (last.setup !== recorded.setup) return { addedFor: "setup", chosenBy: "static" };
    if (!last.files || (last.isTraced && isOutdated)) return { addedFor: "inputs", chosenBy: "record" };
    return this.impactSince(last.files, launch).affects(test) ? { addedFor: "inputs", chosenBy: "static" } : undefined;
  }

  private impactSince(before: ProjectDigests, launch: Launch): StaticImpact {
    const { view, project } = this;
    return remembered(this.impacts, before, () => {
      const { now: fingerprints } = this.recorded.get(launch)!;
      const now = remembered(this.present, launch, () => fingerprints.snapshot(project.built.classesOf(launch.sets)));
      const code = differingPaths(before.code, now.code);
      const files = code.filter((path) => now.code.has(path));
      const goneTypes = code.flatMap((path) =>
        now.code.has(path) ? [] : { name: posix.basename(path, ".java"), path },
      );
      const isOutput = outputMatcher(view);
      const others = differingPaths(before.files, now.files).filter(
        (path) => !declaresTypes(view, path) && !isOutput(path),
      );
      const seeds = { declared: [], files, goneTypes, distrustsReflection: true };
      return staticImpact(view, project, seeds, others);
    });
  }

  private async isAffectedByCommits(test: TestClass): Promise<boolean> {
    const { view, project } = this;
    const { firstCommit } = view.runs.history.records;
    if (firstCommit === undefined) return false;
    this.ofCommits ??= changedFrom(view.root, firstCommit).then(
      async (files) => {
        const changes = await changesIn(view, files);
        return staticImpact(view, project, seedsOf(changes), changes.others);
      },
      // If git no longer has the commit, anything may have changed.
      () => undefined,
    );
    return (await this.ofCommits)?.affects(test) ?? true;
  }
}
