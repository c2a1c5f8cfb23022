import type { Project } from "../build/project/project.js";
import type { Baseline } from "../compile/baseline.js";
import { handover } from "../compile/handover.js";
import type { IncrementalCompiler } from "../compile/incremental-compiler.js";
import { buildErrors } from "../compile/merge-diagnostics.js";
import type { CompileResult } from "../compile/pass.js";
import { inOrder } from "../compile/problem.js";
import type { Mirror, MirrorFiles } from "../files/mirror.js";
import { Built } from "../run/context/built.js";
import { withCauses } from "./causes.js";
import type { CompileNeed } from "./needs.js";
import type { FileState } from "./text-view.js";

interface CompileParts {
  compiler: IncrementalCompiler;
  mirror: Mirror;
  baseline: Baseline;
}

/** The compiles of one session: that of the mirror's present revision, and those of changes that are tried out. */
export class Compiles {
  /** Sources that processors generated under javac, and that jdtls has yet to be given. Null stands for one that is gone. */
  generated = new Map<string, Buffer | null>();
  private current: CompileJob | undefined;
  /** The job whose class files javac holds. */
  private last: CompileJob | undefined;

  constructor(
    private readonly parts: CompileParts,
    private readonly project: () => Project,
  ) {}

  get isSettled(): boolean {
    return this.current?.isSettled ?? false;
  }

  /** Call this when the mirror has changed. */
  forget(): void {
    this.current = undefined;
    this.generated.clear();
  }

  /** Starts compiling the present revision, unless what is needed of that is there already. */
  start(need: CompileNeed = "errors"): CompileJob {
    const { mirror, baseline } = this.parts;
    const known = this.current;
    if (known && !known.hasFailed && (need === "errors" || known === this.last)) return known;
    const job = (this.current = this.startOn(mirror));
    baseline.javac ??= job.result;
    job.result.then(
      (result) => {
        if (this.current === job) this.generated = handover(this.project(), mirror, result);
      },
      () => {
        if (baseline.javac === job.result) baseline.javac = undefined;
      },
    );
    return job;
  }

  /** Starts compiling any state of the files. The errors of the present revision stay known. */
  startOn(files: MirrorFiles): CompileJob {
    return (this.last = new CompileJob(this.parts, this.project(), files));
  }
}

/** javac's work on one state of the files. It starts at once, and needs no lock. */
export class CompileJob {
  readonly result: Promise<CompileResult>;
  isSettled = false;
  hasFailed = false;
  private withCauses: CompileResult | undefined;
  private classes: Built | undefined;

  constructor(
    private readonly parts: CompileParts,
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
