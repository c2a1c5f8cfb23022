/** How far a start has come: the build model is known, our bundle in jdtls can bind names, jdtls has its index. */
export const stages = ["model", "bindings", "index"] as const;

export type Stage = (typeof stages)[number];

export function hasReached(present: Stage, wanted: Stage): boolean {
  return stages.indexOf(present) >= stages.indexOf(wanted);
}

/** javac's errors for the present files, or also its class files. */
export type CompileNeed = "errors" | "classes";

/** What must be ready before a job runs. */
export interface Needs {
  stage: Stage;
  compile?: CompileNeed;
  /** The job tries out a change. It replaces javac's class files, and may take the mirror for itself. */
  isChange?: boolean;
}

/**
 * Thrown when what a job has worked out so far no longer holds, or rests on more than the job declared. The scheduler
 * releases the job's locks, waits `until` the work has ended or the start has reached the stage, and runs the job again.
 */
export class Retry extends Error {
  constructor(
    reason: string,
    readonly until?: Promise<unknown> | Stage,
  ) {
    super(reason);
  }
}
