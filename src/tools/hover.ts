import { z } from "zod";
import { limits } from "../base/limits.js";
import { clip } from "../base/words.js";
import { foundOf } from "../java/findings.js";
import { locate } from "../java/locate.js";
import { describe } from "../java/navigation.js";
import { pointerOf, target } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { declarationData, declarationShape, fileText, lineNumber } from "./kit/shapes.js";

export const hover = defineTool({
  name: "java_hover",
  description: "Get a symbol's signature with resolved types, and its Javadoc, without opening its file or jar.",
  effect: "read",
  input: target,
  output: declarationShape.extend({ documentation: z.string() }),
  run: async (args, view) => {
    const located = await locate(view, pointerOf(args));
    const found = foundOf(located);
    const { signature, documentation } = await describe(view, located);
    const place = found.library ?? `${fileText(found)}:${lineNumber(found)}`;
    const prose = clip(documentation, limits.defaultPageBytes - 1500);
    return {
      data: () => ({ ...declarationData(found), signature, documentation }),
      text: () => [`${located.label}: ${place}`, clip(signature, 1000), prose].join("\n").trimEnd(),
    };
  },
});
