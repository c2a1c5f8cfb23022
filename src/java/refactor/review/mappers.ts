// MapStruct pairs properties by name, and leaves one out without an error when its partner is gone. So the mappers that
// it generates before and after a change are compared, statement by statement. A statement may differ in its names, as
// it does when both partners are renamed, but none may come or go.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { groupBy } from "../../../base/collections.js";
import { clip, some } from "../../../base/words.js";
import type { Draft } from "../../../session/draft.js";
import { isCallable } from "../../syntax/declaration.js";
import { parseOutline } from "../../syntax/parser.js";
import { isIdentifier, tokenize } from "../../syntax/tokens.js";

/** The statements of all generated mappers, for the state that was compiled last. */
export interface MapperStatement {
  /** Such as `Views#of`. */
  method: string;
  code: string;
  tokens: string[];
}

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
  return parseOutline(text)
    .all.filter(isCallable)
    .flatMap(({ name, parent, headerEnd, end }) =>
      text
        .slice(headerEnd, end)
        .split(/\r?\n/)
        .map((line) => line.trim())
        .filter((code) => code.endsWith(";"))
        .map((code) => ({
          method: `${parent!.supertypes[0] ?? parent!.name}#${name}`,
          code,
          tokens: tokenize(code).texts,
        })),
    );
}

/** `renamed` are the old and new names of what the change renames. */
export function mapperHazards(before: MapperStatement[], after: MapperStatement[], renamed: string[]): string[] {
  const stems = renamed.map((name) => name.replace(/^(get|set|is)(?=\p{Lu})/u, "").toLowerCase());
  const blind = (word: string): string =>
    isIdentifier(word) && stems.some((stem) => word.toLowerCase().includes(stem)) ? "?" : word.replace(/\d+$/, "");
  const keys: ((statement: MapperStatement) => string)[] = [
    ({ method, code }) => `${method} ${code}`,
    ({ method, tokens }) => [...method.split("#"), ...tokens].map(blind).join(" "),
    // A field may have given way to its accessors, or a mapper may have moved.
    ({ tokens }) =>
      tokens
        .filter(isIdentifier)
        .map((word) => word.replace(/^(get|set|is)(?=\p{Lu})/u, "").toLowerCase())
        .join(" "),
  ];
  let [gone, come] = [before, after];
  for (const keyOf of keys) {
    const open = groupBy(gone, keyOf);
    come = come.filter((statement) => !open.get(keyOf(statement))?.shift());
    gone = [...open.values()].flat();
  }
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
