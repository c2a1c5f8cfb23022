/** The three ways in which `init` changes a file: entries in JSON, a marked section of text, or a whole file of its own. */
import { parse as parseToml } from "smol-toml";
import { messageOf } from "../../base/errors.js";
import { isObject } from "../../base/json.js";
import { productName } from "../../base/package.js";
import { lineEndOf, withEntry, withoutEntry, type JsonEntry } from "./json-edits.js";

/** Both functions take the file's text, which is empty if it does not exist. They throw if they cannot edit it. */
export interface FileEdit {
  /** Relative to the root. */
  path: string;
  add(text: string, note: (message: string) => void): string;
  /** An empty result deletes the file. */
  remove(text: string): string;
}

const keptNote = (what: string): string => `${what} is set already, and stays as it is.`;

export function jsonEdit(path: string, entries: JsonEntry[]): FileEdit {
  return {
    path,
    add: (text, note) =>
      entries.reduce(
        (edited, entry) => withEntry(edited, entry) ?? (note(keptNote(entry.path.join("."))), edited),
        text.trim() ? text : "{}\n",
      ),
    remove: (text) => {
      const rest = text.trim() ? entries.reduceRight(withoutEntry, text) : text;
      return rest !== text && rest.trim() === "{}" ? "" : rest;
    },
  };
}

/** `comment` puts a marker into the file's syntax for comments. */
export function sectionEdit(path: string, section: string, comment: (marker: string) => string): FileEdit {
  const [begin, end] = [comment(`begin ${productName}`), comment(`end ${productName}`)];
  const split = (text: string): [before: string, after: string] | undefined => {
    const [from, to] = [text.indexOf(begin), text.indexOf(end)];
    if (from < 0 && to < 0) return undefined;
    if (from < 0 || to < from) throw new Error(`it has only one of the lines "${begin}" and "${end}"`);
    return [text.slice(0, from), text.slice(to + end.length)];
  };
  return {
    path,
    add: (text) => {
      const lineEnd = lineEndOf(text);
      // The file keeps its way of ending, with or without a line break, so that removing the section restores it.
      const isOpen = text !== "" && !text.endsWith("\n");
      const [before, after] = split(text) ?? [text && text + lineEnd.repeat(isOpen ? 2 : 1), isOpen ? "" : lineEnd];
      return before + [begin, section, end].join("\n").replaceAll("\n", lineEnd) + after;
    },
    remove: (text) => {
      const [before, after] = split(text) ?? [];
      if (before === undefined) return text;
      return after
        ? before.replace(/(?<=\n)\r?\n$/, "") + after.replace(/^\r?\n/, "")
        : before.replace(/(\r?\n){0,2}$/, "");
    },
  };
}

/** A section that holds one table of a TOML file. A table of that name stays as it is, since the user may have added to it. */
export function tomlEdit(path: string, table: [string, string], lines: string[]): FileEdit {
  const section = sectionEdit(path, [`[${table.join(".")}]`, ...lines].join("\n"), (marker) => `# ${marker}`);
  const parsed = (text: string, problem: string): Record<string, unknown> => {
    try {
      return parseToml(text);
    } catch (error) {
      throw new Error(`${problem} (${messageOf(error).split("\n", 1)[0]})`, { cause: error });
    }
  };
  return {
    path,
    add: (text, note) => {
      const outer = parsed(text, "it is not valid TOML")[table[0]];
      if (isObject(outer) && table[1] in outer) {
        if (section.remove(text) === text) note(keptNote(table.join(".")));
        return text;
      }
      const edited = section.add(text, note);
      parsed(edited, `the table ${table.join(".")} cannot be added to it`);
      return edited;
    },
    remove: (text) => (parsed(text, "it is not valid TOML"), section.remove(text)),
  };
}

/** A file of ours. One that lacks our name is somebody else's, and stays. */
export function wholeFile(path: string, content: string): FileEdit {
  const requireOurs = (text: string): void => {
    if (text && !text.includes(productName)) throw new Error(`it was not written by ${productName}`);
  };
  return {
    path,
    add: (text) => (requireOurs(text), text.replaceAll("\r\n", "\n") === content ? text : content),
    remove: (text) => (requireOurs(text), ""),
  };
}
