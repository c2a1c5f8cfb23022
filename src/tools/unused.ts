import * as z from "zod";
import { limits } from "../base/limits.js";
import { count } from "../base/words.js";
import { sweep } from "../java/unused/sweep.js";
import { verdicts, type Unused } from "../java/unused/verdicts.js";
import { paging, text } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { listAnswer, pageOf } from "./kit/pages.js";
import { declarationData, declarationShape, linesText, withoutPackage } from "./kit/shapes.js";

const verdictText = { certain: "certain", tests_only: "used only by tests", cannot_tell: "cannot tell" };

export const unused = defineTool({
  name: "java_unused",
  description:
    "Find dead code: types, methods and fields that nothing uses, each marked certain, used only by tests, or cannot tell (with why).",
  needs: "nothing",
  input: {
    path: text.optional().describe("Only this file or folder"),
    cursor: text.optional().describe("Continues a long sweep"),
    verdict: z.enum(verdicts).optional().describe("Only these; cannot_tell is otherwise just counted"),
    ...paging,
  },
  output: pageOf(declarationShape.extend({ verdict: z.enum(verdicts), reason: z.string() })).extend({
    filesSwept: z.number(),
    nextCursor: z.string().nullable(),
  }),
  run: async (args, { workspace, config, call }) => {
    // The sweep must end well before the call's own time is up.
    const seconds = Math.min(limits.sweepSeconds, config.settings.JAVA_LSP_MCP_CALL_SECONDS / 4);
    const {
      scope,
      unused: found,
      swept,
      remaining,
    } = await sweep(workspace, call, { path: args.path, cursor: args.cursor, seconds });
    const [nextCursor = null] = remaining;
    if (nextCursor)
      call.warnings.add(
        "partial_answer",
        `${count(remaining.length, "file")} not swept yet. Continue with cursor=${nextCursor}`,
      );
    const counts = verdicts.map(
      (verdict) => `${found.filter((each) => each.verdict === verdict).length} ${verdictText[verdict]}`,
    );
    const line = (each: Unused): string =>
      `${linesText(each.lines)} ${each.kind} ${withoutPackage(each)}${each.verdict === "certain" ? "" : `: ${each.reason}`}`;
    const wanted = found.filter(({ verdict }) => (args.verdict ?? verdict) === verdict);
    const inText = args.verdict ? wanted : wanted.filter(({ verdict }) => verdict !== "cannot_tell");
    return listAnswer(wanted, args, {
      inText,
      notes: inText.length < wanted.length ? ["verdict=cannot_tell lists the others, each with its reason."] : [],
      heading: `${scope ? `${scope}: ` : ""}${found.length} unused in ${count(swept, "file")} swept: ${counts.join(", ")}`,
      group: ({ verdict, path }) => `${verdictText[verdict]}: ${path}`,
      line,
      item: (each) => ({ ...declarationData(each), verdict: each.verdict, reason: each.reason }),
      extra: { filesSwept: swept, nextCursor },
    });
  },
});
