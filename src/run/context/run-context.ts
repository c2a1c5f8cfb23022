import { join } from "node:path";
import type { Launch } from "../../build/launch.js";
import type { SourceSet } from "../../build/source-set.js";
import type { IncrementalCompiler } from "../../compile/incremental-compiler.js";
import type { Built } from "./built.js";
import { RunningCode } from "./code.js";
import { FailureFormatter } from "./failure-formatter.js";
import type { RunContext } from "./observer.js";
import { ProbeCompiler } from "./probe-compiler.js";

/** The stage must be set already. */
export function runContextOf(
  given: Pick<RunContext, "run" | "runFolder" | "programs">,
  built: Built,
  launches: Launch[],
  compiler: Pick<IncrementalCompiler, "withJavac">,
): RunContext {
  const [{ mirror }, { runFolder, programs }] = [built, given];
  const { base } = runFolder.copy;
  const ids = launches.flatMap(({ sets }) => sets);
  // Generated sources are not copied.
  const code = new RunningCode(built.classesOf(ids), [join(base, ...mirror.above), mirror.root]);
  // What a set is compiled against need not be on the run's class path.
  const classesOf = (id: string): string =>
    ids.includes(id) ? join(base, built.classFolderOf(id)) : (built.outputOf(id)?.classes ?? "");
  const classPathOf = ({ id, patches, classPath }: SourceSet): string[] => [
    ...[id, ...patches].map(classesOf),
    ...classPath.map((entry) => ("set" in entry ? classesOf(entry.set) : entry.file)),
  ];
  return {
    ...given,
    code,
    faults: new FailureFormatter(code, (text) => mirror.translate(text.replaceAll(base, () => mirror.base))),
    compilerFor: async (file) => {
      const classPath = [...classPathOf(file.set), await programs.runner()];
      return new ProbeCompiler(
        compiler,
        file.set,
        code.documentOf(file).uri,
        classPath,
        join(runFolder.work, "probes"),
      );
    },
  };
}
