import type { Thrown } from "../jvm/facts.js";

const framePattern = /^\tat (?:[^\s(]*\/)?([^\s(/]+)\.([^\s(.]+)\(([^:)]*)(?::(\d+))?\)/;

/** A throwable and its causes, from what `printStackTrace` wrote. */
export function parseStackTrace(text: string): Thrown[] {
  const chain: Thrown[] = [];
  const lines = text.trim().split(/\r?\n/);
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!;
    const [last, frame] = [chain.at(-1), framePattern.exec(line)];
    if (last && frame) {
      const [, type, method, file, number = "-1"] = frame;
      last.frames.push({ type: type!, method: method!, file, line: Number(number) });
    } else if (last && line.startsWith("\tSuppressed: ")) {
      // A suppressed exception is printed like any other, one tab further in.
      const own = [line.slice("\tSuppressed: ".length)];
      while (/^\t(?!Suppressed: )/.test(lines[index + 1] ?? "")) own.push(lines[++index]!.slice(1));
      (last.suppressed ??= []).push(parseStackTrace(own.join("\n")));
    } else if (!last || (line.startsWith("Caused by: ") && !isInMessage(last, lines[index - 1]!))) {
      const [, type, message] = /^(?:Caused by: )?([\p{ID_Continue}.$]+)(?::\s?(.*))?$/u.exec(line) ?? [];
      chain.push({ type: type ?? "java.lang.AssertionError", message: type ? message : line, frames: [] });
    } else if (isInMessage(last, line)) {
      last.message = `${last.message ?? ""}\n${line}`;
    }
  }
  return chain;
}

/** A message goes on until the first frame. */
function isInMessage({ frames }: Thrown, line: string): boolean {
  return frames.length === 0 && !/^\t\.\.\. \d+ /.test(line);
}
