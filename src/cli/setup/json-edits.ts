/**
 * Adds a value to a JSON file, or takes it out, and leaves every other byte as it is, comments included. jsonc-parser
 * finds the places. Its own edits would also lay out the neighbouring values anew.
 */
import { isDeepStrictEqual } from "node:util";
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";

export interface JsonEntry {
  path: string[];
  value: unknown;
  /** The path leads to a list, of which the value is one item. */
  isItem?: boolean;
  /** The value is added only if the object that would hold it exists, and that object is never removed. */
  needsParent?: boolean;
  /** Whether a value that is found there is ours, and may be replaced or removed. The default is an equal one. */
  isOurs?: (found: unknown) => boolean;
}

/** Returns undefined if the path holds a value that is not ours. */
export function withEntry(text: string, entry: JsonEntry): string | undefined {
  const { path, value, isItem } = entry;
  const tree = parse(text);
  const own = ownNode(tree, entry);
  if (own)
    return isDeepStrictEqual(valueOf(own), value) ? text : splice(text, own, layOut(text, value, indentAt(text, own)));
  if (entry.needsParent && findNodeAtLocation(tree, path.slice(0, -1))?.type !== "object") return text;
  const depth = path.findIndex((_, index) => !findNodeAtLocation(tree, path.slice(0, index + 1)));
  if (depth < 0 && !isItem) return undefined;
  const known = depth < 0 ? path : path.slice(0, depth);
  const [holder, [key, ...below]] = [findNodeAtLocation(tree, known)!, path.slice(known.length)];
  if (holder.type !== (key === undefined ? "array" : "object"))
    throw new Error(`${known.join(".") || "its content"} is not ${key === undefined ? "a list" : "an object"}`);
  const nested = below.reduceRight((inner, name) => ({ [name]: inner }), isItem && key ? [value] : value);
  return append(text, holder, key, nested);
}

/** Objects and lists that this leaves empty go too. */
export function withoutEntry(text: string, entry: JsonEntry): string {
  let node = ownNode(parse(text), entry);
  if (!node) return text;
  for (;;) {
    const member: Node = node.parent!.type === "property" ? node.parent! : node;
    const holder = member.parent!;
    const rest = text.slice(holder.offset + 1, member.offset) + text.slice(endOf(member), endOf(holder) - 1);
    if (!/^[\s,]*$/.test(rest)) return cut(text, member);
    if (!holder.parent || entry.needsParent) return splice(text, holder, "{}");
    node = holder;
  }
}

function parse(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (!errors[0]) return tree!;
  const line = text.slice(0, errors[0].offset).split("\n").length;
  throw new Error(`it is not valid JSON (${printParseErrorCode(errors[0].error)} in line ${line})`);
}

/** The parser's objects have no prototype, which a comparison would notice. */
function valueOf(node: Node): unknown {
  return structuredClone(getNodeValue(node));
}

function ownNode(tree: Node, { path, value, isItem, isOurs }: JsonEntry): Node | undefined {
  const found = findNodeAtLocation(tree, path);
  const candidates = !found ? [] : !isItem ? [found] : found.type === "array" ? found.children! : [];
  return candidates.find((node) => isOurs?.(valueOf(node)) ?? isDeepStrictEqual(valueOf(node), value));
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, node: Node, replacement: string): string {
  return text.slice(0, node.offset) + replacement + text.slice(endOf(node));
}

function indentAt(text: string, { offset }: Node): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))![0];
}

function indentStep(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

export function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentStep(text)).replaceAll("\n", lineEndOf(text) + indent);
}

/** The offset of the comma that follows a member, if there is one. */
function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** The new member goes behind the last one and any comments, in the style of the others. */
function append(text: string, holder: Node, key: string | undefined, value: unknown): string {
  const [last, close] = [holder.children!.at(-1), endOf(holder) - 1];
  const at = text.slice(0, close).trimEnd().length;
  const hasLines = text.slice(holder.offset, close).includes("\n");
  const indent =
    last && text.slice(holder.offset, last.offset).includes("\n")
      ? indentAt(text, last)
      : indentAt(text, holder) + indentStep(text);
  const name = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const member =
    last && !hasLines
      ? ` ${name}${JSON.stringify(value)}`
      : `${lineEndOf(text)}${indent}${name}${layOut(text, value, indent)}`;
  if (!last)
    return `${text.slice(0, at)}${member}${hasLines ? "" : lineEndOf(text) + indentAt(text, holder)}${text.slice(at)}`;
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, at)}${member},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`;
}

/** Takes out a member with the white space before it, and one comma. */
function cut(text: string, member: Node): string {
  const siblings = member.parent!.children!;
  const [previous, comma] = [siblings[siblings.indexOf(member) - 1], commaAfter(text, member)];
  const end = comma === undefined ? endOf(member) : comma + 1;
  // Without its line break, a comment before the member would swallow what follows the member on that line.
  const start = /^[ \t]*\r?\n/.test(text.slice(end))
    ? text.slice(0, member.offset).trimEnd().length
    : text.slice(0, member.offset).replace(/ +$/, "").length;
  const rest = text.slice(0, start) + text.slice(end);
  const needless = comma === undefined && previous ? commaAfter(text, previous) : undefined;
  return needless === undefined ? rest : rest.slice(0, needless) + rest.slice(needless + 1);
}
