import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { uniqueBy } from "../../base/collections.js";
import { limits } from "../../base/limits.js";
import { clip } from "../../base/words.js";
import type { StackFrame, ThreadFacts, Thrown } from "../../runs/facts.js";
import type { ClassFile } from "./built.js";
import type { Fault, Frame } from "./run.js";

const mostFrames = 6;
const mostThreads = 8;

/** Assertions need no name: their messages say what they are. */
const assertion = /\.(AssertionError|AssertionFailedError|ComparisonFailure|\w*WithFacts)$/;

function frameText({ type, method, file, line }: StackFrame): string {
  return `at ${type}.${method}(${file ?? "Unknown Source"}${line > 0 ? `:${line}` : ""})`;
}

export function framesText(frames: Frame[]): string[] {
  return frames.map(({ path, line, code }) => `  ${path}:${line} ${code}`);
}

/** Puts what a JVM reports into the project's terms. Source lines come from the run's copy, so later edits do not count. */
export class Faults {
  private readonly classes: Map<string, ClassFile>;
  private readonly lines = new Map<string, string[]>();

  /** `translate` rewrites the copy's paths to the user's. */
  constructor(
    classes: ClassFile[],
    private readonly roots: string[],
    readonly translate: (text: string) => string,
  ) {
    this.classes = new Map(classes.map((each) => [each.name, each]));
  }

  of(chain: Thrown[], output = ""): Fault {
    const texts = chain.map(({ type, message = "" }) => {
      const name = type.replace(/^java\.\w+\./, "");
      const text = clip(this.translate(message).trim(), 1200);
      return assertion.test(type) && text ? text : `${name}${text && `: ${text}`}`;
    });
    // A wrapper repeats its cause, and the last cause is the one to act on.
    const causes = texts.slice(1).filter((text, index) => !texts[index]!.includes(text));
    const { expected, actual } = chain.find((each) => each.expected !== undefined && each.actual !== undefined) ?? {};
    const frames = [...chain].reverse().flatMap((each) => this.framesOf(each.frames));
    return {
      message: [texts[0], ...causes.slice(-2).map((text) => `caused by ${clip(text, 500)}`)].join("\n"),
      type: chain[0]!.type,
      ...(expected !== undefined && actual !== undefined ? aroundDifference(expected, actual) : {}),
      frames: shortened(uniqueBy(frames, ({ path, line }) => `${path}:${line}`)),
      output: this.ending(output),
    };
  }

  framesOf(stack: StackFrame[]): Frame[] {
    return stack.flatMap((each) => {
      const own = this.classes.get(each.type);
      if (!own || each.line < 1) return [];
      const code = clip(this.linesOf(own)[each.line - 1]?.trim() ?? "", limits.codeLineLength);
      return { frame: frameText(each), path: own.source, line: each.line, code };
    });
  }

  /** The last lines of what was printed. */
  ending(output: string): string {
    const lines = this.translate(output).trimEnd().split("\n").slice(-20);
    const text = lines.map((line) => clip(line, 300)).join("\n");
    return clip(text, 1500, text.length);
  }

  /** The main thread and those that are in the project's code, the deadlocked first. */
  threadsText(threads: ThreadFacts[]): string[] {
    const shown = threads
      .filter(({ name, frames, isDeadlocked }) => isDeadlocked || name === "main" || this.framesOf(frames).length > 0)
      .sort((a, b) => Number(b.isDeadlocked) - Number(a.isDeadlocked));
    return shown
      .slice(0, mostThreads)
      .flatMap(({ name, state, lock, owner, isDeadlocked, frames }) => [
        `Thread "${name}" ${isDeadlocked ? "is in a deadlock" : state}${lock ? `, on ${lock}` : ""}${owner ? ` held by "${owner}"` : ""}`,
        ...frames.slice(0, 1).flatMap((top) => (this.classes.has(top.type) ? [] : `  ${frameText(top)}`)),
        ...framesText(shortened(this.framesOf(frames))),
      ]);
  }

  private linesOf({ source, set }: ClassFile): string[] {
    if (!this.lines.has(source)) {
      const file = this.roots.map((root) => join(root, source)).find(existsSync);
      this.lines.set(source, file ? iconv.decode(readFileSync(file), set.encoding).split(/\r\n?|\n/) : []);
    }
    return this.lines.get(source)!;
  }
}

/** Where it was thrown, and the test's own line. */
function shortened(frames: Frame[]): Frame[] {
  return frames.length > mostFrames ? [...frames.slice(0, mostFrames - 2), ...frames.slice(-2)] : frames;
}

function aroundDifference(expected: string, actual: string): { expected: string; actual: string } {
  let at = 0;
  while (at < expected.length && expected[at] === actual[at]) at++;
  return { expected: clip(expected, 400, at), actual: clip(actual, 400, at) };
}
