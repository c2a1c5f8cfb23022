/**
 * Decides whether some tests of one launch notice a mutant. There are two ways to run them.
 *
 * The quick way loads the project and its libraries anew in a JVM that is warm. It is trusted if the tests pass and the
 * mutated method did run, or if they fail and the same tests then pass without the mutant in the same JVM.
 *
 * In any other case, the mutant replaces the class file in the copy, and the tests run in a new JVM as they always do.
 * There too, a failure counts only if the same tests pass without the mutant. They may not, since a part of the tests
 * can depend on the rest, and a test can fail by chance.
 */
import { availableParallelism, loadavg } from "node:os";
import { groupBy } from "../../base/collections.js";
import { requestOf, type Prepared } from "../context/commands.js";
import type { TestSelection } from "../context/run.js";
import type { TrialRequest } from "../jvm/facts.js";
import { partOf, patternOfTest } from "./reach.js";
import type { ScratchCopy } from "./scratch-copy.js";
import type { MadeMutant } from "./targets.js";
import type { Trial, TrialJvms } from "./trial-jvms.js";

/** `unsound` means that these tests do not work by themselves, so they say nothing of the mutant. */
export type Finding = { kind: "killed"; by: string | undefined } | { kind: "passed" | "unsound" };

/** How long the tests took without a mutant. */
export interface Pace {
  /** By top-level class, its slowest test. */
  slowestMs: Map<string, number>;
  /** All the time that was spent outside tests. */
  setUpMs: number;
}

const leastLoopMs = 1000;
const leastHangMs = 4000;
/** A mutant may make a test so many times slower before it counts as endless. */
const slowdown = 4;

export class Trials {
  /** The quick way's findings less twice its doubts. It is given up when this falls too low. */
  private credit = 4;
  /** The requests that have passed without a mutant as the first in their JVM. */
  private readonly passedFirst = new Map<string, Trial>();

  constructor(
    private readonly runId: string,
    private readonly prepared: Prepared,
    readonly jvms: TrialJvms,
    private readonly copy: ScratchCopy,
    private readonly pace: Pace,
  ) {}

  /** With `needsFiles`, the tests may run the mutant from its class file, as another process does. */
  async run(mutant: MadeMutant, step: TestSelection, needsFiles: boolean): Promise<Finding> {
    // A class loader of ours cannot stand in for the module path.
    if (!needsFiles && this.credit > 0 && !this.prepared.launch.modulePath?.length) {
      const finding = await this.runReloaded(mutant, step);
      this.credit += finding.kind === "unsound" ? -2 : 1;
      if (finding.kind !== "unsound") return finding;
    }
    return this.runOnFiles(mutant, step, this.hangMsOf(step));
  }

  private async runReloaded({ type, files }: MadeMutant, step: TestSelection): Promise<Finding> {
    const hangMs = this.hangMsOf(step);
    const attempt = async (part: TestSelection, replacement: string, place: "clean" | "same"): Promise<Trial> => {
      await this.copy.resetIfWrittenTo();
      return this.jvms.run({ ...this.requestFor(part, step), replaced: type.name, replacement }, place, hangMs);
    };
    const trial = await attempt(step, files.guardedMutated, "clean");
    if (trial.ending === "passed") return { kind: trial.wasMutantRun && ranAll(trial, step) ? "passed" : "unsound" };
    const part = upToFailure(step, trial);
    const control = await this.control(["reloaded", type.name, ...part.owners], trial, () =>
      attempt(part, files.guardedOriginal, "same"),
    );
    const isSound = control.ending === "passed" && (trial.ending !== "hung" || control.longestMs * 2 < hangMs);
    return isSound ? killed(trial) : { kind: "unsound" };
  }

  private async runOnFiles(mutant: MadeMutant, step: TestSelection, hangMs: number): Promise<Finding> {
    const attempt = (part: TestSelection, ms: number): Promise<Trial> =>
      this.jvms.run(this.requestFor(part, step), "new", ms).finally(() => this.jvms.retire());
    await this.jvms.retire();
    await this.copy.reset();
    const trial = await this.copy.withMutant(mutant, () => attempt(step, hangMs));
    await this.copy.reset();
    if (trial.ending === "passed") return { kind: ranAll(trial, step) ? "passed" : "unsound" };
    const part = upToFailure(step, trial);
    const control = await this.control(["files", ...part.owners], trial, () => attempt(part, hangMs * slowdown));
    if (control.ending !== "passed") return { kind: "unsound" };
    // The tests are slower here than they were, so the time was too short to tell.
    if (trial.ending === "hung" && control.longestMs * 2 >= hangMs)
      return this.runOnFiles(mutant, step, control.longestMs * slowdown);
    return killed(trial);
  }

  /** The run without the mutant. After a trial that had a new JVM, one earlier pass of the same tests is enough. */
  private async control(subject: unknown[], trial: Trial, attempt: () => Promise<Trial>): Promise<Trial> {
    const key = JSON.stringify(subject);
    const known = trial.isFirst ? this.passedFirst.get(key) : undefined;
    const control = known ?? (await attempt());
    if (control.ending === "passed" && control.isFirst) this.passedFirst.set(key, control);
    return control;
  }

  /** The limit for loops is that of the whole step, so that a trial and its control have the same. */
  private requestFor(part: TestSelection, step: TestSelection): TrialRequest {
    const loopMs = String(leastLoopMs + slowdown * this.slowestMsOf(step));
    return { ...requestOf(part, this.prepared), trialOf: this.runId, loopMs };
  }

  private hangMsOf(step: TestSelection): number {
    // A machine with more work than cores makes any test wait.
    const crowding = Math.min(Math.max(loadavg()[0]! / availableParallelism(), 1), 8);
    return leastHangMs * crowding + slowdown * this.slowestMsOf(step) + this.pace.setUpMs;
  }

  private slowestMsOf({ owners }: TestSelection): number {
    return Math.max(0, ...[...owners.keys()].map((owner) => this.pace.slowestMs.get(owner) ?? 0));
  }
}

function killed({ started }: Trial): Finding {
  return { kind: "killed", by: started.at(-1)?.owner };
}

/** Whether each test that was picked by name did run. A runner may not understand such a filter. */
function ranAll({ started }: Trial, { owners }: TestSelection): boolean {
  const names = new Set(started.map((test) => JSON.stringify(patternOfTest(test))));
  const picked = [...owners.values()].flatMap(({ only = [] }) => only);
  return picked.every((each) => !each.hasRun || names.has(JSON.stringify(each)));
}

/** The tests of a step that ran, up to the one at which the trial ended. */
function upToFailure(step: TestSelection, { started }: Trial): TestSelection {
  const last = started.at(-1);
  if (!last) return step;
  const byOwner = groupBy(started, ({ owner }) => owner);
  const wanted = new Map([...byOwner.keys()].map((owner) => [owner, undefined as typeof started | undefined]));
  // A suite's tests may not be open to a filter, and are safer run whole.
  if (last.method && `${last.type}$`.startsWith(`${last.owner}$`))
    wanted.set(
      last.owner,
      byOwner.get(last.owner)!.filter(({ method }) => method),
    );
  const part = partOf(step, wanted);
  return part.owners.size > 0 ? part : step;
}
