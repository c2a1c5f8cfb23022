/** A source split into words, literals and single punctuation marks, as parallel lists. */
export interface Tokens {
  texts: string[];
  starts: number[];
  /** Start and end offsets, alternating. */
  comments: number[];
}

const wordCharacter = /[\p{L}\p{N}\p{M}\p{Sc}\p{Pc}\p{Cs}\\]/u;
const asciiWord = Array.from({ length: 128 }, (_, code) => wordCharacter.test(String.fromCharCode(code)));

export const identifierPattern = "[\\p{L}\\p{Nl}\\p{Sc}\\p{Pc}][\\p{L}\\p{N}\\p{M}\\p{Sc}\\p{Pc}]*";
const identifierStart = /^[\p{L}\p{Nl}\p{Sc}\p{Pc}\\]/u;

export const primitives = new Set("boolean byte char short int long float double void".split(" "));

export const keywords = new Set([
  ...primitives,
  ...`abstract assert break case catch class const continue default do else enum extends false final finally for goto if
  implements import instanceof interface native new null package private protected public return static strictfp super
  switch synchronized this throw throws transient true try volatile while`.split(/\s+/),
]);

export function isIdentifier(text: string | undefined): text is string {
  return text !== undefined && identifierStart.test(text) && !keywords.has(text);
}

export function isWordAt(source: string, offset: number): boolean {
  const code = source.charCodeAt(offset);
  return code < 128 ? (asciiWord[code] ?? false) : code >= 128 && wordCharacter.test(source[offset]!);
}

/** The run of word characters that holds or touches the offset. It is empty if there is none. */
export function wordAround(source: string, offset: number): { start: number; end: number } {
  let [start, end] = [offset, offset];
  while (isWordAt(source, start - 1)) start--;
  while (isWordAt(source, end)) end++;
  return { start, end };
}

const lineEnd = /[\r\n]|$/g;

export function tokenize(source: string): Tokens {
  const tokens: Tokens = { texts: [], starts: [], comments: [] };
  for (let start = 0, end; start < source.length; start = end) {
    end = start + 1;
    if (source.charCodeAt(start) <= 32) continue;
    const first = source[start];
    if (first === "/" && (source[end] === "/" || source[end] === "*")) {
      end = commentEnd(source, start);
      tokens.comments.push(start, end);
      continue;
    }
    if (first === '"' || first === "'") end = literalEnd(source, start);
    else if (isWordAt(source, start)) while (isWordAt(source, end)) end++;
    tokens.texts.push(source.slice(start, end));
    tokens.starts.push(start);
  }
  return tokens;
}

function commentEnd(source: string, start: number): number {
  if (source[start + 1] === "*") {
    const close = source.indexOf("*/", start + 2);
    return close < 0 ? source.length : close + 2;
  }
  lineEnd.lastIndex = start;
  return lineEnd.exec(source)!.index;
}

/** A string or character that is left open ends with its line, as it does for the compiler. */
function literalEnd(source: string, start: number): number {
  const quote = source.startsWith('"""', start) ? '"""' : source[start]!;
  for (let at = start + quote.length; at < source.length; at++) {
    if (source[at] === "\\") at++;
    else if (source.startsWith(quote, at)) return at + quote.length;
    else if (quote.length === 1 && (source[at] === "\n" || source[at] === "\r")) return at;
  }
  return source.length;
}
