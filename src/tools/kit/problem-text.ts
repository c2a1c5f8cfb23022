import { posix } from "node:path";
import { groupBy } from "../../base/collections.js";
import { limits } from "../../base/limits.js";
import { clip } from "../../base/words.js";
import type { Problem } from "../../compile/problem.js";
import { causeOf } from "../../java/build/diagnostics.js";
import type { Paging } from "./arguments.js";
import { pageBytes, pageEnd } from "./pages.js";
import { lineNumber, positionText } from "./shapes.js";

/** From this many, problems with one cause share one message. */
const groupSize = 5;

interface Item {
  problem: Problem;
  /** Set for the members of a group. */
  title?: string;
}

function oneLine(message: string): string {
  return clip(message.replace(/\s*\n\s*/g, " "), 500);
}

/**
 * Single problems come first, by file, and then the groups, the largest last. So many follow-up errors never hide the
 * error that causes them.
 */
function ordered(problems: readonly Problem[]): Item[] {
  const causes = [...groupBy(problems, (problem) => `${severityText(problem)}${causeOf(problem)}`)];
  const groups = causes
    .filter(([, group]) => group.length >= groupSize || group[0]!.cause)
    .sort(([, a], [, b]) => a.length - b.length);
  const grouped = new Set(groups.flatMap(([, group]) => group));
  return [
    ...problems.filter((problem) => !grouped.has(problem)).map((problem) => ({ problem })),
    ...groups.flatMap(([cause, group]) => {
      const [first] = group as [Problem];
      const isUniform = !first.cause && group.every(({ message }) => message === first.message);
      const lead = first.cause ? `${group.length} from this cause` : `${group.length} times`;
      const title = `${lead}: ${oneLine(isUniform ? severityText(first) + first.message : cause)}`;
      return group.map((problem) => ({ problem, title }));
    }),
  ];
}

function severityText({ severity }: Problem): string {
  return severity === "error" ? "" : `${severity}: `;
}

/** What an item adds to the text after the previous one. In the tight form, a group names each folder once. */
function piece({ problem, title }: Item, previous: Item | undefined, tight: boolean): string {
  const { path } = problem;
  const isSameGroup = previous !== undefined && previous.title === title;
  const isSameFile = isSameGroup && previous.problem.path === path;
  if (title === undefined) {
    return `${isSameFile ? "" : `\n${path}`}\n  ${positionText(problem)} ${severityText(problem)}${oneLine(problem.message)}`;
  }
  const head = isSameGroup ? "" : `\n${title}`;
  if (!tight) return `${head}${isSameFile ? "" : `\n  ${path}`} ${positionText(problem)}`;
  if (isSameFile) return lineNumber(previous.problem) === lineNumber(problem) ? "" : `,${lineNumber(problem)}`;
  const isSameFolder = isSameGroup && posix.dirname(previous.problem.path) === posix.dirname(path);
  return `${head}${isSameFolder ? "" : `\n  ${posix.dirname(path)}/`} ${posix.basename(path)}:${lineNumber(problem)}`;
}

/** A page of problems. Without a `limit`, a group counts as one item. */
export function problemsText(heading: string, problems: readonly Problem[], paging: Paging): string {
  const { offset = 0, limit } = paging;
  const items = ordered(problems).slice(offset, limit && offset + limit);
  const layOut = (tight: boolean): { text: string; shown: number } => {
    let [text, shown, singles] = [heading, 0, 0];
    let room = pageBytes(paging) - Buffer.byteLength(heading);
    for (const item of items) {
      const added = piece(item, items[shown - 1], tight);
      room -= Buffer.byteLength(added);
      if (item.title === undefined) singles++;
      if ((room < 0 && shown > 0) || singles > (limit ?? limits.defaultPageItems)) break;
      text += added;
      shown++;
    }
    return { text, shown };
  };
  const [loose, tight] = [layOut(false), layOut(true)];
  const { text, shown } = tight.shown > loose.shown ? tight : loose;
  return [text, ...pageEnd(problems.length, offset, shown)].join("\n");
}
