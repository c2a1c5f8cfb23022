import * as z from "zod";
import { groupBy } from "../../base/collections.js";
import { count, some } from "../../base/words.js";
import type { Run } from "../../run/context/run.js";

const mostFiles = 30;

const lineList = z.array(z.number());

export const coverageShape = z.object({
  isOfChanges: z.boolean(),
  files: z.array(
    z.object({
      path: z.string(),
      lines: z.number(),
      missed: lineList,
      partly: lineList,
      constants: lineList.optional(),
    }),
  ),
});

/** `3-5, 9`. */
export function ranges(lines: number[]): string {
  const runs = groupBy(lines.entries(), ([index, line]) => line - index);
  const texts = [...runs.values()].map((run) => (run.length > 1 ? `${run[0]![1]}-${run.at(-1)![1]}` : `${run[0]![1]}`));
  return some(texts, 15);
}

export function coverageLines({ isOfChanges, files }: NonNullable<Run["coverage"]>): string[] {
  const total = files.reduce((sum, { lines }) => sum + lines, 0);
  const reached = total - files.reduce((sum, { missed }) => sum + missed.length, 0);
  const open = files.filter(
    ({ missed, partly, constants }) => missed.length > 0 || constants || (isOfChanges && partly.length > 0),
  );
  const shown = open.slice(0, mostFiles).map(({ path, lines, missed, partly, constants }) => {
    const parts = [
      ...(isOfChanges ? [] : [`${lines - missed.length} of ${lines}`]),
      ...(missed.length > 0 ? [`not reached: ${ranges(missed)}`] : []),
      ...(isOfChanges && partly.length > 0 ? [`only in part: ${ranges(partly)}`] : []),
      ...(constants ? [`constants, whose use cannot be measured: ${ranges(constants)}`] : []),
    ];
    return `  ${path} ${parts.join("; ")}`;
  });
  return [
    `Coverage: ${reached} of ${count(total, isOfChanges ? "changed line" : "line")} reached`,
    ...shown,
    ...(open.length > mostFiles
      ? [`  and ${count(open.length - mostFiles, "file")} with fewer lines not reached`]
      : []),
  ];
}
