import type { FrameFacts } from "../jvm/debug-facts.js";

type Values = Record<string, string>;

export interface Variables {
  arguments: Values;
  locals: Values;
  fields: Values;
}

/** A line of a stack trace in the project's code. `line` is one-based. */
export interface SourceFrame extends Partial<Variables> {
  frame: string;
  path: string;
  line: number;
  code: string;
}

export interface Hit {
  values: Values;
  thread: string;
  test: string | undefined;
  /** For the write of a field: the project's innermost frames, and the library's method that wrote it by reflection. */
  frames?: SourceFrame[];
  by?: string;
}

/** What one watch has seen. */
export interface Watched {
  at: string;
  /** Where its values are taken, if that is not simply before its line. */
  where: string | undefined;
  when: string | undefined;
  isField: boolean;
  hits: Hit[];
  /** How often it was reached, its condition held, and its condition threw. Known once a JVM has ended. */
  reached: number;
  matched: number;
  undecided: number;
  /** What the condition threw first. */
  doubt?: string;
}

/** An exception that the caller asked for by name. */
export interface Throw {
  exception: string;
  thread: string;
  test: string | undefined;
  frames: SourceFrame[];
}

export function variablesOf({ variables }: FrameFacts): Variables {
  const ofKind = (wanted: string): Values =>
    Object.fromEntries(variables.flatMap(({ kind, name, value }) => (kind === wanted ? [[name, value]] : [])));
  return { arguments: ofKind("argument"), locals: ofKind("local"), fields: ofKind("field") };
}
