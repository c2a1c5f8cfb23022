import type { Diagnostic, Range } from "vscode-languageserver-protocol";
import { compareText, groupBy } from "../base/collections.js";
import type { Documents } from "../files/documents.js";
import { isJava } from "../files/exclusions.js";
import type { Mirror } from "../files/mirror.js";

export type Severity = "error" | "warning" | "info";

export interface Problem {
  /** Relative to the root. A Java file, a build file, or a module's folder ("." for the root). */
  path: string;
  /** Zero-based. */
  range: Range;
  severity: Severity;
  message: string;
  /** The compiler's problem id. */
  code: string;
  /** The trimmed line of code, cut to the limit. Empty outside Java files. */
  lineText: string;
  /** The name or package that javac could not resolve. */
  subject?: string;
  /** Set where it follows from a fault of the import, such as a missing dependency. */
  cause?: string;
}

export function inOrder(problems: Problem[]): Problem[] {
  const position = ({ range: { start } }: Problem): number => start.line * 2 ** 24 + start.character;
  return problems.toSorted(
    (a, b) => compareText(a.path, b.path) || position(a) - position(b) || compareText(a.message, b.message),
  );
}

/** jdtls replaces a file's list whenever it compiles the file, so a list that is still held is converted only once. */
const converted = new WeakMap<Diagnostic[], { hash: string | undefined; problems: Problem[] }>();

/** The diagnostics that jdtls has published, in the user's terms, sorted by place. */
export function problemsOf(held: Map<string, Diagnostic[]>, mirror: Mirror, documents: Documents): Problem[] {
  const convert = (path: string, diagnostics: Diagnostic[]): Problem[] => {
    const document = isJava(path) ? documents.file(path) : undefined;
    const problems = diagnostics.map(({ range, severity, message, code }): Problem => {
      const text = mirror.translate(typeof message === "string" ? message : message.value);
      const end = document?.positionAt(document.offsetAt(range.end)) ?? range.end;
      return {
        path,
        range: { start: range.start, end },
        severity: severity === 1 ? "error" : severity === 2 ? "warning" : "info",
        message: text,
        code: String(code ?? ""),
        lineText: structuredClone(document?.excerptAt(range.start) ?? ""),
      };
    });
    return inOrder(problems);
  };
  const files = [...held].map(([absolute, diagnostics]) => {
    const inMirror = mirror.pathOf(absolute);
    // The project that we make for a plain folder lies above the root.
    const path = !inMirror || /^[./]+$/.test(inMirror) ? "." : inMirror;
    const hash = mirror.files.get(path)?.hash;
    let entry = converted.get(diagnostics);
    if (!entry || entry.hash !== hash)
      converted.set(diagnostics, (entry = { hash, problems: convert(path, diagnostics) }));
    return { path, problems: entry.problems };
  });
  return files.sort((a, b) => compareText(a.path, b.path)).flatMap(({ problems }) => problems);
}

/** Keys that identify a problem even when lines or files move, from the strictest to the loosest. */
const identities: ((problem: Problem) => string)[] = [
  ({ path, message, lineText }) => `${path}\0${message}\0${lineText}`,
  ({ path, message, lineText }) => `${path.slice(path.lastIndexOf("/") + 1)}\0${message}\0${lineText}`,
  ({ path, message, lineText }) => `${path}\0${message}\0${lineText.replace(/\/\/.*|\s/g, "")}`,
];

/** Pairs the problems of two builds one to one, and returns those left over on each side. */
export function compareProblems(
  before: Problem[],
  after: Problem[],
  signs = identities,
): { added: Problem[]; fixed: Problem[] } {
  let [fixed, added] = [before, after];
  for (const identify of signs) {
    const open = groupBy(fixed, identify);
    added = added.filter((problem) => !open.get(identify(problem))?.shift());
    fixed = [...open.values()].flat();
  }
  return { added, fixed };
}
