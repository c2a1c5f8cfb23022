import type { XmlElement } from "@rgrove/parse-xml";
import { basename, posix } from "node:path";
import { textIn } from "../../base/files.js";
import { levelOf } from "../../base/levels.js";
import { elementsAt, textsAt, xmlRoot } from "../../base/xml.js";
import { defaultEncoding, innermost, looksLikeTests, type Module, type SourceRoot } from "../../build/module.js";
import type { Build } from "../../files/builds.js";
import type { Mirror } from "../../files/mirror.js";
import type { JdtlsClient } from "../../jdtls/client.js";

/** An Eclipse project of the user's own. */
export interface Imported {
  name: string;
  folder: string;
  /** Its folder in the mirror. */
  inMirror: string;
}

export function importedProjects(mirror: Mirror, builds: Build[]): Imported[] {
  return builds.flatMap(({ kind, folder }) => {
    const inMirror = mirror.absolute(folder);
    const description = textIn(inMirror, ".project");
    if (kind !== "eclipse" || !description.includes("javanature")) return [];
    return [{ name: textsAt(xmlRoot(description), "name")[0] ?? basename(inMirror), folder, inMirror }];
  });
}

const entryKinds = { library: 1, project: 2 };
const keys = {
  entries: "org.eclipse.jdt.ls.core.classpathEntries",
  jdk: "org.eclipse.jdt.ls.core.vm.location",
  level: "org.eclipse.jdt.core.compiler.source",
};

export async function moduleOfImported(mirror: Mirror, client: JdtlsClient, project: Imported): Promise<Module> {
  const { name, folder, inMirror } = project;
  const command = { command: "java.project.getSettings", arguments: [mirror.uriOf(folder), Object.values(keys)] };
  const settings = (await client.ask("command", command)) as Record<string, unknown>;
  const resolved = (settings[keys.entries] ?? []) as { kind: number; path: string }[];
  const pathsOf = (wanted: number): string[] =>
    resolved.filter((entry) => entry.kind === wanted).map(({ path }) => path);
  const entries = elementsAt(xmlRoot(textIn(inMirror, ".classpath")), "classpathentry");
  const runsProcessors = textIn(inMirror, ".settings/org.eclipse.jdt.apt.core.prefs").includes("aptEnabled=true");
  const factoryPath = runsProcessors ? textIn(inMirror, ".factorypath") : "";
  return {
    name,
    folder,
    kind: "eclipse",
    buildFolder: folder,
    dependsOn: pathsOf(entryKinds.project).map((path) => basename(path)),
    sources: sourcesOf(mirror, project, entries),
    level: levelOf(String(settings[keys.level])),
    jdk: settings[keys.jdk] as string | undefined,
    libraries: pathsOf(entryKinds.library),
    processors: [...factoryPath.matchAll(/ id="([^"]+)" enabled="true"/g)].map(([, jar]) => jar!),
  };
}

function sourcesOf(mirror: Mirror, { folder, inMirror }: Imported, entries: XmlElement[]): SourceRoot[] {
  const preferences = textIn(inMirror, ".settings/org.eclipse.core.resources.prefs");
  const encodings = [...preferences.matchAll(/^encoding\/(?:<project>|\/?(.+))=(\S+)/gm)].map(
    ([, path = ".", name]) => ({
      folder: posix.join(folder, unescapeProperty(path)),
      name: name!,
    }),
  );
  const links = elementsAt(xmlRoot(textIn(inMirror, ".project")), "linkedResources", "link");
  const placeOf = (path: string): string => {
    const link = links.find((each) => textsAt(each, "name")[0] === path);
    const [target] = link ? [...textsAt(link, "location"), ...textsAt(link, "locationURI")] : [];
    const [, levels, rest] = /^(?:\$%7B)?PARENT-(\d+)-PROJECT_LOC(?:%7D)?\/(.*)/.exec(target ?? "") ?? [];
    if (rest) return posix.join(folder, "../".repeat(Number(levels)), decodeURI(rest));
    return (target && mirror.pathOf(target)) ?? posix.join(folder, path);
  };
  return entries.flatMap((entry): SourceRoot[] => {
    const { kind: entryKind, path = "", including, excluding } = entry.attributes;
    // Resource folders are source entries that exclude everything.
    if (entryKind !== "src" || path.startsWith("/") || excluding === "**") return [];
    const flags = elementsAt(entry, "attributes", "attribute").map(
      ({ attributes }) => `${attributes.name}=${attributes.value}`,
    );
    const root = placeOf(path);
    const patterns = (text = ""): string[] => text.split("|").filter(Boolean);
    return [
      {
        folder: root,
        test: flags.includes("test=true") || looksLikeTests(root),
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
