/** Has Gradle run tests. Our init script (src/jvm/gradle/tests.gradle) narrows the Test tasks and reports each outcome. */
import { wholeBuild, type Launch } from "../../build/launch.js";
import type { ToolCommand } from "../../build/invocation/tool-command.js";
import type { TestRunRequest, TestSelection } from "../context/run.js";
import type { ToolStart } from "../context/tool-start.js";
import type { TestName, TestOutcome } from "../jvm/facts.js";
import { methodAndLabel, outermost, type FailedStep, type ReportedTest, type ToolTests } from "./tool-reports.js";

interface TestEvent {
  kind: "test";
  task: string;
  owner?: string;
  className?: string;
  /** Those of the classes and containers above it, and its own. */
  names: string[];
  displayNames: string[];
  isSuite: boolean;
  outcome: "SUCCESS" | "FAILURE" | "SKIPPED";
  ms: number;
  trace?: string;
  output?: string;
}

type Event =
  | TestEvent
  | { kind: "started"; task: string; className?: string; name: string }
  | { kind: "failed"; step: string; isCompile: boolean; message: string };

const outcomes: Record<TestEvent["outcome"], TestOutcome> = {
  SUCCESS: "passed",
  FAILURE: "failed",
  SKIPPED: "skipped",
};

export class GradleTests implements ToolTests {
  private readonly tests: ReportedTest[] = [];
  private readonly failures: FailedStep[] = [];
  private current: (TestName & { task: string }) | undefined;

  constructor(
    private readonly tool: ToolStart,
    private readonly order: Pick<TestRunRequest, "scope" | "jvmArgs">,
    private readonly steps: TestSelection[],
  ) {}

  keyOf({ tests }: Launch): string {
    return tests!.task;
  }

  command(agent: string): ToolCommand {
    const { scope, jvmArgs } = this.order;
    const narrowed = this.steps.map((step) => [this.keyOf(step.launch), narrowingOf(step)] as const);
    const tasks = scope === "all" ? { [wholeBuild]: {} } : Object.fromEntries(narrowed);
    const names = Object.keys(tasks).map((task) => (task === wholeBuild ? "test" : task));
    return this.tool.gradle("tests", { agent, jvmArgs, tasks }, [], names);
  }

  read(): ReturnType<ToolTests["read"]> {
    for (const event of this.tool.takeEvents<Event>()) {
      if (event.kind === "started") {
        const { task, className: type = "", name } = event;
        this.current = { task, owner: outermost(type), type, ...methodAndLabel(name) };
      } else if (event.kind === "failed") {
        const isCrash = /Gradle Test Executor|Test process encountered/.test(event.message);
        const kind = event.isCompile ? "compile" : isCrash ? "crash" : "other";
        this.failures.push({ name: event.step, kind, message: event.message });
      } else if (event.className === undefined || /^Gradle Test (Executor|Run)/.test(event.className)) {
        // The JVM or an engine failed, outside every class.
        const message =
          event.trace
            ?.split("\n")
            .filter((line) => !/^\s/.test(line))
            .join("\n") ?? "";
        this.failures.push({ name: event.task, kind: "crash", message });
      } else this.tests.push(testOf(event));
    }
    return { tests: this.tests, failures: this.failures, current: this.current };
  }
}

function testOf(event: TestEvent): ReportedTest {
  const { task, className, owner = className!, names, displayNames, isSuite, outcome, ms, trace, output } = event;
  const isWhole = isSuite || /^(classMethod|initializationError|executionError)$/.test(names.at(-1)!);
  const { method, label } = isWhole ? {} : methodAndLabel(names.at(-1)!);
  const isClass = /^[\p{ID_Continue}.$]+$/u.test(className!) && (method !== undefined || isWhole);
  return {
    task,
    owner: outermost(owner),
    type: isClass ? className! : owner,
    method,
    label: label && (displayNames.at(-1) === names.at(-1) ? label : displayNames.at(-1)),
    outcome: outcomes[outcome],
    ms,
    trace,
    output,
  };
}

/** What `--tests` and `exclude` would take. */
function narrowingOf({ owners, skipped }: TestSelection): { named?: string[]; excluded?: string[] } {
  const paths = skipped?.map((owner) => owner.replaceAll(".", "/"));
  if (paths) return { excluded: paths.flatMap((path) => [`${path}.class`, `${path}$*.class`]) };
  const named = [...owners.values()].flatMap(({ classes, only }) =>
    only
      ? only.flatMap(({ type, method }) => [type, `${type}$*`].map((each) => (method ? `${each}.${method}` : each)))
      : classes,
  );
  return { named };
}
