import * as z from "zod";
import { uniqueBy } from "../base/collections.js";
import { proxiesOf } from "../java/application/proxies.js";
import { compareRanges, rangeKey, summaryOf, type SymbolSummary } from "../java/symbols/findings.js";
import { locate, type Target } from "../java/symbols/locate.js";
import { typeDefinitions } from "../java/symbols/navigation.js";
import { implementations } from "../java/uses/implementations.js";
import type { Need, Views } from "../session/workspace.js";
import { paging, pointerOf, target } from "./kit/arguments.js";
import { defineTool, type Tool } from "./kit/define.js";
import { listAnswer, pageOf, tally } from "./kit/pages.js";
import { declarationData, declarationShape, declarationText, fileText, linesText, positionText } from "./kit/shapes.js";

/** `proxy` says what implements it at run time, such as `Spring Data repository`. */
type Found = SymbolSummary & { proxy?: string };

interface Question<N extends Need> {
  name: string;
  description: string;
  noun: string;
  needs: N;
  find: (view: Views[N], target: Target) => Promise<Found[]> | Found[];
  layout?: { group: (found: SymbolSummary) => string; line: (found: SymbolSummary) => string };
}

const byPlace = {
  group: ({ library, path }: SymbolSummary) => library ?? path,
  line: (found: Found) => declarationText(found) + (found.proxy ? ` (a proxy at run time: ${found.proxy})` : ""),
};

/** A tool that answers a target with declarations. */
function declarationTool<N extends Need>({ name, description, noun, find, layout, needs }: Question<N>): Tool {
  return defineTool({
    name,
    description,
    needs,
    input: { ...target, ...paging },
    output: pageOf(declarationShape.extend({ proxy: z.string().optional() })).extend({ symbol: z.string() }),
    run: async (args, view) => {
      const located = await locate(view, pointerOf(args));
      const found = await find(view, located);
      const heading = `${located.label}: ${found.length === 1 ? `1 ${noun}` : tally(found, noun)}`;
      const extra = { symbol: located.label };
      return listAnswer(found, args, {
        heading,
        ...(layout ?? byPlace),
        item: (each) => ({ ...declarationData(each), proxy: each.proxy }),
        extra,
      });
    },
  });
}

export const definition = declarationTool({
  name: "java_definition",
  description: "Find where a type, method, field or variable is declared. Picks the right overload, also in libraries.",
  noun: "definition",
  needs: "text",
  find: (_view, located) => [summaryOf(located)],
  layout: {
    group: fileText,
    line: (found) => {
      const extent = found.lines[0] < found.lines[1] ? ` (lines ${linesText(found.lines)})` : "";
      return `${positionText(found)} ${found.signature}${extent}${found.generated ? " (generated)" : ""}`;
    },
  },
});

export const typeDefinition = declarationTool({
  name: "java_type_definition",
  description: "Find the type of a variable or field, or what a method returns, even behind var or generics.",
  noun: "type",
  needs: "index",
  find: typeDefinitions,
});

export const implementation = declarationTool({
  name: "java_implementation",
  description: "Find who implements or extends a type, or overrides a method, with indirect and anonymous ones.",
  noun: "implementation",
  needs: "bindings",
  find: async (view, located) => {
    const [written, proxies] = [await implementations(view, located), await proxiesOf(view, located)];
    return proxies.length === 0 ? written : uniqueBy([...proxies, ...written], rangeKey).sort(compareRanges);
  },
});
