import { uniqueBy } from "../../base/collections.js";
import { clip } from "../../base/words.js";
import type { FrameFacts } from "../../runs/debug-facts.js";
import type { ThreadFacts, Thrown } from "../../runs/facts.js";
import { frameText, type RunningCode } from "./code.js";
import { variablesOf, type Frame } from "./findings.js";
import type { Fault } from "./run.js";

const mostFrames = 6;
const mostThreads = 8;

/** Assertions need no name: their messages say what they are. */
const assertion = /\.(AssertionError|AssertionFailedError|ComparisonFailure|\w*WithFacts)$/;

export function framesText(frames: Frame[]): string[] {
  return frames.map(({ path, line, code }) => `  ${path}:${line} ${code}`);
}

/** Puts what a JVM reports into the project's terms. */
export class Faults {
  /** `translate` rewrites the copy's paths to the user's. */
  constructor(
    readonly code: RunningCode,
    readonly translate: (text: string) => string,
  ) {}

  of(chain: Thrown[], output = ""): Fault {
    const texts = chain.map(({ type, message = "" }) => {
      const name = type.replace(/^java\.\w+\./, "");
      const text = clip(this.translate(message).trim(), 1200);
      return assertion.test(type) && text ? text : `${name}${text && `: ${text}`}`;
    });
    // A wrapper repeats its cause, and the last cause is the one to act on.
    const causes = texts.slice(1).filter((text, index) => !texts[index]!.includes(text));
    const { expected, actual } = chain.find((each) => each.expected !== undefined && each.actual !== undefined) ?? {};
    const state = this.stateOf(JSON.parse(chain.findLast((each) => each.state)?.state ?? "[]") as FrameFacts[]);
    const frames = [...state, ...[...chain].reverse().flatMap((each) => this.code.framesOf(each.frames))];
    return {
      message: [texts[0], ...causes.slice(-2).map((text) => `caused by ${clip(text, 500)}`)].join("\n"),
      type: chain[0]!.type,
      ...(expected !== undefined && actual !== undefined ? aroundDifference(expected, actual) : {}),
      frames: shortened(uniqueBy(frames, ({ path, line }) => `${path}:${line}`)),
      output: this.ending(output),
    };
  }

  /** Frames with their variables. An object's fields stand at the first of its frames. */
  stateOf(frames: FrameFacts[]): Frame[] {
    return frames.flatMap((each, index) => {
      const isTold = frames
        .slice(0, index)
        .some(({ self, type }) => self === each.self && (self ?? type === each.type));
      const variables = each.variables
        .filter(({ kind }) => kind !== "field" || !isTold)
        .map((variable) => ({ ...variable, value: this.translate(variable.value) }));
      const frame = this.code.frameOf(each);
      return frame ? { ...frame, ...variablesOf({ ...each, variables }) } : [];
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
      .filter(
        ({ name, frames, isDeadlocked }) => isDeadlocked || name === "main" || this.code.framesOf(frames).length > 0,
      )
      .sort((a, b) => Number(b.isDeadlocked) - Number(a.isDeadlocked));
    return shown
      .slice(0, mostThreads)
      .flatMap(({ name, state, lock, owner, isDeadlocked, frames }) => [
        `Thread "${name}" ${isDeadlocked ? "is in a deadlock" : state}${lock ? `, on ${lock}` : ""}${owner ? ` held by "${owner}"` : ""}`,
        ...frames.slice(0, 1).flatMap((top) => (this.code.classes.has(top.type) ? [] : `  ${frameText(top)}`)),
        ...framesText(shortened(this.code.framesOf(frames))),
      ]);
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
