import iconv from "iconv-lite";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { limits } from "../../base/limits.js";
import { clip } from "../../base/words.js";
import { quoteRegExp } from "../../build/launch.js";
import type { SourceSet } from "../../build/source-set.js";
import { Document } from "../../files/document.js";
import type { StackFrame, TestName } from "../jvm/facts.js";
import type { SourceFrame } from "./findings.js";

export interface ClassFile {
  /** The binary name. */
  name: string;
  /** Where it lies in a run's copy. */
  path: string;
  /** The Java file, relative to the root. */
  source: string;
  set: SourceSet;
}

export function frameText({ type, method, file, line }: StackFrame): string {
  return `at ${type}.${method}(${file ?? "Unknown Source"}${line > 0 ? `:${line}` : ""})`;
}

/** The project's classes in a JVM, with their sources. Those come from the run's copy, so later edits do not count. */
export class RunningCode {
  readonly classes: ReadonlyMap<string, ClassFile>;
  private readonly documents = new Map<string, Document>();

  /** A source is in the first of the roots that has it. */
  constructor(
    classes: ClassFile[],
    private readonly roots: string[],
  ) {
    this.classes = new Map(classes.map((each) => [each.name, each]));
  }

  classesIn(path: string): ClassFile[] {
    return [...this.classes.values()].filter(({ source }) => source === path);
  }

  /** Its `uri` is the file that it was read from. */
  documentOf({ source, set }: ClassFile): Document {
    if (!this.documents.has(source)) {
      const file = this.roots.map((root) => join(root, source)).find(existsSync);
      const text = file ? iconv.decode(readFileSync(file), set.encoding) : "";
      this.documents.set(source, new Document({ uri: file ?? "", publicUri: "", path: source }, text));
    }
    return this.documents.get(source)!;
  }

  /** Undefined outside the project's code. */
  frameOf(frame: StackFrame): SourceFrame | undefined {
    const own = this.classes.get(frame.type);
    if (!own || frame.line < 1) return undefined;
    const code = clip(
      this.documentOf(own)
        .line(frame.line - 1)
        .trim(),
      limits.codeLineLength,
    );
    return { frame: frameText(frame), path: own.source, line: frame.line, code };
  }

  /** The line that names a test's method or, for one that is inherited, its class. */
  declarationOf({ owner, type, method }: TestName): { path: string; line: number } | undefined {
    const own = this.classes.get(type) ?? this.classes.get(owner);
    if (!own) return undefined;
    const { text } = this.documentOf(own);
    const [name, typeName] = [method?.replace(/\(.*/s, ""), own.name.replace(/.*[.$](?=.)/, "")];
    const patterns = [
      ...(name ? [`(?<=[\\w>\\]]\\s+["'\`]?)${quoteRegExp(name)}["'\`]?\\s*\\(`] : []),
      `\\b(class|record|interface)\\s+${quoteRegExp(typeName)}\\b`,
    ];
    const at = patterns.map((pattern) => text.search(new RegExp(pattern))).find((index) => index >= 0) ?? 0;
    return { path: own.source, line: text.slice(0, at).split("\n").length };
  }

  framesOf(stack: StackFrame[]): SourceFrame[] {
    return stack.flatMap((each) => this.frameOf(each) ?? []);
  }
}
