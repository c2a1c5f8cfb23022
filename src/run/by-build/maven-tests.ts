/**
 * Has Maven run tests. Our extension (src/jvm/maven) skips the executions of Surefire that are not wanted, narrows
 * the others, and gives each a folder for its XML reports, which are read as they appear.
 */
import { sep } from "node:path";
import { readFileSync } from "node:fs";
import { textIn } from "../../base/files.js";
import { childrenOf } from "../../base/folders.js";
import { elementsAt, textsAt, xmlRoot } from "../../base/xml.js";
import { quoteRegExp, wholeBuild, type Launch } from "../../build/launch.js";
import type { ToolCommand } from "../../build/invocation/tool-command.js";
import { stampOf, statOrNothing } from "../../files/stamp.js";
import type { TestRunRequest, TestSelection } from "../context/run.js";
import type { ToolStart } from "../context/tool-start.js";
import type { TestOutcome } from "../jvm/facts.js";
import { methodAndLabel, outermost, type FailedStep, type ReportedTest, type ToolTests } from "./tool-reports.js";

type Event =
  { kind: "tests"; task: string; reports: string } | { kind: "failed"; folder: string; step?: string; message: string };

const crashed =
  /(The forked VM terminated|There was (an error|a timeout)[\w ]* in the fork|Error occurred in starting fork).*/;

export class MavenTests implements ToolTests {
  private readonly events: Event[] = [];
  private crash: string | undefined;
  private readonly reports = new Map<string, { stamp: string; tests: ReportedTest[] }>();

  constructor(
    private readonly tool: ToolStart,
    private readonly order: Pick<TestRunRequest, "scope" | "jvmArgs">,
    private readonly steps: TestSelection[],
    private readonly classes: ReadonlyMap<string, unknown>,
  ) {}

  keyOf({ tests }: Launch): string {
    return tests!.module ? `${this.tool.inCopy(tests!.module.folder)} ${tests!.task}` : wholeBuild;
  }

  command(agent: string): Promise<ToolCommand> {
    const { scope, jvmArgs } = this.order;
    const steps = scope === "all" ? [] : this.steps;
    const isFollowed = ({ launch }: TestSelection, index: number): boolean =>
      this.steps.slice(index + 1).some((other) => other.launch.tests!.module?.folder === launch.tests!.module?.folder);
    const request = {
      agent,
      jvmArg: jvmArgs,
      goesOn: this.steps.filter(isFollowed).map(({ launch }) => this.keyOf(launch)),
      task: scope === "all" ? [wholeBuild] : steps.map(({ launch }) => this.keyOf(launch)),
      named: scope === "all" ? [""] : steps.map((step) => (step.skipped ? "" : namesOf(step).join())),
      excluded: scope === "all" ? [""] : steps.map(({ skipped = [] }) => skipped.map(exclusionOf).join()),
    };
    const modules = steps.map(({ launch }) => launch.tests!.module?.artifactId);
    const within = modules.length > 0 && modules.every(Boolean) ? modules.map((name) => `:${name}`) : [];
    const goal = steps.some(({ launch }) => launch.tests!.isLater) ? "post-integration-test" : "test";
    // The modules that depend on one with a failing test are tested too.
    const args = [
      "--fail-never",
      ...(within.length > 0 ? ["--projects", [...new Set(within)].join(), "--also-make"] : []),
    ];
    return this.tool.maven(request, [], [...args, goal]);
  }

  read(output: string): ReturnType<ToolTests["read"]> {
    this.events.push(...this.tool.takeEvents<Event>());
    const tests = this.events.flatMap((event) =>
      event.kind === "tests" ? childrenOf(event.reports).flatMap((file) => this.testsIn(file, event.task)) : [],
    );
    const failures = this.events.flatMap((event): FailedStep[] => {
      if (event.kind !== "failed") return [];
      const { folder, step = "the module", message } = event;
      const task = `${folder} ${step.slice(step.indexOf(":") + 1)}`;
      const name = step.replace(/@.*/s, "");
      if (crashed.test(message)) return [{ name, kind: "crash", message }];
      if (tests.some((test) => test.task === task && test.outcome === "failed")) return [];
      return [{ name, kind: /:(test-?)?compile(Tests)?$/i.test(name) ? "compile" : "other", message }];
    });
    // Failsafe leaves a crash to its summary, and Surefire 2 may only log it.
    const summaries = this.events.map((event) => (event.kind === "tests" ? textIn(event.reports, "summary.xml") : ""));
    const crash = [output, ...summaries].map((text) => crashed.exec(text)?.[0]).find(Boolean);
    const isLate = summaries.some((text) => text.includes('timeout="true"'));
    this.crash ??= crash ?? (isLate ? "There was a timeout in the fork" : undefined);
    if (this.crash && failures.length === 0) failures.push({ name: "a test JVM", kind: "crash", message: this.crash });
    return { tests, failures };
  }

