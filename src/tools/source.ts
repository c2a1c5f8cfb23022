import * as z from "zod";
import { limits } from "../base/limits.js";
import { clip } from "../base/words.js";
import { preferSources } from "../java/dependencies/sources.js";
import { excerptOf } from "../java/symbols/excerpt.js";
import { foldsOf } from "../java/symbols/folding.js";
import { locate, targetOf, type Pointer, type Target } from "../java/symbols/locate.js";
import { outlineOf } from "../java/symbols/source.js";
import { isType } from "../java/syntax/declaration.js";
import type { TextView } from "../session/text-view.js";
import { paging, target, type Paging } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { listAnswer, pageBytes, pageEnd, pageOf } from "./kit/pages.js";
import { forEachTarget, several, withResults } from "./kit/several.js";
import { declarationData, declarationShape, linesText } from "./kit/shapes.js";

interface Line {
  /** One-based. */
  line: number;
  text: string;
}

const foldNote = "Long comments, imports and blank lines are folded. Name a member, or give limit, to see them.";

export const source = defineTool({
  name: "java_source",
  description:
    "Show the numbered source of one method, field or type, or of a file. Also for the JDK and dependencies, decompiled if need be. Pages count lines.",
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
      const inFile = firstTypeOf(view, pointer);
      const located = inFile ?? (await locate(view, pointer));
      preferSources(view, located.place.document);
      const { found, origin, decompiled, firstLine, lines } = excerptOf(located, inFile !== undefined);
      const numbered = lines.map((text, index) => ({ line: firstLine + index + 1, text }));
      const extent = linesText([firstLine, firstLine + lines.length - 1]);
      const heading = `${found.symbol}: ${origin ? `${origin}, lines ` : `${found.path}:`}${extent}`;
      const answer = listAnswer(numbered, args, {
        heading,
        line: lineText,
        defaultLimit: limits.pageItems,
        item: (line) => line,
        extra: { ...declarationData(found), origin, decompiled },
      });
      const isClass = located.declared !== undefined && isType(located.declared.declaration);
      if (!isClass || args.limit !== undefined) return answer;
      return {
        ...answer,
        text: () => foldedText(heading, numbered, foldsOf(located.place.document), args) ?? answer.text(),
      };
    }),
});

/** For a call that names only a file. */
function firstTypeOf(view: TextView, { file, ...rest }: Pointer): Target | undefined {
  if (file === undefined || Object.values(rest).some((value) => value !== undefined)) return undefined;
  const document = view.javaFile(file);
  const [declaration] = outlineOf(document).types;
  return declaration && targetOf({ document, declaration });
}

function lineText({ line, text }: Line): string {
  return `${line} ${clip(text, limits.sourceLineLength)}`.trimEnd();
}

/** Undefined if there is no comment or import to fold. Offsets still count every line. */
function foldedText(
  heading: string,
  lines: Line[],
  folds: Map<number, string | null>,
  args: Paging,
): string | undefined {
  if (!lines.some(({ line }) => folds.get(line - 1))) return undefined;
  const { offset = 0 } = args;
  const shown: string[] = [];
  let [room, passed] = [pageBytes(args) - Buffer.byteLength(heading + foldNote), 0];
  for (const { line, text } of lines.slice(offset)) {
    const fold = folds.get(line - 1);
    if (fold !== null) {
      const row = lineText({ line, text: fold ?? text });
      if ((room -= Buffer.byteLength(row) + 1) < 0) break;
      shown.push(row);
    }
    passed++;
  }
  return [heading, ...shown, foldNote, ...pageEnd(lines.length, offset, passed)].join("\n");
}
