import { existsSync, readFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import type { XmlElement } from "@rgrove/parse-xml";
import type { JdtlsClient } from "../../jdtls/client.js";
import { childrenOf } from "../../jdtls/jdks.js";
import { levelOf } from "../../jdtls/levels.js";
import type { Site } from "../site.js";
import { defaultEncoding, innermost, looksLikeTests, type Module, type SourceRoot } from "./module.js";
import type { ImportPlan } from "./plan.js";
import { elementsAt, textsAt, xmlRoot } from "./xml.js";

/** A Maven or Eclipse project in jdtls's workspace. */
export interface Imported {
  name: string;
  folder: string;
  kind: "maven" | "eclipse";
  /** Where its .classpath and .settings are: for Maven, in jdtls's data folder. */
  metadata: string;
  isJava: boolean;
}

export function textIn(folder: string, name: string): string {
  return existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "";
}

/** No request lists the projects with their names, but jdtls records each one's place as it creates it. */
export function importedProjects({ data, mirror }: Site, ownLocations: string[]): Imported[] {
  const records = childrenOf(join(data.path, ".metadata", ".plugins", "org.eclipse.core.resources", ".projects"));
  return records.flatMap((record) => {
    const uri = /URI\/\/(file:[^\0]*)/.exec(textIn(record, ".location"))?.[1];
    const path = uri && mirror.pathOf(uri);
    if (path === undefined || ownLocations.includes(path || ".")) return [];
    const folder = path || ".";
    const kind = mirror.files.has(posix.join(folder, ".project")) ? "eclipse" : "maven";
    const metadata = kind === "maven" ? record : mirror.absolute(folder);
    const isJava = textIn(metadata, ".project").includes("javanature") && existsSync(join(metadata, ".classpath"));
    return [{ name: basename(record), folder, kind, metadata, isJava }];
  });
}

const entryKinds = { library: 1, project: 2 };
const keys = {
  entries: "org.eclipse.jdt.ls.core.classpathEntries",
  jdk: "org.eclipse.jdt.ls.core.vm.location",
  level: "org.eclipse.jdt.core.compiler.source",
};

export async function moduleOfImported(
  site: Site,
  client: JdtlsClient,
  plan: ImportPlan,
  project: Imported,
): Promise<Module> {
  const { name, folder, kind, metadata } = project;
  const { mirror } = site;
  const command = { command: "java.project.getSettings", arguments: [mirror.uriOf(folder), Object.values(keys)] };
  const settings = await client.request<Record<string, unknown>>("workspace/executeCommand", command);
  const resolved = (settings[keys.entries] ?? []) as { kind: number; path: string }[];
  const pathsOf = (wanted: number): string[] =>
    resolved.filter((entry) => entry.kind === wanted).map(({ path }) => path);
  const entries = elementsAt(xmlRoot(textIn(metadata, ".classpath")), "classpathentry");
  const outputs = entries.flatMap(
    ({ attributes }) => (attributes.kind === "output" ? attributes.path : attributes.output) ?? [],
  );
  const runsProcessors = textIn(metadata, ".settings/org.eclipse.jdt.apt.core.prefs").includes("aptEnabled=true");
  const factoryPath = runsProcessors ? textIn(metadata, ".factorypath") : "";
  return {
    name,
    folder,
    kind,
    buildFolder: innermost(plan.builds, folder)?.folder ?? folder,
    dependsOn: pathsOf(entryKinds.project).map((path) => basename(path)),
    sources: sourcesOf(site, project, entries),
    level: levelOf(String(settings[keys.level])),
    jdk: settings[keys.jdk] as string | undefined,
    libraries: pathsOf(entryKinds.library),
    processors: [...factoryPath.matchAll(/ id="([^"]+)" enabled="true"/g)].map(([, jar]) => jar!),
    outputFolders: [...new Set(outputs)].map((output) => mirror.absolute(posix.join(folder, output))),
  };
}

function sourcesOf({ mirror }: Site, { folder, kind, metadata }: Imported, entries: XmlElement[]): SourceRoot[] {
  const preferences = textIn(metadata, ".settings/org.eclipse.core.resources.prefs");
  const encodings = [...preferences.matchAll(/^encoding\/(?:<project>|\/?(.+))=(\S+)/gm)].map(
    ([, path = ".", name]) => ({
      folder: posix.join(folder, unescapeProperty(path)),
      name: name!,
    }),
  );
  const links = elementsAt(xmlRoot(textIn(metadata, ".project")), "linkedResources", "link");
  const placeOf = (path: string): string => {
    const link = links.find((each) => textsAt(each, "name")[0] === path);
    const [target] = link ? [...textsAt(link, "location"), ...textsAt(link, "locationURI")] : [];
    const [, levels, rest] = /^(?:\$%7B)?PARENT-(\d+)-PROJECT_LOC(?:%7D)?\/(.*)/.exec(target ?? "") ?? [];
    if (rest) return posix.join(folder, "../".repeat(Number(levels)), decodeURI(rest));
    return (target && mirror.pathOf(target)) ?? posix.join(folder, path);
  };
  return entries.flatMap((entry): SourceRoot[] => {
    const { kind: entryKind, path = "", including, excluding } = entry.attributes;
    // Maven's resource folders are source entries that exclude everything.
    if (entryKind !== "src" || path.startsWith("/") || excluding === "**") return [];
    const flags = elementsAt(entry, "attributes", "attribute").map(
      ({ attributes }) => `${attributes.name}=${attributes.value}`,
    );
    const root = placeOf(path);
    const patterns = (text = ""): string[] => text.split("|").filter(Boolean);
    return [
      {
        folder: root,
        test: flags.includes("test=true") || (kind === "eclipse" && looksLikeTests(root)),
        encoding: innermost(encodings, posix.join(folder, path))?.name ?? defaultEncoding,
        including: patterns(including),
        excluding: patterns(excluding),
      },
    ];
  });
}

function unescapeProperty(text: string): string {
  return text.replace(
    /\\(?:u(\w{4})|(.))/g,
    (_, code: string, plain: string) => plain ?? String.fromCharCode(parseInt(code, 16)),
  );
}
