import type { ToolCommand } from "../../build/invocation/tool-command.js";
import type { TestName, TestOutcome } from "../jvm/facts.js";

/** One test as a build tool reports it. */
export interface ReportedTest extends TestName {
  /** The key of its task, as `ToolTests.keyOf` gives it. */
  task: string;
  outcome: TestOutcome;
  ms: number;
  trace?: string;
  output?: string;
}

/** A step of the build that failed for another reason than a failing test. */
export interface FailedStep {
  name: string;
  kind: "compile" | "crash" | "other";
  message: string;
}

/** What Maven and Gradle each do in their own way when they run the tests. */
export interface ToolTests {
  command(agent: string): Promise<ToolCommand> | ToolCommand;
  /** All that has been reported so far. `output` is the end of what the tool has printed. */
  read(output: string): { tests: ReportedTest[]; failures: FailedStep[]; current?: TestName & { task: string } };
}

export function outermost(type: string): string {
  return type.replace(/(?<=[^.$])\$.*/, "");
}

/** The tools write `sums`, `sums(int, String)[2]` or `sums[2](a)`. Any other text, such as a scenario's title, is a label. */
export function methodAndLabel(name: string): Pick<TestName, "method" | "label"> {
  const [, method, types = "", rest = ""] =
    /^([\p{ID_Start}_$][\p{ID_Continue}$]*)(?:[({]([\w$.,[\] ]*)[)}])?(\s?\[.*|\(.*)?$/su.exec(name) ?? [];
  return method ? { method: `${method}(${types})`, label: rest.trim() || undefined } : { label: name || undefined };
}
