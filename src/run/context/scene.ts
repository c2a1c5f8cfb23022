import { join } from "node:path";
import type { Launch } from "../../build/launch.js";
import type { SourceSet } from "../../build/source-set.js";
import type { Judge } from "../../compile/judge.js";
import type { Built } from "./built.js";
import { RunningCode } from "./code.js";
import { Faults } from "./faults.js";
import { LoneCompile } from "./lone-compile.js";
import type { Scene } from "./observer.js";

/** The stage must be set already. */
export function sceneOf(
  given: Pick<Scene, "run" | "stage" | "programs">,
  built: Built,
  launches: Launch[],
  judge: Pick<Judge, "withJavac">,
): Scene {
  const [{ mirror }, { stage, programs }] = [built, given];
  const { base } = stage.copy;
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
    faults: new Faults(code, (text) => mirror.translate(text.replaceAll(base, () => mirror.base))),
    compilerFor: async (file) => {
      const classPath = [...classPathOf(file.set), await programs.runner()];
      return new LoneCompile(judge, file.set, code.documentOf(file).uri, classPath, join(stage.work, "probes"));
    },
  };
}
