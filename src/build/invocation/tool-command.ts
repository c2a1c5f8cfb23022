/** How to start a build tool. */
export interface ToolCommand {
  program: string;
  args: string[];
  /** The whole environment. */
  env: NodeJS.ProcessEnv;
}

/** Splits at white space, as a shell splits a variable that is not quoted. Every other character is kept. */
export function plainWords(text = ""): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** Splits at white space outside quotes, and drops the quotes. With `escapes`, a backslash outside quotes escapes. */
export function quotedWords(text = "", escapes = false): string[] {
  const part = escapes ? /"([^"]*)"|'([^']*)'|\\(.)|(\S)/g : /"([^"]*)"|'([^']*)'|(\S)/g;
  const words = text.match(new RegExp(`(?:${part.source})+`, "g")) ?? [];
  return words.map((word) => word.replace(part, escapes ? "$1$2$3$4" : "$1$2$3"));
}
