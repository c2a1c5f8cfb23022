// The property whose mentions are looked for, and what the search has found so far. Each reader of a language claims the
// places that it understands, for this property or for another. A place that none claims only matches the word.
import type { TypeText } from "../../../jdtls/declaration-facts.js";
import type { Member, Type } from "../model/described.js";
import type { Place } from "../model/places.js";
import type { Program } from "../model/program.js";
import { isSetter, propertiesOf, propertyIn, propertyNameOf } from "../model/properties.js";
import { contentOf } from "../model/type-text.js";

/** In the order of an answer. */
export const mentionKinds = [
  "declaration",
  "code",
  "jpql",
  "attribute",
  "derived_query",
  "projection",
  "spel",
  "mapstruct",
  "mybatis",
  "row_mapping",
  "template",
  "json",
  "openapi",
  "sql",
  "generated_code",
  "string",
  "resource",
] as const;

export type MentionKind = (typeof mentionKinds)[number];

/** Whether a name means the property, means something else, or cannot be told. */
export type Verdict = "ours" | "other" | "unknown";

export interface Touch extends Place {
  kind: MentionKind;
  verdict: Verdict;
  /** It is the name of the property or of an accessor, and has to change with it. */
  follows?: boolean | undefined;
  /** For a derived query: the method, and where in its name the property stands. */
  derived?: { method: Member; offsets: number[] } | undefined;
  note?: string | undefined;
}

/** A part of a file, or the value of a string in it. */
export interface Text {
  path: string;
  text: string;
  /** The offset in the file of a character of the text. */
  offsetOf(index: number): number;
}

export interface Segment {
  name: string;
  index: number;
  /** It is followed by arguments, or by an index. */
  isCall?: boolean;
  isIndexed?: boolean;
}

export function wholeFile(path: string, text: string): Text {
  return { path, text, offsetOf: (index) => index };
}

export function partOf(whole: Text, start: number, end: number): Text {
  return { path: whole.path, text: whole.text.slice(start, end), offsetOf: (index) => whole.offsetOf(start + index) };
}

/** Replaces each match with spaces, so that every offset stays. */
export function blanked(text: string, pattern: RegExp): string {
  return text.replace(pattern, (all) => " ".repeat(all.length));
}

export const word = "[\\p{L}_$][\\p{L}\\p{N}_$]*";

export function segmentsOf(path: string, index = 0): Segment[] {
  return [...path.matchAll(new RegExp(word, "gu"))].map((each) => ({ name: each[0], index: index + each.index }));
}

export class Subject {
  readonly owner: Type;
  /** The field and the accessors, with those that override them. */
  readonly members: Member[];
  /** The property's name. A field `isOpen` with the getter `isOpen()` has two. */
  readonly names: string[];
  /** The owner, and the classes that inherit the property. */
  readonly heirs: Type[];
  private readonly claims = new Map<string, Touch>();

  constructor(
    readonly program: Program,
    readonly target: Member,
  ) {
    const name = propertyNameOf(target)!;
    const all = propertiesOf(program, target.owner);
    const twin = /^is\p{Lu}/u.test(name)
      ? name.replace(/^is./u, (head) => head[2]!.toLowerCase())
      : `is${name.replace(/^./u, (first) => first.toUpperCase())}`;
    const hasField = (each: string): boolean => !!all.get(each)?.members.some(({ kind }) => kind === "field");
    this.names = all.has(twin) && hasField(twin) !== hasField(name) ? [name, twin] : [name];
    const membersIn = (type: Type): Member[] =>
      this.names.flatMap((each) => propertiesOf(program, type).get(each)?.members ?? []);
    this.owner = membersIn(target.owner).find(({ kind }) => kind === "field")?.owner ?? target.owner;
    this.heirs = [this.owner, ...program.subtypesOf(this.owner)];
    const overriding = this.heirs.flatMap((heir) => membersIn(heir).filter(({ owner }) => owner === heir));
    this.members = [...new Set([...membersIn(target.owner), ...overriding])];
  }

  /** Whether it has a field or a setter, and so is more than a computed value. */
  get hasState(): boolean {
    return this.members.some((each) => each.kind === "field" || isSetter(each));
  }

  get touches(): Touch[] {
    return [...this.claims.values()].filter(({ verdict }) => verdict !== "other");
  }

  /** The first reader to decide on a place keeps it. */
  add(touch: Touch): void {
    const key = `${touch.path} ${touch.start}`;
    const known = this.claims.get(key);
    if (!known || (known.verdict === "unknown" && touch.verdict !== "unknown" && !known.follows))
      this.claims.set(key, touch);
  }

  claim(text: Text, { name, index }: Segment, kind: MentionKind, verdict: Verdict, follows = false): void {
    const start = text.offsetOf(index);
    this.add({ path: text.path, start, end: start + name.length, kind, verdict, follows });
  }

  isNamedBy({ name, isCall }: Segment): boolean {
    return isCall
      ? this.members.some((each) => each.kind === "method" && each.name === name)
      : this.names.includes(name);
  }

  /** Whether a type has this very property, and not just one of its name. */
  isIn(type: Type | undefined): boolean {
    return type !== undefined && this.heirs.includes(type);
  }

  /**
   * Follows a path of properties from a type, claims the segments that have the property's name, and gives the type at
   * the end. With `entersCollections`, a collection stands for its elements, as in a query.
   */
  follow(
    text: Text,
    from: TypeText | undefined,
    path: Segment[],
    kind: MentionKind,
    { entersCollections = true, follows = true } = {},
  ): TypeText | undefined {
    const { program } = this;
    let current = from;
    for (const segment of path) {
      const holder: TypeText | undefined = current && entersCollections ? contentOf(current) : current;
      const type = holder === undefined ? undefined : program.named(holder, text);
      const method =
        segment.isCall && type ? program.methodsOf(type).find(([{ name }]) => name === segment.name)?.[0] : undefined;
      const property =
        holder === undefined || segment.isCall ? undefined : propertyIn(program, holder, segment.name, text);
      if (this.isNamedBy(segment)) {
        // A supertype without the property, or with an abstract one, may stand for an object of our class.
        const mayBeOurs =
          type === undefined
            ? !/^java\.(?!lang\.Object|util\.\w*Map)/.test(holder ?? "")
            : program.hierarchyOf(this.owner).includes(type);
        this.claim(text, segment, kind, this.isIn(type) ? "ours" : mayBeOurs ? "unknown" : "other", follows);
      }
      current = method ? program.typeIn(type!, method, method.type) : property?.type;
      if (current && segment.isIndexed) current = contentOf(current);
    }
    return current;
  }
}
