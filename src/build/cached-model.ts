import type { Inputs } from "./inputs.js";
import type { BuildReport, Refusal } from "./invocation/report.js";

/** What a run of a build tool left in the mirror. Paths are relative to the root. */
export interface Leftovers {
  /** The build's output folders. */
  outputs: string[];
  /** The folders that its generators and other compilers filled. */
  filled: string[];
}

/** What a build tool said about one build, and what that depends on. */
export interface CachedBuildModel extends Partial<Refusal>, Leftovers {
  /** Each run of the tool gets a new one. */
  key: string;
  /** A hash of how the tool was started. */
  setup: string;
  inputs: Inputs;
  /** The names of the environment variables that it depends on. `differingVariables` compares their values. */
  variables: string[];
  /** False if what the tool read could not be recorded. Such a model is not used after a restart. */
  isRecorded: boolean;
  /** After a failure, this is the last good report, if there is one. */
  report?: BuildReport;
}
