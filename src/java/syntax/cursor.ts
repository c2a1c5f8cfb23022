import { isIdentifier, primitives, type Tokens } from "./tokens.js";

const closers: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const inTypeArguments = new Set([".", ",", "?", "&", "[", "]", "extends", "super"]);

/** Walks tokens, and steps over brackets, annotations and types. */
export class Cursor {
  at = 0;
  /** Whether something did not fit Java's grammar. */
  damaged = false;
  readonly texts: string[];
  private readonly partners: Int32Array;

  constructor(private readonly tokens: Tokens) {
    const texts = (this.texts = tokens.texts);
    this.partners = new Int32Array(texts.length);
    const open: number[] = [];
    const abandon = (upTo: number): void => {
      this.damaged = true;
      this.partners[open.pop()!] = upTo;
    };
    texts.forEach((text, index) => {
      if (text === "(" || text === "[" || text === "{") open.push(index);
      else if (text === ")" || text === "]" || text === "}") {
        // A closing brace closes any bracket that is still open, so that an unclosed parenthesis affects only its own
        // block.
        while (text === "}" && open.length > 0 && texts[open.at(-1)!] !== "{") abandon(index - 1);
        if (open.length > 0 && closers[texts[open.at(-1)!]!] === text) this.partners[open.pop()!] = index;
        else this.damaged = true;
      }
    });
    while (open.length > 0) abandon(texts.length);
  }

  peek(ahead = 0): string | undefined {
    return this.texts[this.at + ahead];
  }

  take(text: string): boolean {
    if (this.texts[this.at] !== text) return false;
    this.at++;
    return true;
  }

  /** Where the current token starts. */
  get start(): number {
    return this.tokens.starts[this.at] ?? this.end;
  }

  /** Where the previous token ends. */
  get end(): number {
    const last = Math.min(this.at, this.texts.length) - 1;
    return last < 0 ? 0 : this.tokens.starts[last]! + this.texts[last]!.length;
  }

  /** The index of the bracket that closes the current one. */
  get partner(): number {
    return this.partners[this.at]!;
  }

  /** Steps over one token, or over all that it opens. */
  skip(): void {
    this.at = Math.max(this.at, this.partner || 0) + 1;
  }

  dottedName(): string {
    let name = this.texts[this.at++] ?? "";
    while (this.peek() === "." && (isIdentifier(this.peek(1)) || this.peek(1) === "*")) {
      name += `.${this.peek(1)}`;
      this.at += 2;
    }
    return name;
  }

  /** Reads any annotations, and returns their names as written. */
  annotations(): string[] {
    const names: string[] = [];
    while (this.peek() === "@" && this.peek(1) !== "interface") {
      this.at++;
      names.push(this.dottedName());
      if (this.peek() === "(") this.skip();
    }
    return names;
  }

  /** Steps over `<...>` if only types stand in it, which tells it from a comparison. */
  typeArguments(): boolean {
    const from = this.at;
    for (let depth = 0; depth > 0 || this.peek() === "<";) {
      this.annotations();
      const text = this.texts[this.at++] ?? "";
      if (text === "<") depth++;
      else if (text === ">" && --depth === 0) return true;
      else if (text !== ">" && !isIdentifier(text) && !primitives.has(text) && !inTypeArguments.has(text)) break;
    }
    this.at = from;
    return false;
  }

  /** Reads a type, and returns it without type arguments and annotations. */
  type(): string | undefined {
    this.annotations();
    if (!isIdentifier(this.peek()) && !primitives.has(this.peek() ?? "")) return undefined;
    let name = this.texts[this.at++]!;
    for (this.typeArguments(); this.peek() === "." && this.peek(1) !== "."; this.typeArguments()) {
      this.at++;
      this.annotations();
      name += `.${this.texts[this.at++] ?? ""}`;
    }
    return name + this.dimensions();
  }

  /** Reads any `[]` and `...`. */
  dimensions(): string {
    for (let found = ""; ;) {
      const before = this.at;
      this.annotations();
      const mark = ["[]", "..."].find((each) => [...each].every((text, ahead) => this.peek(ahead) === text));
      this.at = mark ? this.at + mark.length : before;
      if (!mark) return found;
      found += mark;
    }
  }
}
