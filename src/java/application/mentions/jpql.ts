// Resolves the paths in a JPQL or HQL query. It reads only the declarations of aliases, and follows each path from one.
import type { TypeText } from "../../../jdtls/declaration-facts.js";
import type { Type } from "../model/described.js";
import { textOf } from "../model/merged.js";
import { simpleNameOf, type Program } from "../model/program.js";
import { propertyIn } from "../model/properties.js";
import { contentOf } from "../model/type-text.js";
import { blanked, segmentsOf, word, type Subject, type Text } from "./subject.js";

const keyword =
  /^(as|where|join|left|right|inner|outer|cross|full|fetch|on|with|group|order|having|set|union|limit|select|from|in|and|or)$/i;
const dotted = `${word}(?:\\.${word})*`;
const declaration = new RegExp(
  `(?:\\b(from|update|join(?:\\s+fetch)?)\\s+|,\\s*)(?:in\\s*\\(\\s*)?(${dotted})\\)?(?=(?:\\s+as)?(?:\\s+(${word}))?)`,
  "giu",
);
const path = new RegExp(`(?<![\\p{L}\\p{N}_$.:#])${dotted}`, "gu");
const literal = /'[^']*'|[:?]#\{[^}]*\}/g;

function entitiesNamed(program: Program, name: string): Type[] {
  const entities = program.once("entities", () =>
    program.types.flatMap((type) => {
      const entity = program.direct(type, "jakarta.persistence.Entity");
      return entity ? { type, name: textOf(entity, "name") ?? simpleNameOf(type) } : [];
    }),
  );
  return entities.filter((each) => each.name === name || each.type.name === name).map(({ type }) => type);
}

interface Aliases {
  /** Null for an alias that is declared for several types, or for an unknown one. */
  types: Map<string, TypeText | null>;
  /** The entities in its `from` clauses. */
  roots: TypeText[];
}

function aliasesIn(program: Program, query: string, from: Text, implied?: TypeText): Aliases {
  const aliases: Aliases = { types: new Map(), roots: [] };
  const seen = program.modulesSeenBy(program.moduleOf(from));
  const text = blanked(query.replaceAll("#{#entityName}", implied ?? "Unknown"), literal);
  for (const [, clause, source = "", alias] of text.matchAll(declaration)) {
    const [head = "", ...rest] = source.split(".");
    const entities = entitiesNamed(program, source).filter((type) => seen.has(program.moduleOf(type)));
    const entity = source === implied ? implied : entities.length === 1 ? entities[0]!.name : undefined;
    const start = rest.length > 0 ? aliases.types.get(head.toLowerCase()) : undefined;
    const joined = rest.reduce(
      (type, name) => type && contentOf(propertyIn(program, type, name, from)?.type ?? ""),
      start ?? "",
    );
    if (!clause && !entity && !joined) continue;
    if (entity || (clause && !joined)) aliases.roots.push(entity ?? "?");
    if (alias === undefined || keyword.test(alias)) continue;
    const [type, earlier] = [entity ?? (joined || null), aliases.types.get(alias.toLowerCase())];
    aliases.types.set(alias.toLowerCase(), earlier === undefined || earlier === type ? type : null);
  }
  return aliases;
}

/** Whether a string reads like a query on an entity of the project. */
export function namesEntity(program: Program, text: Text): boolean {
  return (
    !/\bselect\s+(\w+\.)?\*/i.test(text.text) && aliasesIn(program, text.text, text).roots.some((root) => root !== "?")
  );
}

/**
 * `whole` is the query of which the text may be a part. `implied` is the entity that a query without `from` is about.
 * Unless the text is certain to be JPQL, nothing in it counts as resolved.
 */
export function readJpql(
  subject: Subject,
  text: Text,
  whole: string,
  implied: TypeText | undefined,
  isCertain: boolean,
): void {
  const { program } = subject;
  const { types, roots } = aliasesIn(program, whole, text, implied);
  const root = roots.length === 0 ? implied : roots.length === 1 && roots[0] !== "?" ? roots[0] : undefined;
  for (const { 0: written, index } of blanked(text.text, literal).matchAll(path)) {
    const segments = segmentsOf(written, index);
    if (!segments.some((each) => subject.isNamedBy(each))) continue;
    const [head, ...rest] = segments;
    const alias = types.get(head!.name.toLowerCase());
    const isLabel =
      /\b(as|new)\s+$/i.test(text.text.slice(0, index)) || /^\s*\(/.test(text.text.slice(index + written.length));
    if (alias !== undefined) subject.claim(text, head!, "jpql", "other");
    // A bare name may also be a label that the select clause declares.
    const mayBeLabel =
      rest.length === 0 && new RegExp(`\\bas\\s+${written.replaceAll("$", "\\$")}\\b`, "i").test(whole);
    const isBareSure =
      !isLabel &&
      !mayBeLabel &&
      !keyword.test(written) &&
      (root === undefined || propertyIn(program, root, head!.name, text));
    const from = alias === undefined ? (isBareSure ? root : undefined) : (alias ?? undefined);
    const sure =
      isCertain || from === undefined || !leadsToSubject(subject, text, from, alias === undefined ? segments : rest);
    subject.follow(text, sure ? from : undefined, alias === undefined ? segments : rest, "jpql", { follows: !isLabel });
  }
  // The name of a parameter is the query's own.
  for (const { 1: name = "", index } of text.text.matchAll(new RegExp(`:(${word})`, "gu")))
    if (isCertain && subject.names.includes(name)) subject.claim(text, { name, index: index + 1 }, "jpql", "other");
}

function leadsToSubject(subject: Subject, text: Text, from: TypeText, segments: { name: string }[]): boolean {
  let type = from;
  return segments.some(({ name }) => {
    const isIt = subject.names.includes(name) && subject.isIn(subject.program.named(type, text));
    type = contentOf(propertyIn(subject.program, type, name, text)?.type ?? "");
    return isIt;
  });
}
