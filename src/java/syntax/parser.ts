// Our own parser, which reads the outline of a Java file: its package, imports, types and members. It is a recursive
// descent over the tokens (tokens.ts), whose brackets are matched beforehand (cursor.ts). It does not parse statements
// or expressions, and only scans them for local and anonymous classes. After a syntax error it skips ahead to the next
// member that it can read. It resolves no names, so it needs no JVM and no class path.
import { floorIndex } from "../../base/collections.js";
import { packageOf } from "../../files/package-line.js";
import { Cursor } from "./cursor.js";
import { isType, lineage, type Declaration, type Kind, type Outline, type Parameter } from "./declaration.js";
import { isIdentifier, tokenize } from "./tokens.js";

const localHeads = new Set(["@", "final", "abstract", "static", "strictfp"]);

const modifierWords = new Set(
  "public protected private static final abstract native synchronized transient volatile strictfp default".split(" "),
);

type Head = Pick<Declaration, "start" | "modifiers" | "annotations">;

/**
 * Reads the declarations of a source, and steps over its statements. It never fails: what it cannot read marks the
 * outline as damaged. `fileName` names the class that a compact source file implies.
 */
export function parseOutline(source: string, fileName = "Main"): Outline {
  return new Parser(source, fileName).unit();
}

class Parser {
  private readonly cursor: Cursor;
  private readonly outline: Outline;
  private readonly localCounts = new Map<string, number>();

  constructor(
    private readonly source: string,
    private readonly fileName: string,
  ) {
    const tokens = tokenize(source);
    this.cursor = new Cursor(tokens);
    this.outline = {
      packageName: packageOf(source),
      imports: [],
      types: [],
      all: [],
      comments: tokens.comments,
      damaged: false,
    };
  }

  unit(): Outline {
    const { cursor, outline } = this;
    cursor.annotations();
    if (cursor.take("package")) cursor.dottedName();
    else cursor.at = 0;
    while (cursor.take(";") || cursor.peek() === "import") if (cursor.peek() === "import") this.importLine();
    const body = cursor.at;
    cursor.annotations();
    cursor.take("open");
    if (cursor.peek() === "module" && [".", "{"].includes(cursor.peek(2) ?? "")) return outline;
    cursor.at = body;
    this.members(undefined, cursor.texts.length);
    if (outline.types.some((each) => each.kind === "method") && !cursor.damaged && !outline.packageName) {
      this.compactUnit(body);
    }
    outline.damaged = cursor.damaged || !outline.types.every(isType);
    return outline;
  }

  private importLine(): void {
    const { cursor } = this;
    const { start } = cursor;
    cursor.at++;
    const isStatic = cursor.take("static");
    if (isIdentifier(cursor.peek(1))) cursor.take("module");
    const name = cursor.dottedName();
    cursor.take(";");
    this.outline.imports.push({ name, isStatic, start, end: cursor.end });
  }

  private compactUnit(body: number): void {
    const { cursor } = this;
    Object.assign(this.outline, { types: [], all: [] });
    cursor.at = body;
    const type = this.declare("class", { start: cursor.start, modifiers: [], annotations: [] }, undefined, "");
    Object.assign(type, { name: this.fileName, typeName: this.fileName, end: this.source.length });
    this.members(type, cursor.texts.length);
  }

  private members(parent: Declaration | undefined, close: number): void {
    const { cursor } = this;
    while (cursor.at < close) {
      const before = cursor.at;
      if (cursor.take(";") || this.member(parent, close)) continue;
      cursor.damaged = true;
      if (cursor.at === before) cursor.skip();
    }
  }

  private member(parent: Declaration | undefined, close: number): boolean {
    const { cursor } = this;
    const head = this.head();
    if (this.typeKind()) return this.typeDeclaration(head, parent);
    if (cursor.peek() === "{") return this.body(this.declare("initializer", head, parent, ""), close);
    const typeParameters = this.typeParameters();
    const isCompact = parent?.kind === "record" && cursor.peek(1) === "{";
    const isConstructor = isCompact || cursor.peek(1) === "(";
    const type = isConstructor ? undefined : cursor.type();
    if (!isIdentifier(cursor.peek()) || (isConstructor && cursor.peek() !== parent?.name)) return false;
    if (!isConstructor && cursor.peek(1) !== "(") return this.fields(head, type, parent, close);
    const callable = this.declare(isConstructor ? "constructor" : "method", head, parent);
    Object.assign(callable, { type, typeParameters, parameters: isCompact ? parent.parameters : this.parameters() });
    cursor.dimensions();
    if (cursor.take("throws")) while (cursor.type() && cursor.take(","));
    return this.body(callable, close);
  }

