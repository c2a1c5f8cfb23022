import { posix } from "node:path";
import { Failure } from "../../../base/errors.js";
import type { Document } from "../../../files/document.js";
import { outlineOf } from "../../symbols/source.js";
import { mentions } from "../../symbols/words.js";
import { indentationOf } from "./indentation.js";
import { packagesOf } from "./packages.js";
import type { Rewrite } from "./rewrite.js";
import { opensBraceOnNextLine } from "./style.js";

export interface NewType {
  packageName: string;
  name: string;
  /** The source that it is split from, whose source root and layout it takes. */
  origin: Document;
}

/** Writes new code in the layout of a file. */
export class Layout {
  readonly step: string;

  constructor(private readonly document: Document) {
    const { insertSpaces, tabSize } = indentationOf(document);
    this.step = insertSpaces ? " ".repeat(tabSize) : "\t";
  }

  /** The braces that follow a header at some indentation, around lines that are indented already. */
  braces(kind: "type" | "method", indent: string, lines: string[]): string {
    const gap = opensBraceOnNextLine(this.document, kind) ? `\n${indent}` : " ";
    return `${gap}{\n${lines.map((line) => `${line}\n`).join("")}${indent}}`;
  }

  body(indent: string, statements: string[]): string {
    return this.braces(
      "method",
      indent,
      statements.map((each) => indent + this.step + each),
    );
  }
}

/** Adds a file for a top-level type, and returns its path. `code` is all that follows the package line. */
export function createType(rewrite: Rewrite, { packageName, name, origin }: NewType, code: string): string {
  const { draft } = rewrite;
  const user = packagesOf(draft)
    .get(packageName)
    ?.find((path) => mentions(draft, path, name) && !importsType(draft.document(path), name));
  if (user) throw new Failure("refused", `${name} means something else in ${user}. Choose another name.`);
  const folder =
    packageName === outlineOf(origin).packageName
      ? posix.dirname(origin.path)
      : posix.join(draft.project.sourceRootOf(origin.path)!, packageName.replaceAll(".", "/"));
  const path = posix.join(folder, `${name}.java`);
  rewrite.create(path);
  const text = `${packageName ? `package ${packageName};\n\n` : ""}${code}\n`;
  const lineEnd = origin.text.includes("\r\n") ? "\r\n" : "\n";
  rewrite.edit(path, [{ start: 0, end: 0, text: text.replace(/\r?\n/g, lineEnd) }]);
  return path;
}

/** An import by name wins over a type of the file's own package. */
function importsType(document: Document, name: string): boolean {
  return outlineOf(document).imports.some((line) => line.name.endsWith(`.${name}`));
}
