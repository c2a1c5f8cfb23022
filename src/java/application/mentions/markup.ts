// Reads the tags of XML and HTML with their offsets. It accepts what no XML parser would, as templates need.
import { blanked, partOf, type Text } from "./subject.js";

export interface Tag {
  name: string;
  attributes: Map<string, Text>;
  parent: Tag | undefined;
  start: number;
  /** Where its content starts and ends. */
  from: number;
  to: number;
}

const tag = /<(\/?)([\w:.-]+)((?:\s+[^\s=<>/"']+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>"']+))?)*)\s*(\/?)>/dg;
const attribute = /([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
const empty = /^(input|br|hr|img|meta|link|col|area|source)$/;

export function withoutComments(file: Text): Text {
  return { ...file, text: blanked(file.text, /<!--[^]*?-->|<%--[^]*?--%>/g) };
}

export function tagsIn(file: Text): Tag[] {
  const all: Tag[] = [];
  let open: Tag | undefined;
  for (const match of file.text.matchAll(tag)) {
    const { 0: whole, 1: closes, 2: name = "", 3: rest = "", 4: isEmpty, index: start } = match;
    if (closes) {
      let closed = open;
      while (closed && closed.name !== name) closed = closed.parent;
      for (; closed && open !== closed.parent; open = open!.parent) open!.to = start;
      continue;
    }
    const attributes = [...rest.matchAll(attribute)].map(
      ({ 0: pair, 1: key, 2: double, 3: single, index }): [string, Text] => {
        const end = match.indices![3]![0] + index + pair.length - 1;
        return [key!, partOf(file, end - (double ?? single!).length, end)];
      },
    );
    const [from, holds] = [start + whole.length, !isEmpty && !empty.test(name)];
    all.push({ name, attributes: new Map(attributes), parent: open, start, from, to: holds ? file.text.length : from });
    if (holds) open = all.at(-1);
  }
  return all;
}
