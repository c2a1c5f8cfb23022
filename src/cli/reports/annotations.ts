import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { slashed } from "../../base/folders.js";
import { productName, productVersion } from "../../base/package.js";

export type Format = "text" | "sarif" | "github";

interface Point {
  line: number;
  character?: number;
}

export interface Annotation {
  rule: string;
  severity: string;
  title?: string;
  message: string;
  /** Relative to the root. An annotation without a path is placed in the root's build file. */
  path?: string;
  start?: Point;
  end?: Point;
}

export interface AnnotationReport {
  root: string;
  annotations: Annotation[];
  /** Why the annotations may be incomplete. */
  doubts: string[];
}

/** Code hosts want paths from the top of the repository. */
function pathsFrom(root: string): (path: string) => string {
  let top = root;
  while (!existsSync(join(top, ".git")) && top !== dirname(top)) top = dirname(top);
  const base = existsSync(join(top, ".git")) ? top : root;
  return (path) => slashed(relative(base, join(root, path))) || ".";
}

/** GitHub refuses a whole SARIF file if one result in it has no location. */
function located(root: string, annotation: Annotation): Annotation {
  const buildFiles = ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
  const path = annotation.path || (buildFiles.find((name) => existsSync(join(root, name))) ?? ".");
  return { ...annotation, path, start: annotation.start ?? { line: 1 } };
}

function sarif({ root, annotations, doubts }: AnnotationReport): string {
  const fromTop = pathsFrom(root);
  const results = annotations.map(({ rule, severity, title, message, path, start, end }) => {
    const uri = path && fromTop(path).split("/").map(encodeURIComponent).join("/");
    const region = start && {
      startLine: start.line,
      startColumn: start.character,
      endLine: end?.line,
      endColumn: end?.character,
    };
    return {
      ruleId: rule,
      level: severity === "info" ? "note" : severity,
      message: { text: title ? `${title}: ${message}` : message },
      locations: [{ physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } }],
    };
  });
  const rules = [...new Set(annotations.map(({ rule }) => rule))].map((id) => ({ id }));
  const invocation = {
    executionSuccessful: doubts.length === 0,
    toolExecutionNotifications: doubts.map((text) => ({ level: "error", message: { text } })),
  };
  const run = {
    tool: { driver: { name: productName, version: productVersion, rules } },
    columnKind: "utf16CodeUnits",
    invocations: [invocation],
    results,
  };
  const $schema = "https://json.schemastore.org/sarif-2.1.0.json";
  return `${JSON.stringify({ $schema, version: "2.1.0", runs: [run] }, null, 2)}\n`;
}

/** GitHub Actions' workflow commands. Escaping keeps a message from ending its line and starting another command. */
function github({ root, annotations, doubts }: AnnotationReport): string {
  const fromTop = pathsFrom(root);
  const escaped = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);
  const all = [...doubts.map((message): Annotation => ({ rule: "", severity: "warning", message })), ...annotations];
  const lines = all.map(({ severity, title, message, path, start, end }) => {
    // Columns count only within one line.
    const columns = end?.line === start?.line ? { col: start?.character, endColumn: end?.character } : {};
    const properties = Object.entries({
      file: path && fromTop(path),
      line: start?.line,
      endLine: end?.line,
      ...columns,
      title,
    })
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`);
    const head = [severity === "info" ? "notice" : severity, properties.join(",")].filter(Boolean).join(" ");
    return `::${head}::${escaped(message, /[%\r\n]/g)}\n`;
  });
  return lines.join("");
}

export function printReport(format: Exclude<Format, "text">, report: AnnotationReport): void {
  const annotations = report.annotations.map((each) => located(report.root, each));
  process.stdout.write({ sarif, github }[format]({ ...report, annotations }));
}

/** Reports that the command failed, since CI would take an empty report for a clean one. */
export function printFailure(format: Format | undefined, message: string): void {
  if (format && format !== "text") printReport(format, { root: process.cwd(), annotations: [], doubts: [message] });
}
