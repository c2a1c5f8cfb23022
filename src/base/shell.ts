import { quote } from "shell-quote";

/** How to write the commands that we print for people and agents to run. */
export interface Shell {
  /** A command that gets exactly these words. */
  line(words: string[]): string;
  /** Runs a line in another folder, and comes back. */
  inFolder(folder: string, line: string): string;
  /** The command for a build's wrapper script, such as `mvnw`. */
  wrapper(name: "mvnw" | "gradlew"): string;
  /** `variable`, `contentOf` and `outputOf` return text for use between double quotes. */
  variable(name: string): string;
  contentOf(file: string): string;
  outputOf(words: string[]): string;
  setVariable(name: string, quotable: string): string;
  /** A curl command that posts `body`. `options` are already written for this shell. */
  post(options: string, body: string): string;
}

export const posixShell: Shell = {
  line: (words) => words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quote([word]))).join(" "),
  inFolder: (folder, line) => `(${posixShell.line(["cd", `./${folder}`])} && ${line})`,
  wrapper: (name) => `./${name}`,
  variable: (name) => `$${name}`,
  contentOf: (file) => posixShell.outputOf(["cat", file]),
  outputOf: (words) => `$(${posixShell.line(words)})`,
  setVariable: (name, quotable) => `export ${name}="${quotable}"`,
  post: (options, body) => `curl ${options} -d '${body.replaceAll("'", "'\\''")}'`,
};

/** PowerShell takes typographic quotes for plain ones. */
const single = (text: string): string => `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;

/**
 * Whether a word needs no quotes. PowerShell splits `-Da.b` at the dot, reads `1kb` and `0x10` as numbers, and does not
 * pass a bare `--` to npm's launchers.
 */
const isBare = (word: string): boolean => /^(--?[a-z][\w-]*|[a-z./\\][\w./\\:-]*)$/i.test(word) && !/^\.\d/.test(word);

export const powerShell: Shell = {
  line: (words) => words.map((word, at) => (isBare(word) ? word : `${at === 0 ? "& " : ""}${single(word)}`)).join(" "),
  inFolder: (folder, line) => `Push-Location -LiteralPath ${single(folder)} -ErrorAction Stop; ${line}; Pop-Location`,
  wrapper: (name) => `.\\${name}`,
  variable: (name) => `\${env:${name}}`,
  contentOf: (file) => `$(Get-Content -LiteralPath ${single(file)})`,
  outputOf: (words) => `$(${powerShell.line(words)})`,
  setVariable: (name, quotable) => `$env:${name} = "${quotable}"`,
  // PowerShell 5 drops the double quotes within an argument, and its `curl` is another command.
  post: (options, body) => `${single(body)} | curl.exe ${options} -d '@-'`,
};

/** The user's shell. On Windows, Git Bash and similar POSIX shells set SHELL. */
export const shell: Shell = process.platform === "win32" && !process.env.SHELL ? powerShell : posixShell;

/** Quotes one argument of a command. (PowerShell quotes a program's name differently.) */
export function argument(word: string, of: Shell = shell): string {
  return of.line(["a", word]).slice(2);
}
