import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { count } from "../../base/words.js";
import { configOf, deadlineOf, notice, type SettingFlags } from "../common/options.js";
import { ask, linkTo, noteEnclosingBuild } from "../daemons/ask.js";
import type { Link } from "../daemons/link.js";
import { printReport, type Annotation, type Format } from "../reports/annotations.js";

export interface CheckOptions extends SettingFlags {
  severity?: string;
  onlyNew?: boolean;
  all?: boolean;
  format?: Format;
  timeout?: string;
}

interface Diagnostic {
  path: string;
  range: Record<"start" | "end", { line: number; character: number }>;
  severity: string;
  message: string;
  cause?: string;
}

export interface DiagnosticList {
  items: Diagnostic[];
  /** Why the list may be incomplete. */
  warnings: string[];
  /** How many `onlyNew` left out. */
  preexisting: number;
}

/** Exit code 0 promises that the project compiles, so an incomplete analysis exits with 2. */
export async function check(root: string | undefined, options: CheckOptions): Promise<void> {
  const { severity, onlyNew, format = "text" } = options;
  const deadline = deadlineOf(options.timeout);
  const config = configOf(root, options);
  noteEnclosingBuild(config);
  const link = linkTo(config, "json", deadline);
  const { items, warnings, preexisting } = await findingsOf(link, { severity, onlyNew }, deadline);
  for (const warning of warnings) notice(warning);
  const errors = items.filter((item) => item.severity === "error").length;
  // An error with a `cause` comes from something that our analysis lacks and that the real build may have.
  const isCertain = (item: Diagnostic): boolean => item.severity === "error" && item.cause === undefined;
  const certain = items.filter(isCertain);
  const isCut = format === "text" && !options.all && items.length > limits.checkLines;
  const shown = isCut ? [...certain, ...items.filter((item) => !isCertain(item))].slice(0, limits.checkLines) : items;
  if (format === "text") process.stdout.write(shown.map(lineOf).join(""));
  else printReport(format, { root: config.root, annotations: items.map(annotationOf), doubts: warnings });
  if (isCut) notice(`${items.length - shown.length} more are not shown; --all prints them.`);
  const tally = onlyNew
    ? `${count(errors, "new error")} (${preexisting} from the first build)`
    : count(errors, "error");
  const isUnsure = certain.length === 0 && errors + warnings.length > 0;
  console.error(isUnsure ? `Could not tell: ${tally} found, but the analysis is incomplete.` : tally);
  process.exitCode = certain.length > 0 ? 1 : isUnsure ? 2 : 0;
}

/** Every page of the diagnostics. `link` must ask for JSON. */
export async function findingsOf(link: Link, args: object, deadline: AbortSignal): Promise<DiagnosticList> {
  const items: Diagnostic[] = [];
  const warnings = new Set<string>();
  let preexisting = 0;
  for (let offset: number | null = 0; offset !== null;) {
    const result = await ask(link, "java_diagnostics", { ...args, offset, limit: limits.pageItems }, deadline);
    const { error, warnings: causes = [] } = result.structuredContent ?? {};
    if (error) throw new Failure(error.type, [...causes, error.message].join("\n"));
    const page = result.structuredContent as { items: Diagnostic[]; nextOffset: number | null; preexisting?: number };
    preexisting = page.preexisting ?? 0;
    items.push(...page.items);
    for (const cause of causes) warnings.add(cause);
    offset = page.nextOffset;
  }
  return { items, warnings: [...warnings], preexisting };
}

function lineOf({ path, range: { start }, severity, message, cause }: Diagnostic): string {
  const label = severity === "error" ? "" : `${severity}: `;
  return `${path}:${start.line}:${start.character}: ${label}${message.replace(/\s*[\r\n]\s*/g, " ")}${cause ? ` (${cause})` : ""}\n`;
}

function annotationOf({ path, range, severity, message, cause }: Diagnostic): Annotation {
  return { rule: `compile-${severity}`, severity, message: cause ? `${message} (${cause})` : message, path, ...range };
}
