/**
 * The slow way to run tests: the project's own Maven or Gradle builds the run's copy from nothing, up to its tests. Its
 * reports become the same results as those of a direct run. Our agent in its test JVMs only reports threads.
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { settlesWithin } from "../../base/abort.js";
import { Failure } from "../../base/errors.js";
import { remove } from "../../base/files.js";
import { clip } from "../../base/words.js";
import { toolNames } from "../../build/invocation/report.js";
import type { RuntimeBuild } from "../../build/runtime.js";
import { requestLine } from "../../jdtls/facts.js";
import { brokenOff } from "../context/exchange.js";
import type { RunContext } from "../context/observer.js";
import type { TestResult, TestRunRequest, TestSelection } from "../context/run.js";
import { ToolStart, type ToolSetting } from "../context/tool-start.js";
import { EventFile } from "../jvm/event-file.js";
import type { RunEvent, ThreadFacts } from "../jvm/facts.js";
import { GradleTests } from "./gradle-tests.js";
import { MavenTests } from "./maven-tests.js";
import { parseStackTrace } from "./stack-trace.js";
import { ToolProcess } from "./tool-process.js";
import type { FailedStep, ReportedTest } from "./tool-reports.js";

const pollMs = 250;
const dumpMs = 3000;

export class BuildRun {
  private readonly tool: ToolStart;
  private readonly tests: MavenTests | GradleTests;
  private readonly results = new WeakMap<ReportedTest, TestResult>();
  private readonly earlier: number;

  constructor(
    private readonly context: RunContext,
    setting: ToolSetting,
    private readonly build: RuntimeBuild,
    private readonly steps: TestSelection[],
    env: NodeJS.ProcessEnv,
  ) {
    const order = context.run.order as TestRunRequest;
    this.tool = new ToolStart(setting, build, context.runFolder, env);
    this.tests =
      build.kind === "maven"
        ? new MavenTests(this.tool, order, steps, context.code.classes)
        : new GradleTests(this.tool, order, steps);
    this.earlier = context.run.results.length;
  }

  async execute(): Promise<void> {
    const { tool, tests } = this;
    const { run, programs, faults } = this.context;
    const { signal } = run.stopping;
    const forks = new EventFile(join(tool.folder, "threads"));
    let running: ToolProcess | undefined;
    try {
      const command = await tests.command(
        `-javaagent:${await programs.runner()}=${requestLine({ observe: tool.folder })}`,
      );
      signal.throwIfAborted();
      run.startClock();
      running = new ToolProcess(command, tool.cwd);
      while (!(await settlesWithin(running.ended, pollMs))) {
        this.collect(running.output);
        const deadlock = forks.take<RunEvent>().find((event) => event.kind === "deadlock");
        if (deadlock && "threads" in deadlock)
          throw brokenOff(run, faults, "timeout", "deadlock", [
            "The tests are in a deadlock.",
            ...faults.threadsText(deadlock.threads),
          ]);
        if (signal.aborted) throw await this.interruption(signal.reason as Failure, forks);
      }
      this.requireSuccess(this.collect(running.output), await running.ended, running.output);
    } finally {
      await running?.stop();
      // A test JVM that has left the tool's process group ends when the folder is gone.
      remove(tool.folder);
    }
  }

  /** Brings the run's results up to date. */
  private collect(printed: string): FailedStep[] {
    const { run, faults } = this.context;
    const { tests, failures, current } = this.tests.read(printed);
    const launchOf = (task: string): string =>
      (this.steps.find(({ launch }) => this.tests.keyOf(launch) === task) ?? this.steps[0]!).launch.id;
    run.results.length = this.earlier;
    for (const test of tests) {
      const { task, owner, type, method, label, outcome, ms, trace = "java.lang.AssertionError", output } = test;
      if (!this.results.has(test)) {
        const fault = outcome === "failed" ? faults.of(parseStackTrace(trace), output) : undefined;
        const shown = label && faults.translate(label);
        this.results.set(test, {
          launch: launchOf(task),
          owner,
          type,
          method,
          label: shown,
          outcome,
          ms,
          fault,
          declaredAt: fault && faults.code.declarationOf(test),
        });
      }
      run.results.push(this.results.get(test)!);
    }
    run.current = current && { ...current, launch: launchOf(current.task) };
    return failures;
  }

  private async interruption(reason: Failure, forks: EventFile): Promise<Failure> {
    if (reason.type !== "timeout") return reason;
    const { run, faults } = this.context;
    writeFileSync(join(this.tool.folder, "dump"), "");
    let threads: ThreadFacts[] = [];
    for (let waited = 0; waited < dumpMs && threads.length === 0; waited += pollMs) {
      await delay(pollMs);
      threads = forks.take<RunEvent>().flatMap((event) => ("threads" in event ? event.threads : []));
    }
    const dump =
      threads.length > 0 ? faults.threadsText(threads) : [`${toolNames[this.build.kind]} was not running a test.`];
    return brokenOff(run, faults, "timeout", "hang", [`${reason.message}.`, ...dump]);
  }

  private requireSuccess([failed]: FailedStep[], how: number | string, output: string): void {
    if (!failed && how === 0) return;
    const { run, faults } = this.context;
    const toolName = toolNames[this.build.kind];
    const printed = stripVTControlCharacters(output).replace(/^(Picked up |\s+at |\[ERROR\]\s+at ).*\n/gm, "");
    // Gradle's exception only points to the compiler's output.
    const isTold = failed && !(failed.kind === "compile" && this.build.kind === "gradle");
    const text = clip(faults.translate(isTold ? failed.message : printed.replace(/\* Try:[^]*/, "")).trim(), 1500);
    const lead = failed ? `${toolName} failed in ${failed.name}` : `${toolName} failed`;
    if (failed?.kind === "compile")
      throw new Failure("does_not_compile", `${lead}: ${text}`, { errors: [], runId: run.id });
    throw brokenOff(run, faults, "run_failed", failed?.kind === "crash" ? "crash" : "build", [`${lead}: ${text}`]);
  }
}
