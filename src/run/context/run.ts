import { compareText, groupBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { Warnings } from "../../base/warnings.js";
import { count } from "../../base/words.js";
import { quoteRegExp, type Launch } from "../../build/launch.js";
import type { TestName, TestOutcome } from "../jvm/facts.js";
import type { Jvm } from "../jvm/jvm.js";
import type { OutputPart } from "../jvm/output.js";
import type { ProfileKind } from "../jvm/recording.js";
import type { SourceFrame, Throw, Watched } from "./findings.js";
import type { AskedLines } from "./lines.js";
import { progressOf, type Mutant } from "./mutants.js";
import type { Breakpoint, Watch } from "./place.js";

/** Some tests of a class and of the classes in it. The class has its binary name, and `*` stands for any text. */
export interface TestPattern {
  type: string;
  method?: string;
  /** It names a test that has run, so it must find one. */
  hasRun?: boolean;
}

/**
 * A text with `*` as a regular expression. All stars but the last end at the first place where the next part fits, since
 * trying every place would multiply the work with each star.
 */
export function wildcards(text: string): string {
  const [first = "", ...others] = text.split(/\*+/).map(quoteRegExp);
  return first + others.map((part, index) => (index < others.length - 1 ? `(?:(?!${part}).)*` : ".*") + part).join("");
}

/** As a regular expression for a binary class name, "#" and a method's name. */
export function patternOf({ type, method = "*" }: TestPattern): string {
  return `${wildcards(type)}(\\$.*)?#${wildcards(method)}`;
}

/** The tests of one launch that are to run. */
export interface TestSelection {
  launch: Launch;
  /** By top-level class: the classes in it to look at, and the patterns for its tests if not all are wanted. */
  owners: Map<string, { classes: string[]; only?: TestPattern[] }>;
  /** Where the build tool is to run all but some top-level classes: those classes. */
  skipped?: string[];
}

export type Via = "auto" | "direct" | "build";

/** How a run is looked into. */
export interface Inspection {
  watches?: Watch[];
  /** The binary names of exceptions to report, besides those that fail a test or a program. */
  onThrow?: string[];
  profile?: ProfileKind;
  /** With these, even if there is none, the caller steers it. */
  breakpoints?: Breakpoint[];
}

interface Options extends Inspection {
  jvmArgs: string[];
  timeoutSeconds: number | undefined;
}

export interface TestRunRequest extends Options {
  steps: TestSelection[];
  /** Whether the steps are all of the build's tests, those that changes affect, or what the caller named. */
  scope: "all" | "affected" | "named";
  /** The folders of the builds whose tool runs the tests, each with the reason. */
  byBuild: Map<string, string>;
  /** Whether the build tool takes over if a direct run turns out to be in doubt. */
  mayFallBack: boolean;
  /** Tests that the build would run are not among the steps. */
  leavesOut: boolean;
  /** What the caller named, each of which must find a test. The pattern is for a class, "#" and a method. */
  names: { given: string; pattern: string }[];
  /** The lines to report on. Without any, every file is reported. */
  coverage?: { lines: AskedLines | undefined };
  mutate?: { lines: AskedLines };
  /** It runs on a change that may never be written, so it leaves no history. */
  isTrial?: boolean;
  /** How the tests were chosen. */
  reason?: string;
}

export interface MainRunRequest extends Options {
  launch: Launch;
  main: string;
  args: string[];
  stdin: string | undefined;
}

/** For a JVM that runs already. The launches only say which classes are the project's. */
export interface AttachRequest extends Options {
  port: number;
  launches: Launch[];
}

export type RunRequest = TestRunRequest | MainRunRequest | AttachRequest;

export interface FailureDetails {
  /** With the exception's type and its causes. */
  message: string;
  type: string;
  expected?: string;
  actual?: string;
  frames: SourceFrame[];
  output: string;
}

export interface TestResult extends TestName {
  launch: string;
  outcome: TestOutcome;
  ms: number;
  fault?: FailureDetails;
  /** For a failure: where the test, or else its class, is declared. */
  declaredAt?: { path: string; line: number };
}

/** By task and class, whatever order the file system gave the classes. */
export function inOrder(results: TestResult[]): TestResult[] {
  const byLaunch = groupBy(results, ({ launch }) => launch).values();
  return [...byLaunch].flatMap((own) => own.toSorted((a, b) => compareText(a.owner, b.owner)));
}

export interface FileCoverage {
  path: string;
  /** Of the lines in question that hold code: how many there are, and which ran not at all or only in part. */
  lines: number;
  missed: number[];
  partly: number[];
  /** Changed lines of constants. javac copies a constant to its uses, so nothing tells whether a test used it. */
  constants?: number[];
}

/** `a.BTest.Inner#sums(int, String)`, which every tool takes. */
export function symbolOfTest({ owner, type, method }: TestName): string {
  const name = type.startsWith(`${owner}$`) ? owner + type.slice(owner.length).replace(/\$(?=\D)/g, ".") : type;
  return method ? `${name}#${method.replace(/(?<=[( ])[\w.$]*[.$](?=\w)/g, "")}` : name;
}

/** The top-level class that was run, if the test is declared outside it. */
export function runInOf({ owner, type }: TestName): string | undefined {
  return `${type}$`.startsWith(`${owner}$`) ? undefined : owner;
}

/** One run of tests or of a program, while it lasts and afterwards. */
export class Run {
  readonly results: TestResult[] = [];
  /** What the build would have done otherwise, and the user's files that the copy lacks. */
  differences: string[] = [];
  leftOut: string[] = [];
  /** The checks that `mvn test` or `gradle test` would run beside all of these tests. */
  skippedChecks: string[] = [];
  /** The build tool that runs the tests, and a clause that says why, such as "as asked". */
  ranBy: { tool: "maven" | "gradle"; reason: string } | undefined;
  /** Tests that the build may run have no result, so this run cannot pass. */
  isIncomplete = false;
  /** Why what was found in it may be incomplete. */
  readonly notices = new Warnings();
  readonly throws: Throw[] = [];
  watched: Watched[] = [];
  /** The one that started last. */
  jvm: Jvm | undefined;
  readonly stopping = new AbortController();
  /** Resolves when its answer is known. It never rejects. */
  readonly ended: Promise<void>;
  /** Why it did not come to an end. */
  failure: Failure | undefined;
  /** The test that started last. */
  current: (TestName & { launch: string }) | undefined;
  coverage: { isOfChanges: boolean; files: FileCoverage[] } | undefined;
  /** Known once the tests have passed without a mutant. */
  mutants: Mutant[] | undefined;
  /** `newOutput` gives what no earlier call of it has given. After one call past the end, that is all of it again. */
  program: { output: () => string; newOutput: () => OutputPart; exitCode?: number; fault?: FailureDetails } | undefined;
  private readonly began = performance.now();
  private endedAt: number | undefined;
  private clock: NodeJS.Timeout | undefined;
  private resolve!: () => void;

  constructor(
    readonly id: string,
    readonly order: RunRequest,
  ) {
    this.ended = new Promise((resolve) => (this.resolve = resolve));
  }

  get isRunning(): boolean {
    return this.endedAt === undefined;
  }

  get seconds(): number {
    return ((this.endedAt ?? performance.now()) - this.began) / 1000;
  }

  get phase(): string {
    if ("main" in this.order) return `running ${this.order.main}`;
    if (this.mutants) return progressOf(this.mutants);
    if (!this.current && this.results.length === 0) return this.ranBy ? "building the project" : "starting the tests";
    const now = this.current ? `; now ${symbolOfTest(this.current)}` : "";
    return `${count(this.results.length, "test")} done, ${this.count("failed")} failed${now}`;
  }

  count(outcome: TestOutcome): number {
    return this.results.filter((result) => result.outcome === outcome).length;
  }

  /** The time limit counts from the first JVM, so not the downloads and compiles of a first use. */
  startClock(): void {
    const { order } = this;
    const each = "steps" in order ? order.steps.map(({ launch }) => launch.tests!.timeoutSeconds) : [undefined];
    // A build tool compiles first.
    if (this.ranBy) each.push(undefined);
    const seconds = order.timeoutSeconds ?? each.reduce((sum: number, given = limits.runSeconds) => sum + given, 0);
    const late = new Failure("timeout", `Ended after ${seconds} s (timeoutSeconds)`);
    this.clock ??= setTimeout(() => this.stopping.abort(late), seconds * 1000);
  }

  /** Drops what a direct run has found, for the build tool to start over. The caller's own time limit runs on. */
  startOver(): void {
    this.results.length = 0;
    this.current = undefined;
    if (this.order.timeoutSeconds !== undefined) return;
    clearTimeout(this.clock);
    this.clock = undefined;
  }

  end(failure?: Failure): void {
    if (!this.isRunning) return;
    clearTimeout(this.clock);
    this.failure = failure;
    this.endedAt = performance.now();
    this.resolve();
  }
}
