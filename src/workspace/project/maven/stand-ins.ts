import type { Site } from "../../site.js";
import { nameOf } from "../builds.js";
import type { Imported } from "../imported.js";
import { innermost, type Fault, type OwnModule } from "../module.js";
import { bareModule, rootsAmong } from "../plain.js";
import type { ImportPlan } from "../plan.js";
import { isUnder } from "../source-roots.js";
import { readPom } from "./pom.js";

/** Stand-ins for the modules whose poms Maven could not read, so that their sources can still be navigated. */
export function standIns({ mirror, jdks }: Site, plan: ImportPlan, imported: Imported[], faults: Fault[]): OwnModule[] {
  const malformed = plan.poms.filter((pom) => pom.malformed);
  const isBroken = (folder: string): boolean =>
    malformed.some((pom) => isUnder(pom.folder, folder)) ||
    (plan.poms.some((pom) => pom.folder === folder) &&
      faults.some(({ cause }) => cause && isUnder(cause.folder, folder)));
  // Which modules a malformed pom lists is unknown, so all below it count.
  const poms = [...mirror.files.keys()]
    .filter((path) => nameOf(path) === "pom.xml" && !/(^|\/)src\/.*resources\//.test(path))
    .flatMap((path) => readPom(mirror.root, path) ?? []);
  const javaProjects = imported.filter(({ isJava }) => isJava);
  const orphans = poms
    .filter(({ folder, packaging }) => packaging !== "pom" && isBroken(folder))
    .filter(({ folder }) => !javaProjects.some((project) => project.folder === folder))
    .map((pom) => ({
      pom,
      roots: rootsAmong(mirror, (path) => isUnder(pom.folder, path) && innermost(poms, path) === pom),
    }))
    .filter(({ roots }) => roots.length > 0)
    .map((orphan) => ({
      ...orphan,
      name: orphan.pom.artifactId ?? mirror.absolute(orphan.pom.folder).split(/[\\/]/).at(-1)!,
    }));
  const names = [...javaProjects, ...orphans].map(({ name }) => name);
  return orphans.map(({ pom, roots, name }) => ({
    ...bareModule(mirror, jdks.project ?? jdks.server, name, pom.folder, roots),
    kind: "maven",
    buildFolder: innermost(plan.builds, pom.folder)?.folder ?? pom.folder,
    dependsOn: names.filter((other) => other !== name && (pom.malformed ?? pom.dependencies.includes(other))),
  }));
}
