import { stripVTControlCharacters } from "node:util";
import { uniqueBy } from "../../base/collections.js";
import { clip } from "../../base/words.js";
import type { FrameFacts } from "../jvm/debug-facts.js";
import type { ThreadFacts, Thrown } from "../jvm/facts.js";
import { causesText } from "./causes.js";
import { frameText, type RunningCode } from "./code.js";
import { variablesOf, type SourceFrame } from "./findings.js";
import type { FailureDetails } from "./run.js";

const mostFrames = 6;
const mostThreads = 8;

export function framesText(frames: SourceFrame[]): string[] {
  return frames.map(({ path, line, code }) => `  ${path}:${line} ${code}`);
}

/** Puts what a JVM reports into the project's terms. */
export class FailureFormatter {
  /** Drops colour codes, and rewrites the copy's paths to the user's. */
  readonly translate: (text: string) => string;

  constructor(
    readonly code: RunningCode,
    toUserPaths: (text: string) => string,
  ) {
    this.translate = (text) => toUserPaths(stripVTControlCharacters(text));
  }

  of(chain: Thrown[], output = ""): FailureDetails {
    const { expected, actual } = chain.find((each) => each.expected !== undefined && each.actual !== undefined) ?? {};
    const state = this.stateOf(JSON.parse(chain.findLast((each) => each.state)?.state ?? "[]") as FrameFacts[]);
    const frames = [...state, ...[...chain].reverse().flatMap((each) => this.code.framesOf(each.frames))];
    // Of each suppressed exception, such as one assertion of a group, the line that threw it is enough.
    const suppressed = chain
      .flatMap((each) => each.suppressed ?? [])
      .flatMap((causes) => causes.toReversed().flatMap((each) => this.code.framesOf(each.frames))[0] ?? []);
    const placeOf = ({ path, line }: SourceFrame): string => `${path}:${line}`;
    return {
      message: causesText(chain, this.translate),
      type: chain[0]!.type,
      ...(expected !== undefined && actual !== undefined ? aroundDifference(expected, actual) : {}),
      frames: uniqueBy([...shortened(uniqueBy(frames, placeOf)), ...suppressed.slice(0, mostFrames)], placeOf),
      output: this.ending(output),
    };
  }

  /** Frames with their variables. An object's fields stand at the first of its frames. */
  stateOf(frames: FrameFacts[]): SourceFrame[] {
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
function shortened(frames: SourceFrame[]): SourceFrame[] {
  return frames.length > mostFrames ? [...frames.slice(0, mostFrames - 2), ...frames.slice(-2)] : frames;
}

function aroundDifference(...sides: [string, string]): { expected: string; actual: string } {
  const plain = sides.map(stripVTControlCharacters);
  // Where colour codes are the only difference, they are written out.
  const shown = plain[0] === plain[1] ? sides.map((side) => side.replaceAll("\x1b", "\\u001b")) : plain;
  const [expected, actual] = shown as [string, string];
  let at = 0;
  while (at < expected.length && expected[at] === actual[at]) at++;
  return { expected: clip(expected, 400, at), actual: clip(actual, 400, at) };
}
