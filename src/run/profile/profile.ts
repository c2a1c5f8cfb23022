import type { Document } from "../../files/document.js";
import type { RunningCode } from "../context/code.js";
import type { StackFrame } from "../jvm/facts.js";
import type { ProfileKind, RecordedStacks } from "../jvm/recording.js";
import type { Flame } from "./flame-graph.js";

export interface ProfileFrame extends StackFrame {
  /** For the project's code: its source as it was when it ran. */
  document?: Document;
}

export interface Sample {
  /** The innermost first. */
  frames: ProfileFrame[];
  /** The class that was allocated or waited for. */
  about: string | undefined;
  isCut: boolean;
  count: number;
  /** Bytes for allocations, else milliseconds. */
  amount: number;
}

export interface Profile {
  id: string;
  kind: ProfileKind;
  samples: Sample[];
  /** The file of its page. */
  flameGraph: string;
}

/** A measured wait counts as one sample for each so many milliseconds. */
const waitMs = 10;
const ofJdk = /^(java|javax|jdk|sun|com\.sun)\./;
const ofTestFramework = /^(org\.junit|junit|org\.testng|org\.apache\.maven\.surefire)\./;
const isLock = /^java\.util\.concurrent\.locks\.(Reentrant|StampedLock)/;

/**
 * Moves a frame that waits for a monitor to the `synchronized` line. The interpreter reports the instruction after the
 * one that waits, which belongs to the block's first line.
 */
function atMonitor(frame: ProfileFrame): ProfileFrame {
  const { document, line } = frame;
  const before = document?.text.slice(0, document.offsetAt({ line: line - 1, character: 0 })) ?? "";
  const start = before.search(/\bsynchronized\b[^{;]*\{\s*$/);
  return start < 0 ? frame : { ...frame, line: document!.positionAt(start).line + 1 };
}

/**
 * The stack without our runner and what called it. Undefined if the time is not the program's: it is spent in our code,
 * in the recorder, or in the test framework that we drive, with no code of the project's or a library's running.
 */
function programPartOf(frames: ProfileFrame[]): ProfileFrame[] | undefined {
  const isOurs = ({ type, method }: ProfileFrame): boolean =>
    type.startsWith("javalspmcp.") || /^(w|staticW)atch\$$/.test(method);
  const innermost = frames.findIndex(isOurs);
  const called = innermost < 0 ? frames : frames.slice(0, innermost);
  if (called.some(({ document }) => document)) return frames.filter((frame) => !isOurs(frame));
  if (innermost < 0) return frames.some(({ type }) => type.startsWith("jdk.jfr.")) ? undefined : frames;
  return called.some(({ type }) => !ofJdk.test(type) && !ofTestFramework.test(type)) ? called : undefined;
}

/** What a recording holds of one kind, in that kind's unit. */
export function samplesOf(recorded: RecordedStacks, kind: ProfileKind, code: RunningCode): Sample[] {
  const frames = recorded.frames.map((frame): ProfileFrame => {
    const own = code.classes.get(frame.type);
    return own ? { ...frame, document: code.documentOf(own) } : frame;
  });
  const hasSampler = recorded.stacks.some(({ event }) => event === "jdk.ObjectAllocationSample");
  const samples = recorded.stacks.flatMap(({ event, about, isCut, count, amount, frames: indexes }): Sample[] => {
    if (kind === "lock" && event === "jdk.ThreadPark" && !isLock.test(about ?? "")) return [];
    if (hasSampler && event.endsWith("TLAB")) return [];
    const stack = programPartOf(indexes.map((index) => frames[index]!));
    if (!stack) return [];
    const sample = { frames: stack, about, isCut, count, amount };
    if (event === "jdk.JavaMonitorEnter" && sample.frames[0]) sample.frames[0] = atMonitor(sample.frames[0]);
    if (/Execution|NativeMethod/.test(event)) return [{ ...sample, amount: count * (recorded.periods[event] ?? 0) }];
    return [kind === "alloc" ? sample : { ...sample, count: Math.max(count, Math.round(amount / waitMs)) }];
  });
  // Threads that idle in a pool or in the JVM itself would drown all else.
  const own = samples.filter((each) => each.frames.some(({ document }) => document));
  return kind === "wall" && own.length > 0 ? own : samples;
}

/**
 * Merges the stacks into a tree, each from its outermost frame in the project. Nodes under a thousandth of the total
 * are left out.
 */
export function flamesOf(samples: Sample[]): Flame {
  const root: Flame = { name: "all", value: 0, isOwn: false, children: [] };
  for (const { frames, amount } of samples) {
    const outermost = frames.findLastIndex(({ document }) => document);
    const path = frames
      .slice(0, outermost < 0 ? undefined : outermost + 1)
      .map(({ type, method, document }) => ({
        name: `${type.replace(/.*\./, "")}.${method}`,
        isOwn: document !== undefined,
      }))
      .concat(outermost < 0 ? [{ name: "outside the project", isOwn: false }] : []);
    let node = root;
    node.value += amount;
    for (const step of path.reverse()) {
      const known = node.children.find(({ name, isOwn }) => name === step.name && isOwn === step.isOwn);
      node = known ?? node.children[node.children.push({ ...step, value: 0, children: [] }) - 1]!;
      node.value += amount;
    }
  }
  const pruned = (node: Flame): Flame => ({
    ...node,
    children: node.children.filter(({ value }) => value * 1000 >= root.value).map(pruned),
  });
  return pruned(root);
}
