import * as z from "zod";
import {
  ambiguitiesText,
  organizeImports as organize,
  type Ambiguity,
} from "../../java/refactor/operations/organize-imports.js";
import { text } from "../kit/arguments.js";
import { defineTool } from "../kit/define.js";
import { change, changeShape, changing, fileScope } from "./change.js";
import type { ChangeTool } from "./define.js";

const ambiguityShape = z.object({ path: z.string(), name: z.string(), candidates: z.array(z.string()) });

const tool = defineTool({
  name: "java_organize_imports",
  description: "Add missing imports, drop unused ones and sort them. Ambiguous names come back with their candidates.",
  needs: "draft",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
  input: {
    ...fileScope,
    choose: z.array(text).optional().describe("For ambiguous names, like java.util.List"),
    ...changing,
  },
  output: changeShape.extend({ ambiguous: z.array(ambiguityShape) }),
  run: async (args, draft) => {
    const ambiguous: Ambiguity[] = [];
    const answer = await change(draft, args, (rewrite) => organize(rewrite, args.file, args.choose ?? [], ambiguous));
    return {
      data: () => ({ ...answer.data(), ambiguous }),
      text: () => [answer.text(), ...(ambiguous.length > 0 ? [ambiguitiesText(ambiguous)] : [])].join("\n"),
    };
  },
});

export const organizeImports: ChangeTool = {
  ...tool,
  step:
    ({ file, choose = [] }: { file?: string; choose?: string[] }) =>
    async (rewrite) => {
      const ambiguous: Ambiguity[] = [];
      const proposal = await organize(rewrite, file, choose, ambiguous);
      if (ambiguous.length > 0) rewrite.draft.warn("not_changed", ambiguitiesText(ambiguous));
      return proposal;
    },
};
