const comments = /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"/y;
const packageLine = /\bpackage(?=[\s/])((?:\/\/.*|\/\*[^]*?\*\/|[^;{}])+)/y;
const pastHeader = /\b(?:import|class|interface|enum|record|module)\s/y;

/** The package that a source declares, or "" for none. */
export function packageOf(source: string): string {
  const at = (pattern: RegExp, index: number): RegExpExecArray | null => {
    pattern.lastIndex = index;
    return pattern.exec(source);
  };
  for (let index = 0; index < source.length;) {
    const line = at(packageLine, index)?.[1]?.replace(/\/\/.*|\/\*[^]*?\*\//g, " ");
    const declared = line && /[^\s.]+(?:\s*\.\s*[^\s.]+)*/.exec(line)?.[0];
    // Joining makes a copy; a slice would keep the whole source alive.
    if (declared) return [...declared.replace(/\s/g, "")].join("");
    if (source[index - 1] !== "." && at(pastHeader, index)) break;
    index += at(comments, index)?.[0].length ?? 1;
  }
  return "";
}
