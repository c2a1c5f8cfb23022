/**
 * The outline of a source in Kotlin, Groovy or Scala. Its class files say what it declares, under the names that Java
 * code uses. The text only says where: a name is looked for near the first line of its code, and a declaration ends where
 * the indentation returns. What has no name in the text, such as a data class's `copy`, stands at the name of its class.
 */
import { posix } from "node:path";
import { quoteRegExp } from "../../build/launch.js";
import { accessFlags, type ClassFacts, type MemberFacts } from "../../compile/class-facts.js";
import { packageOfClass } from "../../compile/units.js";
import type { Document } from "../../files/document.js";
import { languageOf } from "../../files/languages.js";
import type { Declaration, Kind, Outline } from "./declaration.js";
import { spellingsOfMember, withoutComments } from "./other-text.js";

const modifierNames = ["public", "protected", "private", "static", "final", "abstract"] as const;

/** `a.Order$Line` as `Order.Line`. */
export function typeNameOf(binaryName: string): string {
  return binaryName.replace(/.*\./, "").replace(/(?<=[^$])\$(?=[^\d$])/g, ".");
}

export function otherOutline(document: Document, classes: ClassFacts[]): Outline {
  return new OutlineReader(document).read(classes);
}

class OutlineReader {
  private readonly code: string;
  private readonly hasKeywords: boolean;

  constructor(private readonly document: Document) {
    this.code = withoutComments(document.text);
    const language = languageOf(document.path);
    this.hasKeywords = language === "Kotlin" || language === "Scala";
  }

  read(classes: ClassFacts[]): Outline {
    const named = classes.filter(({ isLocal, access }) => !isLocal && !(access & accessFlags.synthetic));
    const types = named.filter(({ outer }) => !outer).map((each) => this.type(each, named, undefined));
    const isWholeFile = ({ start, end }: Declaration): boolean => start === 0 && end === this.code.length;
    // Code outside any class needs an owner too. The innermost declaration is searched in this order.
    const rest = types.some(isWholeFile) ? [] : [this.wholeFile(posix.parse(this.document.path).name, 0)];
    const ordered = [...types.filter((each) => !isWholeFile(each)), ...types.filter(isWholeFile), ...rest];
    const flat = (each: Declaration): Declaration[] => [each, ...each.children.flatMap(flat)];
    const written = /^\s*package\s+([\w.]+)/m.exec(this.code)?.[1] ?? "";
    const packageName = classes[0] ? packageOfClass(classes[0].name) : written;
    return { packageName, imports: [], types: ordered, all: types.flatMap(flat), comments: [], damaged: false };
  }

  private wholeFile(name: string, access: number): Declaration {
    return { ...this.blank("class", name, access, 0), typeName: name, end: this.code.length };
  }

  private type(facts: ClassFacts, all: ClassFacts[], parent: Declaration | undefined): Declaration {
    const typeName = typeNameOf(facts.name);
    const name = typeName.replace(/.*\./, "");
    const { access } = facts;
    const is = (flag: keyof typeof accessFlags): boolean => (access & accessFlags[flag]) !== 0;
    const kind = is("annotation") ? "annotation" : is("interface") ? "interface" : is("enum") ? "enum" : "class";
    const written = name.replace(/\$$/, "");
    const keyword = name === written ? "class|interface|object|trait|enum|record" : "object";
    const [at] = [
      ...this.places(`\\b(?:${keyword})\\s+\`?`, written, "", parent),
      ...(name === "Companion" ? this.places("", "companion", "\\s+object", parent) : []),
    ];
    const place =
      at !== undefined
        ? this.placed(kind, name, access, at, written.length)
        : parent
          ? this.blank(kind, name, access, parent.nameStart)
          : this.wholeFile(name, access);
    const type: Declaration = { ...place, typeName, parent, supertypes: facts.supertypes.map(typeNameOf) };
    const inner = all.filter(({ outer }) => outer === facts.name).map((each) => this.type(each, all, type));
    const isShown = ({ name: member, access: flags, parameters, title }: MemberFacts): boolean =>
      title !== undefined ||
      (!(flags & (accessFlags.synthetic | accessFlags.bridge)) &&
        !/^(<clinit>|\$|__)|\$(lambda|\d)/.test(member) &&
        (parameters !== undefined || !(flags & accessFlags.private)));
    type.children = [...inner, ...facts.members.filter(isShown).map((each) => this.member(each, type))];
    return type;
  }