  private testsIn(file: string, task: string): ReportedTest[] {
    if (!/[\\/]TEST-[^\\/]*\.xml$/.test(file)) return [];
    const stamp = stampOf(statOrNothing(file));
    if (this.reports.get(file)?.stamp !== stamp) {
      const text = readFileSync(file, "utf8");
      // Surefire may be in the middle of writing it.
      if (/<\/testsuite>\s*$|<testsuite [^>]*\/>\s*$/.test(text))
        this.reports.set(file, { stamp, tests: testsInReport(text, task, this.classes) });
    }
    return this.reports.get(file)?.tests ?? [];
  }
}

/** The tests in one of Surefire's XML reports. `classes` has the binary names of the project's classes. */
export function testsInReport(text: string, task: string, classes: ReadonlyMap<string, unknown>): ReportedTest[] {
  // For some engines, Surefire leaves the package out.
  const classNamed = (name: string): string | undefined => {
    if (classes.has(name)) return name;
    const ending = [...classes.keys()].filter((each) => each.endsWith(`.${name}`));
    return ending.length === 1 ? ending[0] : undefined;
  };
  // Old versions write control characters as references, which XML 1.0 forbids.
  const suite = xmlRoot(text.replace(/&#(?:[0-8]|1[124-9]|2\d|3[01]|x0*[0-8bcef]|x0*1[\da-f]);/gi, ""));
  const suiteName = suite.attributes.name ?? "";
  const suiteClass = classNamed(suiteName);
  return elementsAt(suite, "testcase").map((test) => {
    const { classname = suiteName, name = "", time = "0" } = test.attributes;
    const [problem] = [...elementsAt(test, "failure"), ...elementsAt(test, "error")];
    const outcome: TestOutcome = problem ? "failed" : elementsAt(test, "skipped").length > 0 ? "skipped" : "passed";
    // Cucumber gives a feature's title as the class, and TestNG one suite for all classes.
    const own = suiteClass?.endsWith(`.${classname}`) ? suiteClass : classNamed(classname);
    const isTitle = !own && suiteClass !== undefined && !/^[\w$]+(\.[\w$]+)+$/.test(classname);
    const type = own ?? (isTitle ? suiteClass : classname);
    const { type: thrown = "java.lang.AssertionError", message = "" } = problem?.attributes ?? {};
    return {
      task,
      owner: outermost(suiteClass ?? type),
      type,
      ...(isTitle ? { label: `${classname} > ${name}` } : methodAndLabel(name === classname ? "" : name)),
      outcome,
      ms: Math.round(Number(time.replaceAll(",", "")) * 1000) || 0,
      trace: problem && (problem.text.trim() || `${thrown}: ${message}`),
      output: problem && [...textsAt(test, "system-out"), ...textsAt(test, "system-err")].filter(Boolean).join("\n"),
    };
  });
}

/** As `-Dtest` takes them. Once any names a method, the methods of nested classes must be named too. */
function namesOf({ owners }: TestSelection): string[] {
  const hasMethods = [...owners.values()].some(({ only }) => only);
  return [...owners.values()].flatMap(({ classes, only }) => {
    const patterns = only ?? classes.map((type) => ({ type, method: undefined }));
    // An inherited nested class runs only through the class that inherits it.
    const carriers = classes.filter((name) => only?.some(({ type }) => !`${type}$`.startsWith(`${outermost(name)}$`)));
    return [...carriers.map((type) => ({ type, method: "-" })), ...patterns].flatMap(({ type, method }) => {
      const path = type.replaceAll(".", "/");
      return (hasMethods ? [path, `${path}$*`] : [path]).map((each) => (method ? `${each}#${method}` : each));
    });
  });
}

/** Surefire would take a plain path for the end of any longer one. It matches the path with the system's separator. */
function exclusionOf(owner: string): string {
  return `%regex[${owner.split(".").map(quoteRegExp).join(quoteRegExp(sep))}(\\$.*)?\\.class]`;
}
