import * as z from "zod";
import { count } from "../../base/words.js";
import type { Deprecation } from "../../java/dependencies/deprecations.js";
import type { Paging } from "../kit/arguments.js";
import type { Answer } from "../kit/define.js";
import { page, pageText, tally, type Page } from "../kit/pages.js";
import type { diagnosticShape } from "../kit/shapes.js";
import { placeData, placesText } from "./places.js";

export const deprecationShape = z.object({
  symbol: z.string(),
  library: z.string().optional(),
  count: z.number(),
  forRemoval: z.boolean(),
  replacement: z.string().optional(),
  javadoc: z.string().optional(),
});

type Data = Page<z.input<typeof diagnosticShape>> & { members: z.input<typeof deprecationShape>[] };

/** The data's pages count uses, like those of other diagnostics. The text's count members. */
export function deprecationAnswer(root: string, scope: string, all: Deprecation[], paging: Paging): Answer<Data> {
  const uses = all.flatMap((each) => each.uses.map((use) => ({ ...use, of: each })));
  const line = ({ symbol, isForRemoval, replacement, text, uses: own }: Deprecation): string =>
    [
      `${own.length} ${symbol}${isForRemoval ? ", for removal" : ""}`,
      ...(replacement ? [`Use ${replacement}`] : text ? [`Javadoc: ${text}`] : []),
      placesText(own, scope || paging.limit ? 2000 : 200),
    ].join("\n  ");
  return {
    data: () => {
      const slice = page(uses, paging);
      const items = slice.items.map((use) => ({
        ...placeData(root, use),
        severity: "warning" as const,
        message: `${use.of.symbol} is deprecated${use.of.isForRemoval ? " and marked for removal" : ""}`,
      }));
      const members = all.map(({ symbol, library, isForRemoval, replacement, text, uses: own }) => ({
        ...{ symbol, library, replacement },
        ...{ count: own.length, forRemoval: isForRemoval, javadoc: text },
      }));
      return { ...slice, items, members };
    },
    text: () => {
      const heading = `${scope ? `${scope}: ` : ""}${count(all.length, "deprecated member")}, with ${tally(uses, "use")}`;
      return pageText(all, paging, { heading, line });
    },
  };
}
