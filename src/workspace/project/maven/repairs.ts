import { writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { JdtlsClient } from "../../../jdtls/client.js";
import type { Site } from "../../site.js";
import { nameOf } from "../builds.js";
import { classpathEntry } from "../eclipse-files.js";
import { generatedRootsOf } from "../generated.js";
import { textIn, type Imported } from "../imported.js";
import { defaultEncoding, innermost, type Fault, type Module, type OwnModule } from "../module.js";
import { bareModule, rootsAmong } from "../plain.js";
import type { ImportPlan } from "../plan.js";
import { isUnder } from "../source-roots.js";
import { readPom } from "./pom.js";

/**
 * jdtls runs only the few generators that declare themselves fit for an IDE, so it does not know the other ones' source
 * roots. This adds them to the module and to its .classpath file.
 */
export async function addGeneratedRoots(
  site: Site,
  client: JdtlsClient,
  module: Module,
  { metadata }: Imported,
): Promise<void> {
  const { folder, sources } = module;
  const added = generatedRootsOf(
    site.mirror,
    posix.join(folder, "target"),
    sources,
    sources[0]?.encoding ?? defaultEncoding,
  );
  if (added.length === 0) return;
  const entries = added.map(({ folder: root, test }) => {
    const path = folder === "." ? root : root.slice(folder.length + 1);
    return classpathEntry(
      { kind: "src", path, output: `target/${test ? "test-" : ""}classes` },
      { optional: true, test },
    );
  });
  const text = textIn(metadata, ".classpath").replace("</classpath>", (end) => [...entries, end].join("\n"));
  writeFileSync(join(metadata, ".classpath"), text);
  await client.filesChanged([{ uri: site.mirror.uriOf(posix.join(folder, ".classpath")), type: 2 }]);
  sources.push(...added);
}

/** Stand-ins for the modules whose poms Maven could not read, so that their sources can still be navigated. */
export function standIns({ mirror, jdks }: Site, plan: ImportPlan, imported: Imported[], faults: Fault[]): OwnModule[] {
  const malformed = plan.poms.filter((pom) => pom.malformed);
  const isBroken = (folder: string): boolean =>
    malformed.some((pom) => isUnder(pom.folder, folder)) ||
    faults.some(({ cause }) => cause && !cause.title.startsWith("missing") && isUnder(cause.folder, folder));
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
