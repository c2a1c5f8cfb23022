import type { Project } from "../build/project/project.js";
import type { IncrementalCompiler } from "../compile/incremental-compiler.js";
import { buildErrors } from "../compile/merge-diagnostics.js";
import type { CompileResult } from "../compile/pass.js";
import { inOrder } from "../compile/problem.js";
import type { Mirror, MirrorFiles } from "../files/mirror.js";
import { Built } from "../run/context/built.js";
import { withCauses } from "./causes.js";
import type { FileState } from "./text-view.js";

/** javac's work on one state of the files. It starts at once, and needs no lock. */
export class CompileJob {
  readonly result: Promise<CompileResult>;
  isSettled = false;
  hasFailed = false;
  private withCauses: CompileResult | undefined;
  private classes: Built | undefined;

  constructor(
    private readonly parts: { compiler: IncrementalCompiler; mirror: Mirror },
    project: Project,
    files: MirrorFiles,
  ) {
    const errors = buildErrors(project);
    this.result = parts.compiler
      .compileAll(project, files)
      .then((given) => (errors.length > 0 ? { ...given, problems: inOrder([...errors, ...given.problems]) } : given));
    this.result.then(
      () => (this.isSettled = true),
      () => (this.hasFailed = true),
    );
  }

  /** The compile result, with each error that follows from a fault of the import marked with its cause. */
  explain(result: CompileResult, project: Project, state: FileState): CompileResult {
    return (this.withCauses ??= { ...result, problems: withCauses(result.problems, project, state) });
  }

  /** The class files. They are this job's only until the next job starts. */
  built({ plan }: Project): Built {
    return (this.classes ??= new Built(plan.model, this.parts.mirror, this.parts.compiler));
  }
}
