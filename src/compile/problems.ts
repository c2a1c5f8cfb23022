import iconv from "iconv-lite";
import { readFileSync } from "node:fs";
import type { SourceSet } from "../build/source-set.js";
import { Document } from "../files/document.js";
import type { JavacDiagnostic } from "./facts.js";
import type { Problem } from "./problem.js";

/** An error or a warning about a build file or a module as a whole. `line` is one-based. */
export function problemAt(path: string, message: string, line = 1): Problem {
  const start = { line: Math.max(line, 1) - 1, character: 0 };
  return { path, range: { start, end: start }, severity: "error", message, code: "build", lineText: "" };
}

function worded(
  set: SourceSet,
  { isError, code, message, subject }: JavacDiagnostic,
): Omit<Problem, "path" | "range" | "lineText"> {
  const text = message
    .trim()
    .replace(/\s*\n\s*/g, "; ")
    .replace(/([:;,]); /g, "$1 ")
    .replace(/ {2,}/g, " ");
  // Maven and Gradle print this error and go on.
  if (code === "compiler.err.unmappable.char" && set.kind !== "plain")
    return { severity: "warning", message: text, code };
  if (isError || !set.options.includes("-Werror"))
    return { severity: isError ? "error" : "warning", message: text, code, subject };
  return { severity: "error", message: `${text} (a warning, and the build has -Werror)`, code };
}

export function generalProblem(set: SourceSet, diagnostic: JavacDiagnostic): Problem {
  const { message, ...rest } = worded(set, diagnostic);
  return { ...problemAt(set.buildFile, ""), ...rest, message: `${set.id}: ${message}` };
}

/** javac's diagnostics for one file, which lies at `absolute` and is called `path`. */
export function problemsIn(set: SourceSet, path: string, absolute: string, diagnostics: JavacDiagnostic[]): Problem[] {
  if (diagnostics.length === 0) return [];
  const bytes = readFileSync(absolute);
  const document = new Document({ path, uri: "", publicUri: "" }, iconv.decode(bytes, set.encoding));
  // javac counts a byte order mark, and our positions do not.
  const shift = iconv.decode(bytes.subarray(0, 4), set.encoding, { stripBOM: false }).startsWith("\uFEFF") ? 1 : 0;
  const offset = (given: number): number => Math.min(Math.max(given - shift, 0), document.text.length);
  return diagnostics.map((diagnostic) => {
    // For a member, javac's caret stands on the dot. The name is what other tools take as a target.
    const caret = offset(diagnostic.start);
    const start = document.positionAt(
      /^\.\p{ID_Start}/u.test(document.text.slice(caret, caret + 3)) ? caret + 1 : caret,
    );
    const line = document.line(start.line);
    const end = document.positionAt(offset(Math.max(diagnostic.end, diagnostic.start)));
    const range = { start, end: end.line === start.line ? end : { line: start.line, character: line.length } };
    return { path, range, lineText: structuredClone(document.excerptAt(start)), ...worded(set, diagnostic) };
  });
}
