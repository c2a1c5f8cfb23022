/** What a run's JVM is asked and what it tells. src/jvm/runner is the other side. */
export interface TestRequest {
  /** The classes that drive the test frameworks. */
  framework: string[];
  /** Each a top-level class, followed by the classes in it that may hold tests, with spaces between. */
  class: string[];
  /** The top-level classes of which only the tests that match `only` run. */
  partial: string[];
  only: string[];
  include?: string[];
  exclude?: string[];
  tag?: string[];
  excludedTag?: string[];
  engine?: string[];
  excludedEngine?: string[];
  /** Surefire's properties for its provider, as name=value. */
  provider?: string[];
  /** Folders whose listing gives the order of the classes. */
  orderOf?: string[];
  /** The JVM only finds out which classes hold tests, and runs none. */
  discover?: "yes";
  /** The instructions for which to report the tests that run them. */
  site?: string[];
}

/** A run of tests up to the first failure, after which the JVM waits for another. */
export interface TrialRequest extends TestRequest {
  /** The run's id. */
  trialOf: string;
  /** How long a guarded class may compute within one test. */
  loopMs: string;
  /** With these, the tests run in a new class loader, where the class of that name comes from that file. */
  replaced?: string;
  replacement?: string;
}

/** Asks src/jvm/mutation for the mutants of one source file. */
export interface MutantRequest {
  /** Where to write them. */
  folder: string;
  /** The file's class files. */
  class: string[];
  classPath: string[];
  /** Each lists lines with spaces between. The first of them that has code is mutated. */
  line: string[];
}

export interface MutantFacts {
  /** Indexes the request's classes. */
  classIndex: number;
  /** Its name and descriptor. */
  method: string;
  /** How many instructions the method has, and which of them are changed. */
  methodSize: number;
  places: number[];
  line: number;
  /** PIT's words. */
  mutator: string;
  description: string;
  /** The instructions of the same kind on the line, and the place of the changed one among them. */
  opcodes: string[];
  nth: number;
}

export interface MainRequest {
  main: string;
  arg: string[];
  stdin: string | undefined;
}

export interface StackFrame {
  /** A binary name. */
  type: string;
  method: string;
  file?: string;
  line: number;
}

export interface Thrown {
  type: string;
  message?: string;
  expected?: string;
  actual?: string;
  frames: StackFrame[];
  /** The JSON of the frames that the debugger read at its throw. */
  state?: string;
  /** Its suppressed exceptions and the failures that it groups, each with its causes. */
  suppressed?: Thrown[][];
  /** How many more of those there are, and how many causes between it and the next one are left out. */
  omitted?: { suppressed: number; causes: number };
}

export interface TestName {
  /** The top-level class that was asked for. */
  owner: string;
  type: string;
  /** With its parameter types. Absent for a class as a whole. */
  method?: string;
  /** What tells the invocations of one method apart. */
  label?: string;
}

export interface ThreadFacts {
  name: string;
  state: string;
  lock?: string;
  owner?: string;
  isDeadlocked: boolean;
  frames: StackFrame[];
}

/** What has run since the last such event. Numbers index all the names that were sent so far. */
export interface Used {
  /** The test class that used them. Empty for uses that count for every class. */
  owner: string;
  names: string[];
  ids: number[];
  scopes: Record<string, number[]>;
}

/** What the frameworks' discovery says of a top-level class. */
export interface FoundClass {
  owner: string;
  hasTests: boolean;
  /** With tests: each of them is a method of this class. */
  isBounded?: boolean;
  /** Without tests: it has test methods nonetheless. */
  hasTestMethods?: boolean;
}

export type TestOutcome = "passed" | "failed" | "skipped";

export type RunEvent =
  | ({ kind: "started" } & TestName)
  | ({ kind: "ended"; outcome: TestOutcome; ms: number; error?: Thrown[]; output?: string } & TestName)
  | ({ kind: "used" } & Used)
  | ({ kind: "found" } & FoundClass)
  | { kind: "began" | "done" }
  /** Without a test, the sites ran outside any, or among tests that ran side by side. */
  | { kind: "reached"; sites: number[]; test?: TestName }
  /** A trial is over. A JVM is spent if the tests may have left something in it. `error` broke off the tests. */
  | { kind: "tried"; wasMutantRun: boolean; hasLooped: boolean; isSpent: boolean; error?: string }
  | { kind: "hit"; id: number; thread: string; values: string[]; frames?: StackFrame[] }
  | { kind: "tally"; id: number; reached: number; matched: number; undecided: number; doubt?: string }
  /** The JVM was started ahead of the run, and has loaded a class that changed since. */
  | { kind: "stale" }
  | { kind: "fatal" | "uncaught"; error: Thrown[]; output?: string }
  | { kind: "exit"; frames: StackFrame[]; output: string }
  | { kind: "threads" | "deadlock"; threads: ThreadFacts[]; output: string };

/** A digest of a part of a class, and the classes that it names, by internal name. */
export interface Part {
  digest: string;
  refs: string[];
  /** For a block of code. */
  lines?: number[];
  /** For the first block of a method that runs on an object, other than a constructor. */
  needsInstance?: boolean;
}

export interface ClassFacts {
  name: string;
  /** The CRC-32 of the class file. */
  checksum: number;
  /** All but the methods' code. */
  shape: Part;
  /** The basic blocks, by their method's name and descriptor, "@" and their number. */
  blocks: Record<string, Part>;
}

/** Lines of one class by whether all, some or none of their branches and instructions ran. */
export type LineFacts = Record<"covered" | "partly" | "missed", number[]>;