  private head(): Head {
    const { cursor } = this;
    const head: Head = { start: cursor.start, modifiers: [], annotations: [] };
    for (;;) {
      head.annotations.push(...cursor.annotations());
      const word = cursor.peek() ?? "";
      const negated = word === "non" && cursor.peek(1) === "-";
      const sealed = word === "sealed" && !isIdentifier(cursor.peek(1)) && cursor.peek(1) !== ".";
      if (!negated && !sealed && !modifierWords.has(word)) return head;
      head.modifiers.push(negated ? "non-sealed" : word);
      cursor.at += negated ? 3 : 1;
    }
  }

  private typeKind(): Kind | undefined {
    const { cursor } = this;
    const word = cursor.peek();
    if (word === "@") return cursor.peek(1) === "interface" && isIdentifier(cursor.peek(2)) ? "annotation" : undefined;
    const isRecord = word === "record" && (cursor.peek(2) === "(" || cursor.peek(2) === "<");
    if (!isRecord && word !== "class" && word !== "interface" && word !== "enum") return undefined;
    return isIdentifier(cursor.peek(1)) ? word : undefined;
  }

  private typeDeclaration(head: Head, parent: Declaration | undefined): boolean {
    const { cursor } = this;
    const kind = this.typeKind()!;
    cursor.at += kind === "annotation" ? 2 : 1;
    const type = this.declare(kind, head, parent);
    type.typeParameters = this.typeParameters();
    if (cursor.peek() === "(") type.parameters = this.parameters(type);
    for (let word; ["extends", "implements", "permits"].includes((word = cursor.peek() ?? ""));) {
      do {
        cursor.at++;
        const name = cursor.type();
        if (name && word !== "permits") type.supertypes.push(name);
      } while (cursor.peek() === ",");
    }
    return this.typeBody(type);
  }

  private typeBody(type: Declaration): boolean {
    const { cursor } = this;
    type.headerEnd = type.end = cursor.end;
    if (cursor.peek() !== "{") return false;
    const close = cursor.partner;
    cursor.at++;
    if (type.kind === "enum") this.constants(type, close);
    this.members(type, close);
    cursor.at = close + 1;
    type.end = cursor.end;
    return true;
  }

  private constants(type: Declaration, close: number): void {
    const { cursor } = this;
    do {
      const head = this.head();
      if (cursor.at >= close || !isIdentifier(cursor.peek())) return;
      const constant = this.declare("enumConstant", head, type);
      if (cursor.peek() === "(") this.code(constant, cursor.partner + 1);
      if (cursor.peek() === "{") this.anonymous(constant, type.name, constant.nameStart, constant.nameEnd);
      constant.end = cursor.end;
    } while (cursor.take(","));
  }

  private fields(head: Head, type: string | undefined, parent: Declaration | undefined, close: number): boolean {
    const { cursor } = this;
    for (;;) {
      const field = this.declare("field", head, parent);
      field.type = `${type}${cursor.dimensions()}`;
      field.headerEnd = cursor.end;
      if (cursor.take("=")) while (cursor.at < close && ![",", ";"].includes(cursor.peek()!)) this.step(field);
      const ended = cursor.take(";");
      field.end = cursor.end;
      if (ended || !cursor.take(",") || !isIdentifier(cursor.peek())) return ended;
    }
  }

  private body(member: Declaration, close: number): boolean {
    const { cursor } = this;
    if (cursor.take("default")) while (cursor.at < close && cursor.peek() !== ";") cursor.skip();
    member.headerEnd = cursor.end;
    const hasBlock = cursor.peek() === "{";
    if (hasBlock) this.code(member, cursor.partner + 1);
    const ended = hasBlock || cursor.take(";");
    member.end = cursor.end;
    return ended;
  }

  /** Steps over one part of an initial value. */
  private step(owner: Declaration): void {
    const { cursor } = this;
    if (cursor.peek() === "new") this.creation(owner);
    else if (!cursor.typeArguments()) this.code(owner, Math.max(cursor.partner, cursor.at) + 1);
  }