  private member({ name: given, access, parameters, lines, title }: MemberFacts, parent: Declaration): Declaration {
    const kind = !parameters
      ? access & accessFlags.enum
        ? "enumConstant"
        : "field"
      : given === "<init>"
        ? "constructor"
        : "method";
    const name = title ?? (kind === "constructor" ? parent.name : given);
    // Kotlin adds a suffix to the name of an internal member, and of one that takes a value class.
    const plain = title ?? name.replace(/(?<=.)(\$[\w$]+|-[\w-]{4,})$/, "");
    const found = this.placesOfMember(kind, plain, title !== undefined, parent);
    const lineOf = (offset: number): number => this.document.positionAt(offset).line + 1;
    const near = lines ? found.findLast(({ at }) => lineOf(at) <= lines[0]) : undefined;
    const chosen = near ?? (lines && kind === "constructor" ? undefined : found[0]);
    const place = chosen
      ? this.placed(kind, name, access, chosen.at, chosen.length)
      : { ...this.blank(kind, name, access, parent.nameStart), nameEnd: parent.nameEnd };
    // A property may be declared among the parameters in the header of its class.
    const isInHeader = chosen !== undefined && chosen.at < parent.headerEnd;
    const start = isInHeader
      ? Math.max(...["(", ",", "\n"].map((mark) => this.code.lastIndexOf(mark, place.nameStart))) + 1
      : 0;
    const end = place.nameEnd + Math.max(this.code.slice(place.nameEnd).search(/[,)\n]/), 0);
    return {
      ...place,
      ...(isInHeader && { start, docStart: start, headerEnd: end, end }),
      parent,
      parameters: parameters?.map((type) => ({ type: typeNameOf(type), name: "" })),
    };
  }

  private placesOfMember(
    kind: Kind,
    name: string,
    isTitle: boolean,
    type: Declaration,
  ): { at: number; length: number }[] {
    const find = (before: string, word: string, after: string): { at: number; length: number }[] =>
      this.places(before, word, after, type).map((at) => ({ at, length: word.length }));
    if (isTitle) return find("[\"']", name, "[\"']\\s*\\(");
    if (kind === "enumConstant") return find("", name, "");
    if (kind === "constructor")
      return this.hasKeywords
        ? [...find("^\\s*(?:\\w+\\s+)?", "constructor", ""), ...find("\\bdef\\s+", "this", "")]
        : find("^\\s*(?:p\\w+\\s+)?", name, "\\s*\\(");
    const typed = "(?<!\\b(?:new|return|assert|else|throw|in))(?<=[\\w>\\]])[ \\t]+";
    const [ofMethod, ofProperty] = this.hasKeywords
      ? ["\\b(?:fun|def)\\s+(?:[^(=\\n]*[.>]\\s*)?`?", "\\b(?:val|var)\\s+(?:[^(=:\\n]*[.>]\\s*)?`?"]
      : [typed, typed];
    const methods = kind === "method" ? find(ofMethod, name, this.hasKeywords ? "" : "\\s*\\(") : [];
    const after = this.hasKeywords ? "" : "[ \\t]*(?:[=;]|$)";
    return methods.length > 0 ? methods : spellingsOfMember(name).flatMap((word) => find(ofProperty, word, after));
  }

  /** The offsets of a word between two patterns. */
  private places(before: string, word: string, after: string, within: Declaration | undefined): number[] {
    const { start = 0, end = this.code.length } = within ?? {};
    const part = this.code.slice(start, end);
    if (!part.includes(word)) return [];
    const pattern = new RegExp(`${before}(?<![\\w$])(${quoteRegExp(word)})(?![\\w$])${after}`, "dgm");
    return [...part.matchAll(pattern)].map(({ indices }) => start + indices![1]![0]);
  }

  private placed(kind: Kind, name: string, access: number, nameStart: number, length: number): Declaration {
    const { code } = this;
    const lineStart = code.lastIndexOf("\n", nameStart) + 1;
    const indent = code.slice(lineStart).search(/\S/);
    const start = lineStart + indent;
    // A line goes on with the declaration if it is indented further, or opens or closes its brackets.
    const next = new RegExp(`\\n(?![ \\t]{${indent + 1},}\\S|[ \\t]{${indent}}[{})\\]]|[ \\t\\r]*\\n)`, "g");
    next.lastIndex = nameStart;
    const end = code.slice(0, next.exec(code)?.index).trimEnd().length;
    const nameEnd = nameStart + length;
    const header = code.slice(nameEnd, end).search(/\{|(?<![=!<>])=(?![=>])(?![^()]*\))|:[ \t\r]*\n/);
    return {
      ...this.blank(kind, name, access, start),
      nameStart,
      nameEnd,
      headerEnd: header < 0 ? end : nameEnd + header,
      end,
    };
  }

  private blank(kind: Kind, name: string, access: number, at: number): Declaration {
    const modifiers = modifierNames.filter((each) => access & accessFlags[each]);
    const place = { nameStart: at, nameEnd: at, docStart: at, start: at, headerEnd: at, end: at };
    return { kind, name, ...place, modifiers, annotations: [], typeParameters: [], supertypes: [], children: [] };
  }
}
