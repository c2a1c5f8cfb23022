// MapStruct pairs properties by name, and leaves one out without an error when its partner is gone. So the mappers that
// it generates before and after a change are compared, statement by statement. A statement may differ in its names, as
// it does when both partners are renamed, but none may come or go.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { groupBy } from "../../../base/collections.js";
import { clip, some } from "../../../base/words.js";
import type { Document } from "../../../files/document.js";
import type { Draft } from "../../../session/draft.js";
import type { Codebase } from "../../conventions/codebase.js";
import { outlineOf } from "../../symbols/source.js";
import { isCallable } from "../../syntax/declaration.js";
import { isIdentifier, tokenize } from "../../syntax/tokens.js";
import { looseDocument } from "../engine/edits.js";

export interface MapperStatement {
  /** Such as `Views#of`. */
  method: string;
  code: string;
  /** With the method's parameters as numbers. */
  tokens: string[];
  /** The types that the method takes and returns, as the generated file writes them. */
  types: { document: Document; names: string[] };
}

/** The statements of all generated mappers, as the draft stands. */
export async function mapperStatements(draft: Draft): Promise<MapperStatement[]> {
  const { modules, plan } = draft.project;
  if (!modules.some(({ processors }) => processors.some((jar) => jar.includes("mapstruct")))) return [];
  const built = await draft.built();
  return plan.model.sets.flatMap(({ id, generatedSources }) => {
    const output = built.outputOf(id);
    return [...(output?.units ?? [])]
      .filter(([, { isGenerated }]) => isGenerated)
      .map(([path]) => readFileSync(join(output!.generated, posix.relative(generatedSources, path)), "utf8"))
      .filter((text) => text.includes("org.mapstruct.ap.MappingProcessor"))
      .flatMap(statementsIn);
  });
}

export function statementsIn(text: string): MapperStatement[] {
  const document = looseDocument("", text);
  return outlineOf(document)
    .all.filter(isCallable)
    .flatMap(({ name, parent, headerEnd, end, type = "", parameters = [] }) =>
      text
        .slice(headerEnd, end)
        .split(/\r?\n/)
        .map((line) => line.trim())
        .filter((code) => code.endsWith(";"))
        .map((code) => ({
          method: `${parent!.supertypes[0] ?? parent!.name}#${name}`,
          code,
          tokens: tokenize(code).texts.map((word, at, all) => {
            const index = all[at - 1] === "." ? -1 : parameters.findIndex((each) => each.name === word);
            return index < 0 ? word : `#${index}#`;
          }),
          types: { document, names: [type, ...parameters.map((each) => each.type)] },
        })),
    );
}

function propertyIn(word: string): string {
  return word.replace(/^(get|set|is)(?=\p{Lu})/u, "").toLowerCase();
}

/** `renamed` are the old and new names of what the change renames, and `code` is the code after it. */
export function mapperHazards(
  before: MapperStatement[],
  after: MapperStatement[],
  renamed: string[],
  code: Codebase,
): string[] {
  const stems = renamed.map(propertyIn);
  const blind = (word: string): string =>
    isIdentifier(word) && stems.some((stem) => word.toLowerCase().includes(stem)) ? "?" : word.replace(/\d+$/, "");
  /** One partner still has the old name, so a statement with the new one pairs the other with something else. */
  const hasLostPartner = ({ tokens, types: { document, names } }: MapperStatement): boolean => {
    const used = tokens.filter((_, at) => tokens[at - 1] === ".").map(propertyIn);
    return names
      .flatMap((name) => code.typesMeant(document, name))
      .flatMap((type) => code.withSupertypes(type))
      .flatMap(({ declaration }) => declaration.children.map(({ name }) => propertyIn(name)))
      .some((name) => stems.includes(name) && used.includes(name));
  };
  let [gone, come] = [before, after];
  const cancel = (
    keyOf: (statement: MapperStatement) => string,
    mayMatch: (statement: MapperStatement) => boolean = () => true,
  ): void => {
    const open = groupBy(gone, (each) => (mayMatch(each) ? keyOf(each) : undefined));
    come = come.filter((statement) => !open.get(keyOf(statement))?.shift());
    gone = [...open.values()].flat();
  };
  const words = ({ tokens }: MapperStatement): string[] => tokens.filter((word) => /\w/.test(word)).map(propertyIn);
  const members = ({ tokens }: MapperStatement): string =>
    tokens
      .filter((_, at) => tokens[at - 1] === ".")
      .map(propertyIn)
      .join();
  const present = new Set(after.map(members));
  cancel(({ method, tokens }) => [method, ...tokens].join(" "));
  cancel(
    ({ method, tokens }) => [...method.split("#"), ...tokens].map(blind).join(" "),
    (each) => present.has(members(each)) || !hasLostPartner(each),
  );
  // A field may have given way to its accessors, or a mapper may have moved.
  cancel((each) => words(each).join(" "));
  const [had, has] = [before, after].map(
    (all) => new Set(all.map(({ method }) => method.split("#").map(blind).join())),
  );
  // A mapper's method that is deleted or added takes its statements along.
  const isInKeptMethod = ({ method }: MapperStatement): boolean =>
    [had!, has!].every((all) => all.has(method.split("#").map(blind).join()));
  const told = (all: MapperStatement[], verb: string): string[] =>
    [...groupBy(all.filter(isInKeptMethod), ({ method }) => method)].map(([method, statements]) => {
      const code = some(
        statements.map((each) => `\`${clip(each.code, 100)}\``),
        3,
      );
      return `MapStruct pairs properties by name, so ${method} would ${verb} ${code}`;
    });
  return [
    ...told(gone, "no longer run").map(
      (hazard) =>
        `${hazard}. Rename the partner in the same batch, or pair the two with @Mapping(target = "…", source = "…").`,
    ),
    ...told(come, "newly run").map((hazard) => `${hazard}.`),
  ];
}
