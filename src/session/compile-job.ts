import type { Project } from "../build/project/project.js";
import { handover } from "../compile/handover.js";
import { buildErrors } from "../compile/merge-diagnostics.js";
import type { CompileResult } from "../compile/pass.js";
import { inOrder } from "../compile/problem.js";
import type { Documents } from "../files/documents.js";
import { withCauses } from "./causes.js";
import type { RootState } from "./state/root-state.js";

/** javac's work on one revision of the mirror. It starts at once, and needs no lock. */
export class CompileJob {
  readonly verdict: Promise<CompileResult>;
  isSettled = false;
  hasFailed = false;
  /** The generated sources that jdtls has yet to be given. */
  pendingGeneratedFiles: Map<string, Buffer | null> | undefined;
  private withCauses: CompileResult | undefined;

  /** `currentProject` returns undefined once the files have changed again. */
  constructor(
    private readonly rootState: RootState,
    project: Project,
    currentProject: () => Project | undefined,
  ) {
    const { compiler, baseline, mirror } = rootState;
    const errors = buildErrors(project);
    this.verdict = compiler
      .verdict(project)
      .then((given) => (errors.length > 0 ? { ...given, problems: inOrder([...errors, ...given.problems]) } : given));
    baseline.javac ??= this.verdict;
    this.verdict.then(
      (given) => {
        const current = currentProject();
        this.isSettled = true;
        this.pendingGeneratedFiles = current && handover(current, mirror, given);
      },
      () => {
        this.hasFailed = true;
        if (baseline.javac === this.verdict) baseline.javac = undefined;
      },
    );
  }

  /** The compile result, with each error that follows from a fault of the import marked with its cause. */
  explain(verdict: CompileResult, project: Project, documents: Documents): CompileResult {
    const { mirror } = this.rootState;
    return (this.withCauses ??= { ...verdict, problems: withCauses(verdict.problems, project, mirror, documents) });
  }
}
