import { posix } from "node:path";
import { diffArrays } from "diff";
import { groupBy } from "../../../base/collections.js";
import { isJava } from "../../../files/exclusions.js";
import { tokenize } from "../../syntax/tokens.js";
import type { Edit } from "./edits.js";
import type { Mark, Rewrite } from "./rewrite.js";

const neighboursRead = 20;
const trailingSpace = /(?<![ \t])[ \t]+(?=\r?$)/;

/** Finishes the edits since a mark: a new file gets its neighbours' licence header, and no new line ends in spaces. */
export function tidy(rewrite: Rewrite, start: Mark): void {
  const steps = rewrite.since(start).filter(({ to }) => to && isJava(to) && !rewrite.formatted.has(to));
  const origins = steps.flatMap(({ from, oldText }) => (from ? { path: from, text: oldText } : []));
  for (const { from, to, oldText, text } of steps) {
    rewrite.edit(to!, trailingSpaces(oldText, text));
    const header = from || headerOf(text) ? undefined : usualHeader(rewrite, to!, origins);
    if (header) rewrite.edit(to!, [{ start: 0, end: /^\s*/.exec(rewrite.text(to!))![0].length, text: header }]);
  }
}

/** The edits that trim the new lines of a text. A line that is only edited keeps the spaces that it had. */
export function trailingSpaces(oldText: string, text: string): Edit[] {
  const [old, now] = [oldText.split("\n"), text.split("\n")];
  if (!now.some((line) => trailingSpace.test(line))) return [];
  const parts = diffArrays(old, now, { maxEditLength: 3000 });
  const hadSpace = parts
    ? parts.flatMap(({ added, removed, value }, index) => {
        const replaced = parts[index - 1]?.removed ? parts[index - 1]!.value : [];
        return removed
          ? []
          : value.map((_, at) => !added || (replaced.length === value.length && trailingSpace.test(replaced[at]!)));
      })
    : now.map((line) => old.includes(line));
  let offset = 0;
  return now.flatMap((line, at) => {
    const [start, space] = [offset, hadSpace[at] ? null : trailingSpace.exec(line)];
    offset += line.length + 1;
    return space ? { start: start + space.index, end: start + space.index + space[0].length, text: "" } : [];
  });
}

/** The comments at the top of a source, with the space after them, unless they describe its first declaration. */
export function headerOf(text: string): string | undefined {
  const { texts, starts, comments } = tokenize(text);
  const first = starts[0] ?? text.length;
  const leading = comments.filter((offset) => offset <= first);
  const isBeforeType = texts[0] !== "package" && texts[0] !== "import";
  const last = leading.at(-2);
  const describesType =
    isBeforeType &&
    last !== undefined &&
    /^\/(\*\*|\/\/)/.test(text.slice(last)) &&
    !isLicence(text.slice(last, first));
  return (leading.length > 0 && text.slice(0, describesType ? last : first).trimStart()) || undefined;
}

function isLicence(comment: string): boolean {
  return /licen[cs]e|copyright|SPDX|©|rights reserved/i.test(comment);
}

/** The licence of the edited file that lies nearest, or else the header that most files in the folder share. */
function usualHeader({ draft }: Rewrite, path: string, origins: { path: string; text: string }[]): string | undefined {
  const isBeside = (other: string): boolean => other !== path && posix.dirname(other) === posix.dirname(path);
  const licenceIn = (files: { text: string }[]): string | undefined =>
    files.map(({ text }) => headerOf(text)).find((header) => header && isLicence(header));
  const own = licenceIn(origins.filter((each) => isBeside(each.path)));
  if (own) return own;
  const neighbours = draft.sources.filter(isBeside).slice(0, neighboursRead);
  const headers = neighbours.flatMap((other) => headerOf(draft.text(other)) ?? []);
  const [commonest = []] = [...groupBy(headers, String).values()].sort((a, b) => b.length - a.length);
  const isShared = commonest[0] && (isLicence(commonest[0]) || commonest.length > Math.max(1, neighbours.length / 2));
  return isShared ? commonest[0] : licenceIn(origins);
}
