import { z } from "zod";
import { limits } from "../base/limits.js";
import { clip } from "../base/words.js";
import { excerptOf } from "../java/symbols/excerpt.js";
import { locate } from "../java/symbols/locate.js";
import { paging, target } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { listAnswer, pageOf } from "./kit/pages.js";
import { forEachTarget, several, withResults } from "./kit/several.js";
import { declarationData, declarationShape, linesText } from "./kit/shapes.js";

export const source = defineTool({
  name: "java_source",
  description:
    "Show the numbered source of one method, field or type, without reading its whole file. Also for the JDK and dependencies, decompiled if need be. Pages count lines.",
  needs: "text",
  input: { ...target, ...several, ...paging },
  output: withResults(
    pageOf(z.object({ line: z.number(), text: z.string() })).extend({
      ...declarationShape.shape,
      origin: z.string().optional(),
      decompiled: z.boolean(),
    }),
  ),
  run: (args, view) =>
    forEachTarget(args, async (pointer) => {
      const { found, origin, decompiled, firstLine, lines } = excerptOf(await locate(view, pointer));
      const numbered = lines.map((text, index) => ({ line: firstLine + index + 1, text }));
      const extent = linesText([firstLine, firstLine + lines.length - 1]);
      return listAnswer(numbered, args, {
        heading: `${found.symbol}: ${origin ? `${origin}, lines ` : `${found.path}:`}${extent}`,
        line: ({ line, text }) => `${line} ${clip(text, limits.sourceLineLength)}`.trimEnd(),
        defaultLimit: limits.pageItems,
        item: (line) => line,
        extra: { ...declarationData(found), origin, decompiled },
      });
    }),
});
