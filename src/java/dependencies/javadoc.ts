/** Reads what the `@deprecated` tag of a member advises, in the project's sources, a library's or the JDK's. */
import { posix } from "node:path";
import { groupBy } from "../../base/collections.js";
import { clip } from "../../base/words.js";
import { textsIn } from "../../build/dependencies/jars.js";
import type { MemberFacts } from "../../compile/facts.js";
import { packageOfClass } from "../../compile/units.js";
import { Document } from "../../files/document.js";
import { parameterFit } from "../symbols/naming.js";
import { outlineOf } from "../symbols/source.js";
import { lastSegment } from "../symbols/symbol-name.js";
import { isCallable, isType, lineage, type Declaration } from "../syntax/declaration.js";
import { sourceName } from "./names.js";

export interface Advice {
  /** The tag as plain text. */
  text: string;
  /** What its first link names. */
  replacement: string | undefined;
}

/** The path of a class's source below a source root. */
export function sourcePathOf(type: string): string {
  return `${type.replace(/(?<=[^.])\$.*/, "").replaceAll(".", "/")}.java`;
}

/** `archive` is a jar of sources, or the JDK's src.zip, which has a folder for each module. */
export async function adviceInArchive<T extends MemberFacts>(archive: string, members: T[]): Promise<Map<T, Advice>> {
  const byPath = groupBy(members, ({ type }) => sourcePathOf(type));
  const pathOf = (entry: string): string => (byPath.has(entry) ? entry : entry.replace(/^[^/]*\//, ""));
  const found = new Map<T, Advice>();
  const entries = new Set<string>();
  for (const [entry, text] of await textsIn(archive, (name) => entries.add(name) && byPath.has(pathOf(name)))) {
    const isNeighbour = (name: string): boolean => entries.has(`${posix.dirname(entry)}/${name}.java`);
    const document = new Document({ path: posix.basename(entry), uri: "", publicUri: "" }, text);
    for (const member of byPath.get(pathOf(entry))!) {
      const advice = adviceIn(document, member, isNeighbour);
      if (advice) found.set(member, advice);
    }
  }
  return found;
}

/** The advice on the member, or else on a type around it. `isNeighbour` tells the other types of its package. */
export function adviceIn(
  document: Document,
  member: MemberFacts,
  isNeighbour: (name: string) => boolean,
): Advice | undefined {
  for (const declaration of lineage(declarationOf(document, member))) {
    const comment = document.text
      .slice(declaration.docStart, declaration.start)
      .replace(/^[ \t]*(\*(?!\/)|\/\/\/)/gm, "");
    const [, tag] = /(?<![\w{])@deprecated\b([^]*?)(?=\n\s*@\w|\*\/|$)/.exec(comment) ?? [];
    if (!tag?.trim()) continue;
    const text = plainText(tag);
    // A link in the reasoning is no replacement, so it must follow a word that recommends it.
    const advising =
      /\b(use|using|prefer\w*|replaced?|replacement|superseded|favou?r|moved|renamed|see|try|switch|migrate)\b[^]*/i;
    const [, link] =
      /\{@link(?:plain)?\s+([\w.$]*(?:#[\w$]+(?:\([^)]*\))?)?)/.exec(advising.exec(tag)?.[0] ?? "") ?? [];
    return {
      text: clip(text, 240),
      replacement: link ? qualified(document, declaration, link, isNeighbour) : undefined,
    };
  }
  return undefined;
}

function declarationOf(document: Document, { type, name, parameters }: MemberFacts): Declaration | undefined {
  const typeName = sourceName(type).slice(packageOfClass(type).length).replace(/^\./, "");
  const owner = outlineOf(document).all.find((each) => isType(each) && each.typeName === typeName);
  if (!owner || name === undefined) return owner;
  const named = owner.children.filter((each) => (name === "<init>" ? each.kind === "constructor" : each.name === name));
  const fitOf = (declaration: Declaration): number =>
    parameters ? parameterFit({ document, declaration }, parameters) : Number(!isCallable(declaration));
  return named.filter(fitOf).sort((a, b) => fitOf(b) - fitOf(a))[0] ?? owner;
}

function plainText(javadoc: string): string {
  const entities: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', nbsp: " " };
  return javadoc
    .replace(/\{@\w+\s+((?:[^{}]|\{[^{}]*\})*)\}|<\/?[a-zA-Z][^>]*>/g, (_, inner: string | undefined) => inner ?? "")
    .replace(/&(lt|gt|amp|quot|nbsp);/g, (_, name: string) => entities[name]!)
    .replace(/\s+/g, " ")
    .trim();
}

/** A link with the full name of its type, as far as the file tells it. */
function qualified(
  document: Document,
  from: Declaration,
  link: string,
  isNeighbour: (name: string) => boolean,
): string {
  const { packageName, imports, all } = outlineOf(document);
  const [type = "", member] = link.replace(/\s+/g, " ").split("#");
  const [first = ""] = type.split(".");
  const inPackage = (name: string): string => (packageName ? `${packageName}.${name}` : name);
  const own = type === "" ? lineage(from).find(isType) : all.find((each) => isType(each) && each.name === first);
  const imported = imports.find(({ name }) => lastSegment(name) === first)?.name;
  const start = own ? inPackage(own.typeName!) : (imported ?? (isNeighbour(first) ? inPackage(first) : undefined));
  // A name that the file does not explain may lie in java.lang or behind a star. Tools accept it as it is.
  return `${start === undefined ? type : start + type.slice(first.length)}${member ? `#${member}` : ""}`;
}
