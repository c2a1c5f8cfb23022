import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Position, Range } from "vscode-languageserver-protocol";
import * as z from "zod";
import type { Problem } from "../../compile/problem.js";
import type { FileRange, SymbolSummary, Use } from "../../java/symbols/findings.js";

const position = z.object({ line: z.number(), character: z.number() });

export const locatedShape = z.object({
  path: z.string(),
  uri: z.string(),
  inWorkspace: z.boolean(),
  library: z.string().optional(),
  range: z.object({ start: position, end: position }),
});

export const declarationShape = locatedShape.extend({
  symbol: z.string(),
  kind: z.string(),
  signature: z.string(),
  annotations: z.array(z.string()).optional(),
  startLine: z.number(),
  endLine: z.number(),
  generated: z.boolean().optional(),
});

export const useShape = locatedShape.extend({
  enclosing: z.string().optional(),
  code: z.string(),
  via: z.string().optional(),
  possible: z.boolean().optional(),
  kind: z.string().optional(),
});

export const diagnosticShape = locatedShape.extend({
  severity: z.enum(["error", "warning", "info"]),
  message: z.string(),
  cause: z.string().optional(),
});

function oneBased({ line, character }: Position): Position {
  return { line: line + 1, character: character + 1 };
}

export function locatedData({ path, uri, library, range }: FileRange): z.input<typeof locatedShape> {
  const start = oneBased(range.start);
  return { path, uri, inWorkspace: library === undefined, library, range: { start, end: oneBased(range.end) } };
}

export function declarationData(found: SymbolSummary): z.input<typeof declarationShape> {
  const { symbol, kind, signature, annotations, lines, generated } = found;
  const extent = { startLine: lines[0] + 1, endLine: lines[1] + 1 };
  return { ...locatedData(found), symbol, kind, signature, annotations, ...extent, generated: generated || undefined };
}

export function useData(use: Use): z.input<typeof useShape> {
  return {
    ...locatedData(use),
    enclosing: use.enclosing,
    code: use.code,
    via: use.via,
    possible: use.isPossible,
    kind: use.kind,
  };
}

export function diagnosticData(
  root: string,
  { path, range, severity, message, cause }: Problem,
): z.input<typeof diagnosticShape> {
  return { ...locatedData({ path, uri: pathToFileURL(join(root, path)).href, range }), severity, message, cause };
}

/** `41:22`. */
export function positionText({ range }: { range: Range }): string {
  const { line, character } = oneBased(range.start);
  return `${line}:${character}`;
}

export function lineNumber({ range }: { range: Range }): number {
  return oneBased(range.start).line;
}

/** `41` or `41-77`. */
export function linesText([first, last]: [number, number]): string {
  return first === last ? `${first + 1}` : `${first + 1}-${last + 1}`;
}

/** A workspace file's path, or a library class's name with its jar or module. */
export function fileText({ path, library }: Pick<FileRange, "path" | "library">): string {
  if (library === undefined) return path;
  return `${path.slice(library.length + 1, -".java".length).replaceAll("/", ".")} (${library})`;
}

/** `Order#total()`, for where a path says what the package is. */
export function withoutPackage({ symbol, library }: SymbolSummary): string {
  return library === undefined ? symbol.replace(/^(\p{Ll}[^.#]*\.)+/u, "") : symbol;
}

export function useText(use: Use): string {
  const via = use.via ? ` (via ${use.via.replace(/#.*/, "").replace(/.*\./, "")})` : "";
  return `${positionText(use)} ${use.member}${via}${use.isPossible ? " (possible)" : ""}: ${use.code}`;
}

/** A declaration's annotations for the start of its line, without those that only the compiler cares for. */
export function annotationsText({ annotations = [] }: SymbolSummary): string {
  return annotations
    .flatMap((each) => (/^@(Override|SuppressWarnings|SafeVarargs)\b/.test(each) ? [] : `${each} `))
    .join("");
}

/** A library's class is known by its name, so it needs no position. */
export function declarationText(found: SymbolSummary): string {
  if (found.library !== undefined) return found.symbol;
  const note = found.kind === "lambda" ? `lambda in ${found.symbol}: ${found.signature}` : found.symbol;
  return `${positionText(found)} ${note}${found.generated ? " (generated)" : ""}`;
}
