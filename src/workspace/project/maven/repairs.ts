import { writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { JdtlsClient } from "../../../jdtls/client.js";
import type { Site } from "../../site.js";
import { classpathEntry } from "../eclipse-files.js";
import { generatedRootsOf } from "../generated.js";
import { textIn, type Imported } from "../imported.js";
import { admits, defaultEncoding, type Module, type SourceRoot } from "../module.js";
import { descriptorIn } from "../plain.js";
import { pathFrom } from "../source-roots.js";
import { escapeXml } from "../xml.js";

const descriptor = "module-info.java";

/**
 * jdtls runs only the few generators that declare themselves fit for an IDE, so it does not know the other ones' source
 * roots. This adds them to the module and to its .classpath file.
 */
export async function addGeneratedRoots(
  site: Site,
  client: JdtlsClient,
  module: Module,
  project: Imported,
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
  await editClasspath(site, client, project, (text) =>
    text.replace("</classpath>", (end) => [...entries, end].join("\n")),
  );
  sources.push(...added);
}

/**
 * A sibling may get its Java module name only as a jar, from the manifest or a multi-release descriptor. jdtls then cannot
 * resolve it, and rejects every use. Modules that need such a sibling are compiled without their module-info.java.
 */
export async function dropUnresolvableDescriptors(
  site: Site,
  client: JdtlsClient,
  modules: Module[],
  projects: Imported[],
): Promise<void> {
  const rootWithDescriptor = ({ sources }: Module): SourceRoot | undefined =>
    sources.find((root) => {
      const path = posix.join(root.folder, descriptor);
      return !root.test && site.mirror.files.has(path) && admits(root, path);
    });
  const isStuck = (module: Module): boolean => {
    const root = module.kind === "maven" && rootWithDescriptor(module);
    if (!root) return false;
    const required = descriptorIn(site.mirror, root.folder)?.requires ?? [];
    const siblings = modules.filter(({ name }) => module.dependsOn.includes(name));
    const provided = siblings
      .map(rootWithDescriptor)
      .map((other) => other && descriptorIn(site.mirror, other.folder)?.name);
    return (
      provided.includes(undefined) && required.some((name) => !/^(java|jdk)\./.test(name) && !provided.includes(name))
    );
  };
  for (let module = modules.find(isStuck); module; module = modules.find(isStuck)) {
    const { name, folder } = module;
    const root = rootWithDescriptor(module)!;
    root.excluding = [...(root.excluding ?? []), descriptor];
    const path = `path="${escapeXml(pathFrom(folder, root.folder, site.mirror.above))}"`;
    const excluding = ` excluding="${escapeXml(root.excluding.join("|"))}"`;
    const withoutDescriptor = (tag: string): string =>
      tag.includes(path) ? tag.replace(/ excluding="[^"]*"/, "").replace(" ", () => `${excluding} `) : tag;
    const project = projects.find((each) => each.name === name)!;
    await editClasspath(site, client, project, (text) => text.replace(/<classpathentry [^>]*>/g, withoutDescriptor));
  }
}

async function editClasspath(
  { mirror }: Site,
  client: JdtlsClient,
  { folder, metadata }: Imported,
  change: (text: string) => string,
): Promise<void> {
  writeFileSync(join(metadata, ".classpath"), change(textIn(metadata, ".classpath")));
  await client.filesChanged([{ uri: mirror.uriOf(posix.join(folder, ".classpath")), type: 2 }]);
}
