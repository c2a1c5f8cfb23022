import type { TestName } from "../jvm/facts.js";

export type Verdict = "killed" | "survived" | "notReached" | "undecided" | "untried";

/** One small fault in the project's bytecode, and what the tests made of it. */
export interface Mutant {
  path: string;
  line: number;
  code: string;
  /** In plain words, such as `< became <=`. */
  change: string;
  /** PIT's name for the kind of change. */
  mutator: string;
  verdict: Verdict;
  /** For a survivor, the tests that ran over it. */
  tests: TestName[];
}

export function mutantsWith(mutants: Mutant[], verdict: Verdict): Mutant[] {
  return mutants.filter((each) => each.verdict === verdict);
}

export function progressOf(mutants: Mutant[]): string {
  const done = mutants.length - mutantsWith(mutants, "untried").length;
  return `${done} of ${mutants.length} mutants done, ${mutantsWith(mutants, "survived").length} survived`;
}
