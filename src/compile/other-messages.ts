/**
 * Finds the errors in what the compilers of Kotlin, Groovy and Scala print, directly or through Maven or Gradle. Each has
 * its own form, but all start a message with the path of the source and a line.
 */
import { posix } from "node:path";
import { groupBy } from "../base/collections.js";

export interface Message {
  path: string;
  /** Counted from 1. */
  line: number;
  column: number | undefined;
  isWarning: boolean;
  text: string;
}

/** What stands before the path, the path, and the position: `:3:5`, `: (3, 5)`, `:[3,5]`, `: 3:` or `:3:`. */
const head = /^(.*?)([^\\/]+\.(?:kts?|groovy|scala|java))(?:: ?[([]?(\d+)(?:[:,] ?(\d+))?[)\]]?):? ?(.*)$/;
const warning = /^\s*(\[(warn|warning)\]|w:|warning:)|Warning: \S/i;
/** What ends a message: another one's mark, a count, or the build tool's own words. */
const end =
  /^(?:\[error\])?\s*(\[(info|warn\w*)\]|[ew]: |\d+ (error|warning)|(one|two|three|four) (error|warning)|FAILURE: |> Task |\* |Note: )/i;

/** `sources` are the paths that the compiler was given. Messages about other files are left out. */
export function messagesIn(log: string, sources: Iterable<string>): Message[] {
  const byName = groupBy(sources, (path) => posix.basename(path));
  const found: (Message & { more: string[] })[] = [];
  let open: string[] | undefined;
  for (const given of log.replace(/\p{Cc}\[[\d;]*m/gu, "").split(/\r?\n/)) {
    const [, before = "", name = "", line, column, text = ""] = head.exec(given) ?? [];
    const printed = (before.includes("file:/") ? decoded(before + name) : before + name).replaceAll("\\", "/");
    const path = (byName.get(posix.basename(printed)) ?? [])
      .filter((each) => printed.endsWith(`/${each.replace(/^(\.\.\/)+/, "")}`))
      .sort((a, b) => b.length - a.length)[0];
    if (path !== undefined) {
      const isWarning = warning.test(before) || text.startsWith("warning:");
      const place = { path, line: Number(line), column: column === undefined ? undefined : Number(column) };
      found.push({ ...place, isWarning, text: text.replace(/^(error|warning): |^-+$/, ""), more: (open = []) });
    } else if (line !== undefined || end.test(given)) open = undefined;
    else open?.push(given.replace(/^\[error\] ?/i, ""));
  }
  return found.map(({ more, ...message }) => completed(message, more));
}

function decoded(uri: string): string {
  return uri.replace(/(%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
}

/** Adds the lines that follow a message, without the excerpt of the source that most compilers print there. */
function completed(message: Message, more: string[]): Message {
  const isCaret = (line = ""): boolean => /^[\s|]*\^+\s*$/.test(line);
  const last = more.findIndex((line) => line.trim() === "");
  const lines = more
    .slice(0, last < 0 ? undefined : last)
    .filter((line, index) => !isCaret(line) && !isCaret(more[index + 1]))
    .map((line) => line.replace(/^\s*\|/, ""));
  const whole = [message.text, ...lines.slice(0, 8)]
    .map((line) => line.trim())
    .filter(Boolean)
    .join("; ");
  // Groovy gives the column only in words.
  const [place = "", column] = /[;,]? ?(?:At \[\d+:\d+\] +)?@ line \d+, column (\d+)\.?/.exec(whole) ?? [];
  const text = whole
    .replace(place, "")
    .replace(/([:;,.]); /g, "$1 ")
    .replace(/ {2,}/g, " ");
  return { ...message, column: message.column ?? (column === undefined ? undefined : Number(column)), text };
}
