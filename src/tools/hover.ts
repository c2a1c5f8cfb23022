import * as z from "zod";
import { limits } from "../base/limits.js";
import { clip } from "../base/words.js";
import { preferSources } from "../java/dependencies/sources.js";
import { summaryOf } from "../java/symbols/findings.js";
import { locate } from "../java/symbols/locate.js";
import { describe } from "../java/symbols/navigation.js";
import { target } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { forEachTarget, several, withResults } from "./kit/several.js";
import { declarationData, declarationShape, fileText, lineNumber } from "./kit/shapes.js";

export const hover = defineTool({
  name: "java_hover",
  description: "Get a symbol's signature with resolved types, and its Javadoc, without opening its file or jar.",
  needs: "index",
  input: { ...target, ...several },
  output: withResults(declarationShape.extend({ documentation: z.string() })),
  run: (args, view) =>
    forEachTarget(args, async (pointer) => {
      const located = await locate(view, pointer);
      preferSources(view, located.place.document);
      const found = summaryOf(located);
      const { signature, documentation } = await describe(view, located);
      const place = found.library ?? `${fileText(found)}:${lineNumber(found)}`;
      const prose = clip(documentation, (limits.defaultPageBytes - 1500) / Math.ceil((args.symbols?.length ?? 1) / 4));
      return {
        data: () => ({ ...declarationData(found), signature, documentation }),
        text: () => [`${located.label}: ${place}`, clip(signature, 1000), prose].join("\n").trimEnd(),
      };
    }),
});