  /** Steps over code, and declares the classes in it. */
  private code(owner: Declaration, end: number): void {
    const { cursor } = this;
    while (cursor.at < end) {
      if (cursor.peek() === "new") this.creation(owner);
      else if (localHeads.has(cursor.peek()!) || (this.typeKind() && cursor.peek(-1) !== ".")) {
        const [at, head] = [cursor.at, this.head()];
        if (this.typeKind()) this.typeDeclaration(head, owner);
        else cursor.at = at + 1;
      } else cursor.at++;
    }
  }

  private creation(owner: Declaration): void {
    const { cursor } = this;
    cursor.at++;
    cursor.typeArguments();
    cursor.annotations();
    const [before, start] = [cursor.at, cursor.start];
    cursor.dottedName();
    const nameStart = cursor.end - (cursor.peek(-1)?.length ?? 0);
    const nameEnd = cursor.end;
    cursor.at = before;
    const name = cursor.type();
    if (!name || cursor.peek() !== "(") return;
    this.code(owner, cursor.partner + 1);
    if (cursor.peek() === "{") this.anonymous(owner, name, Math.max(start, nameStart), nameEnd);
  }

  private anonymous(owner: Declaration, supertype: string, nameStart: number, nameEnd: number): void {
    const type = this.declare("class", { start: this.cursor.start, modifiers: [], annotations: [] }, owner, "");
    Object.assign(type, { nameStart, nameEnd, supertypes: [supertype] });
    this.typeBody(type);
  }

  private typeParameters(): Parameter[] {
    const { cursor } = this;
    const found: Parameter[] = [];
    if (!cursor.take("<")) return found;
    do {
      const name = cursor.type() ?? "";
      found.push({ name, type: (cursor.take("extends") && cursor.type()) || "Object" });
      while (cursor.take("&")) cursor.type();
    } while (cursor.take(","));
    cursor.take(">");
    cursor.annotations();
    return found;
  }

  /** Reads a parameter list. A record's parameters are also declared as its components. */
  private parameters(record?: Declaration): Parameter[] {
    const { cursor } = this;
    const close = cursor.partner;
    const found: Parameter[] = [];
    do {
      cursor.at++;
      const head = this.head();
      const type = cursor.type();
      // A receiver parameter, `Order this` or `Outer Outer.this`, does not count as a parameter.
      if (type && isIdentifier(cursor.peek()) && cursor.peek(1) !== ".") {
        const name = cursor.peek()!;
        if (record) this.declare("recordComponent", head, record).type = type;
        else cursor.at++;
        found.push({ name, type: type + cursor.dimensions() });
      }
      while (cursor.at < close && cursor.peek() !== ",") cursor.skip();
    } while (cursor.at < close);
    cursor.at = close + 1;
    return found;
  }

  /** Without a given name, it takes the current token as the name. */
  private declare(kind: Kind, head: Head, parent: Declaration | undefined, given?: string): Declaration {
    const { cursor, outline } = this;
    const nameStart = cursor.start;
    const name = given ?? cursor.texts[cursor.at++]!;
    const nameEnd = nameStart + name.length;
    const lists = { typeParameters: [], supertypes: [], children: [] };
    const offsets = { nameStart, nameEnd, docStart: this.docStart(head.start), headerEnd: nameEnd, end: nameEnd };
    const declaration: Declaration = { kind, name, parent, ...head, ...offsets, ...lists };
    if (isType(declaration)) declaration.typeName = this.typeName(name, parent);
    (parent?.children ?? outline.types).push(declaration);
    outline.all.push(declaration);
    return declaration;
  }

  private typeName(name: string, parent: Declaration | undefined): string {
    const outer = lineage(parent).find(isType);
    if (!outer) return name;
    if (outer === parent) return `${outer.typeName}.${name}`;
    const key = `${outer.typeName} ${name}`;
    this.localCounts.set(key, (this.localCounts.get(key) ?? 0) + 1);
    return `${outer.typeName}$${this.localCounts.get(key)}${name}`;
  }

  /** Line comments may stand between a Javadoc and its declaration, and `///` lines are Javadoc themselves. */
  private docStart(start: number): number {
    const { source } = this;
    const { comments } = this.outline;
    let found = start;
    for (let index = floorIndex(comments, start), next = start; index > 0; index -= 2) {
      if (next - comments[index]! > 400 || source.slice(comments[index], next).trim()) break;
      next = comments[index - 1]!;
      if (source.startsWith("/**", next)) return next;
      if (source.startsWith("///", next)) found = next;
    }
    return found;
  }
}
