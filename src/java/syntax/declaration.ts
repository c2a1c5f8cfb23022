export const typeKinds = ["class", "interface", "enum", "record", "annotation"] as const;
export const memberKinds = ["method", "constructor", "field", "enumConstant", "recordComponent"] as const;

export type Kind = (typeof typeKinds)[number] | (typeof memberKinds)[number] | "initializer";

export interface Parameter {
  /** As written, without type arguments. */
  type: string;
  name: string;
}

/** A type or member as its source declares it. Numbers are offsets. */
export interface Declaration {
  kind: Kind;
  /** Empty for an anonymous class and an initializer. */
  name: string;
  /** For an anonymous class, the name after `new`. */
  nameStart: number;
  nameEnd: number;
  /** The start of its Javadoc, else `start`. */
  docStart: number;
  /** Its first annotation or modifier. Fields that are declared together share it. */
  start: number;
  /** Where its body or initial value begins. */
  headerEnd: number;
  end: number;
  /** The modifiers as written. Implicit ones are left out. */
  modifiers: string[];
  annotations: string[];
  /** A field's type or a method's result, without type arguments. */
  type?: string;
  parameters?: Parameter[];
  /** The type parameters, each with its first bound. */
  typeParameters: Parameter[];
  /** What it extends and implements, as written. */
  supertypes: string[];
  /** For a type, its name within the package: `Order.Line`, or `Order$1` and `Order$1Local` inside a member. */
  typeName?: string;
  parent?: Declaration;
  /** A type's members, or the classes inside a member's code. */
  children: Declaration[];
}

export interface Import {
  name: string;
  isStatic: boolean;
  start: number;
  end: number;
}

/** What one source file declares. */
export interface Outline {
  packageName: string;
  imports: Import[];
  types: Declaration[];
  /** Every declaration, each before its children. */
  all: Declaration[];
  /** Start and end offsets, alternating. */
  comments: number[];
  /** Syntax errors may have hidden declarations. */
  damaged: boolean;
}

export function isType({ kind }: Pick<Declaration, "kind">): boolean {
  return (typeKinds as readonly string[]).includes(kind);
}

export function isCallable({ kind }: Pick<Declaration, "kind">): boolean {
  return kind === "method" || kind === "constructor";
}

/** The declaration itself, then each that encloses it. */
export function lineage(declaration: Declaration | undefined): Declaration[] {
  return declaration ? [declaration, ...lineage(declaration.parent)] : [];
}

/** The innermost declaration that holds the offset. */
export function enclosing(outline: Outline, offset: number): Declaration | undefined {
  let found: Declaration | undefined;
  for (let level = outline.types; ; level = found.children) {
    const inner = level.find(({ docStart, end }) => docStart <= offset && offset < end);
    if (!inner) return found;
    found = inner;
  }
}
