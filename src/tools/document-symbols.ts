import * as z from "zod";
import { limits } from "../base/limits.js";
import { count } from "../base/words.js";
import { listMembers, type OutlineEntry } from "../java/symbols/outline.js";
import { paging, text } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { listAnswer, pageOf } from "./kit/pages.js";
import { annotationsText, declarationData, declarationShape, fileText, linesText } from "./kit/shapes.js";

export const documentSymbols = defineTool({
  name: "java_document_symbols",
  description:
    "Outline a file or type: every member's signature and line range, in a fraction of the tokens of reading it. Give file or symbol.",
  needs: "text",
  input: { file: text.optional(), symbol: text.optional().describe("A type, also of a library"), ...paging },
  output: pageOf(declarationShape.extend({ name: z.string(), depth: z.number() })),
  run: async (args, view) => {
    const { document, symbol, entries } = await listMembers(view, args.file, args.symbol);
    const where = symbol ? `${symbol} in ${document.library ?? document.path}` : fileText(document);
    const heading = `${where}: ${count(entries.length, "symbol")}`;
    const line = (entry: OutlineEntry): string =>
      `${"  ".repeat(entry.depth)}${linesText(entry.lines)} ${annotationsText(entry)}${entry.signature}${entry.generated ? " (generated)" : ""}`;
    return listAnswer(entries, args, {
      heading,
      line,
      // Half an outline is of little use, so by default only the page's size limit shortens it.
      defaultLimit: limits.pageItems,
      item: (entry) => ({ ...declarationData(entry), name: entry.name, depth: entry.depth }),
    });
  },
});
