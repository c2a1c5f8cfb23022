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

const periodMs = 10;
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
    const sample = { frames: indexes.map((index) => frames[index]!), about, isCut, count, amount };
    if (event === "jdk.JavaMonitorEnter" && sample.frames[0]) sample.frames[0] = atMonitor(sample.frames[0]);
    if (/Execution|NativeMethod/.test(event))
      return [{ ...sample, amount: count * (Number(/^(\d+) ms$/.exec(recorded.periods[event] ?? "")?.[1]) || 20) }];
    // A wait is measured, not sampled. It counts for the samples that would have fallen into it.
    return [kind === "alloc" ? sample : { ...sample, count: Math.max(count, Math.round(amount / periodMs)) }];
  });
  // Threads that idle in a pool or in the JVM itself would drown all else.
  const own = samples.filter((each) => each.frames.some(({ document }) => document));
  // If the project's code got no sample, the start of our own runner would otherwise top the profile.
  if (own.length === 0)
    return samples.filter((each) => !each.frames.some(({ type }) => type.startsWith("javalspmcp.")));
  return kind === "wall" ? own : samples;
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
