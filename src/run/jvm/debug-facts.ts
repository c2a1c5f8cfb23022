import type { StackFrame, ThreadFacts } from "./facts.js";

/** A breakpoint as the debugger takes it. src/jvm/debugger is the other side of the types in this file. */
export interface BreakpointRequest {
  id: string;
  on: "line" | "method" | "field" | "exception";
  /** Binary names. With none, the debugger records the frames of every throw, and hands them to our runner. */
  class: string[];
  /** The name of the method or field. For a line, a prefix that the names of the methods to stop in must have. */
  name?: string;
  /** The line. For a method of the project, its first and last line. */
  line?: string | string[];
  /** For a library's method: the simple names of its parameters' erased types, or "*" for any. */
  parameter?: string[];
  access?: string[];
  /** With a limit, this many exceptions are reported, and none stops the JVM. */
  limit?: string;
}

export interface FrameFacts extends StackFrame {
  variables: { name: string; kind: "argument" | "local" | "field"; value: string }[];
  /** The id of `this`, which tells whether two frames belong to the same object. */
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
  /** What a condition that was compiled into the code threw. */
  threw?: string;
  /** The present value of a watched field. */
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
