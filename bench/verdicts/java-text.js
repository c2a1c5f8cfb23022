// Just enough reading of Java text to find places for edits. A wrong guess does no harm, since the build judges.

const commentOrLiteral = /\/\/.*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const methodHead =
  /^([ \t]+)((?:(?:public|protected|private|static|final|synchronized|default) )*)(?:<[^(){};=\n]*> )?([\w.]+(?:<[^(){};=\n]*>)?(?:\[\])*) (\w+)\(([^(){};]*)\)(\s*throws [\w.,\s]+?)?\s*\{/dgm;
const fieldHead =
  /^[ \t]+((?:(?:public|protected|private|static|final|volatile) )+)([\w.]+(?:<[^(){};=\n]*>)?) (\w+)(?: =([^;]*))?;/dgm;
const notTypes = new Set(["new", "else", "return", "public", "protected", "private", "record"]);

/** The text at the same offsets, with comments and the insides of literals blanked. */
export function codeOf(text) {
  const blank = (part) => part.replace(/[^\r\n]/g, " ");
  return text.replace(commentOrLiteral, (part) =>
    part[0] === "/" ? blank(part) : part[0] + blank(part.slice(1, -1)) + part[0],
  );
}

function closingBrace(code, open) {
  let depth = 0;
  for (let at = open; at < code.length; at++) {
    if (code[at] === "{") depth++;
    else if (code[at] === "}" && --depth === 0) return at;
  }
  return code.length - 1;
}

function part(match, group) {
  const [start, end] = match.indices[group] ?? [];
  return { text: match[group], start, end };
}

/** Methods with a body. `body` is the offset after the opening brace, and `end` that after the closing one. */
export function methods(code) {
  return [...code.matchAll(methodHead)]
    .filter((match) => !notTypes.has(match[3]))
    .map((match) => ({
      start: match.index,
      modifiers: part(match, 2),
      type: part(match, 3),
      name: part(match, 4),
      parameters: part(match, 5),
      throws: part(match, 6),
      body: match.index + match[0].length,
      end: closingBrace(code, match.index + match[0].length - 1) + 1,
    }));
}

export function fields(code) {
  return [...code.matchAll(fieldHead)].map((match) => ({
    modifiers: part(match, 1),
    type: part(match, 2),
    name: part(match, 3),
    value: part(match, 4),
  }));
}

export function imports(code) {
  return [...code.matchAll(/^import [\w. *]+;/dgm)].map((match) => part(match, 0));
}
