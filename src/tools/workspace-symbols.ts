import * as z from "zod";
import { Failure } from "../base/errors.js";
import { clip, count } from "../base/words.js";
import { annotationFinder } from "../java/application/annotated.js";
import type { SymbolSummary } from "../java/symbols/findings.js";
import { searchSymbols, type SymbolMatch } from "../java/symbols/symbol-search.js";
import { typeKinds } from "../java/syntax/declaration.js";
import { Retry } from "../session/needs.js";
import { paging, text } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { page, pageOf, pageText } from "./kit/pages.js";
import { declarationData, declarationShape, lineNumber } from "./kit/shapes.js";

const kindsOf: Record<string, readonly string[]> = {
  type: typeKinds,
  field: ["field", "enumConstant", "recordComponent"],
};

export const workspaceSymbols = defineTool({
  name: "java_workspace_symbols",
  description: "Search declarations of types, methods and fields by name or annotation.",
  needs: "text",
  input: {
    query: text.optional().describe("A name, a part of one, initials (OrdSer), a * pattern, or Type#member"),
    annotation: text.optional().describe("Only those with it, such as Entity or *Mapping"),
    kind: z.enum(["type", ...typeKinds, "method", "constructor", "field"]).optional(),
    includeLibraries: z.boolean().optional().describe("Also types of the JDK and dependencies"),
    ...paging,
  },
  output: pageOf(declarationShape.extend({ matched: z.array(z.string()).optional() })),
  run: async (args, view) => {
    const { query = "*", annotation, kind, includeLibraries = false } = args;
    if ((args.query ?? annotation) === undefined)
      throw new Failure("invalid_arguments", "java_workspace_symbols: query: required, unless annotation is given");
    const kinds = kind && (kindsOf[kind] ?? [kind]);
    const marked =
      annotation === undefined ? undefined : { name: annotation, on: await annotationFinder(view, annotation) };
    const matches = (await searchSymbols(view, query, includeLibraries, marked)).filter(
      (each) => kinds?.includes(each.kind) ?? true,
    );
    if (view.lacksGenerated) {
      // An empty list would read as "there are none".
      if (matches.length === 0) throw new Retry("it may be in a source that is yet to be generated", "index");
      view.warn(
        "still_loading",
        "The project is still loading, so generated sources are missing. Ask again to include them.",
      );
    }
    const slice = page(matches, args);
    const opened = new Map<SymbolMatch, SymbolSummary>();
    for (const match of slice.items) opened.set(match, await match.open(view));
    const group = (match: SymbolMatch): string => opened.get(match)!.library ?? opened.get(match)!.path;
    const line = (match: SymbolMatch): string => {
      const found = opened.get(match)!;
      return `${found.library === undefined ? `${lineNumber(found)} ` : ""}${(match.annotations ?? []).map((each) => `${clip(each, 200)} `).join("")}${found.kind} ${found.symbol}`;
    };
    const heading = `${[annotation?.replace(/^@?/, "@"), args.query].filter(Boolean).join(" ")}: ${count(matches.length, "symbol")}`;
    return {
      data: () => ({
        ...slice,
        items: [...opened].map(([match, found]) => ({ ...declarationData(found), matched: match.annotations })),
      }),
      text: () => pageText(matches, args, { heading, group, line }),
    };
  },
});
