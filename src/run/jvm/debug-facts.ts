import type { StackFrame, ThreadFacts } from "./facts.js";

/** What the debugger is asked and what it tells. src/jvm/debugger is the other side. */
export interface BreakpointRequest {
  id: string;
  on: "line" | "method" | "field" | "exception";
  /** Binary names. Without any, the frames of every throw are left with our runner. */
  class: string[];
  /** For a line, how the names of the methods in question start. */
  name?: string;
  /** For a method of the project, its first and last. */
  line?: string | string[];
  /** For a library's method: the simple names of their erased types, or "*". */
  parameter?: string[];
  access?: string[];
  /** So many exceptions are reported, and none stops the JVM. */
  limit?: string;
}

export interface FrameFacts extends StackFrame {
  variables: { name: string; kind: "argument" | "local" | "field"; value: string }[];
  /** Tells the objects of two frames apart. */
  self?: number;
  /** Its class was compiled without -g. */
  lacksNames: boolean;
  /** The JVM runs other code than the source gives. */
  isStale: boolean;
}

export interface HeldThread extends ThreadFacts {
  id: number;
}

export interface Stopped {
  kind: "stopped";
  thread: number;
  name: string;
  /** The breakpoints that it has reached. */
  ids: string[];
  isStep?: boolean;
  exception?: string;
  /** What a planted condition threw. */
  threw?: string;
  /** Of a watched field. */
  value?: string;
  newValue?: string;
}

export type DebuggerEvent =
  | Stopped
  | { kind: "thrown"; id: string; exception: string; thread: string; frames: FrameFacts[] }
  | { kind: "notice"; text: string }
  | { kind: "failed"; error: string }
  | { kind: "gone" };

export type Evaluated = { value: string } | { threw: string };

interface Peer {
  /** The project's classes by name, and their files. */
  class: string[];
  file: string[];
  runner: string;
}

interface InFrame {
  thread: string;
  frame: string;
}

/** Each request's fields and its result. */
export interface Verbs {
  lines: [{ file: string[] }, number[]];
  listen: [object, string];
  accept: [Peer, string];
  attach: [Peer & { port: string }, string];
  break: [BreakpointRequest, true];
  clear: [{ id: string }, boolean];
  continue: [{ keepsStep?: "yes" }, true];
  step: [{ thread: string; depth: "into" | "over" | "out"; anywhere?: "yes" }, true];
  /** False if it had stopped already. */
  pause: [object, boolean];
  threads: [object, HeldThread[]];
  deadlock: [object, boolean];
  frames: [{ thread: string }, StackFrame[]];
  variables: [InFrame, FrameFacts];
  evaluate: [InFrame & { key: string; class: string[]; assign?: string }, Evaluated];
}
