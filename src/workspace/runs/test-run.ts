import { join, relative, sep } from "node:path";
import { settlesWithin } from "../../base/abort.js";
import { Failure } from "../../base/errors.js";
import { remove } from "../../base/files.js";
import { some } from "../../base/words.js";
import type { RunEvent, TestRequest } from "../../runs/facts.js";
import { drivers } from "../../runs/frameworks.js";
import type { Jvm, JvmCommand } from "../../runs/jvm.js";
import { jacocoJars } from "../../runs/programs.js";
import type { Stage } from "../../runs/stages.js";
import { Trace } from "../../runs/trace.js";
import { commandOf, frameworksOf, type Prepared, type Tuning } from "./commands.js";
import { coverageOf } from "./coverage.js";
import { Exchange } from "./exchange.js";
import { framesText } from "./faults.js";
import { wishesOf, type Observer, type Scene } from "./observer.js";
import { symbolOfTest, type Step, type TestOrder } from "./run.js";

/** Up to so many classes count as a short run. */
const shortRun = 20;
const shutdownMs = 10_000;

/** Runs the steps of an order, one JVM after the other. */
export class TestRun {
  /** What each JVM's classes used. */
  readonly traces: { step: Step; trace: Trace }[] = [];
  /** The JVM that the next run is likely to want. */
  next: JvmCommand | undefined;
  private last: Jvm | undefined;

  constructor(
    private readonly scene: Scene,
    private readonly order: TestOrder,
    private readonly observers: Observer[],
  ) {}

  /** `prepared` has an element for each step. */
  async execute(prepared: Prepared[]): Promise<void> {
    const [{ run, stage, programs }, { order }] = [this.scene, this];
    const [agent, core] = order.coverage ? await prepared[0]!.fetch(jacocoJars) : [];
    const data = join(stage.work, "jacoco.exec");
    remove(data);
    // Other options may change what runs, and JaCoCo changes the classes.
    const isRecorded = !agent && order.jvmArgs.length === 0;
    for (const [index, step] of order.steps.entries()) {
      const each = prepared[index]!;
      const jvmArgs = [...order.jvmArgs, ...(agent ? [jacocoOption(agent, data, each)] : [])];
      const { isolatesClasses } = step.launch.tests!;
      const isShort = !order.profile && (isolatesClasses === true || step.owners.size <= shortRun);
      if (isRecorded) this.next = await commandOf(programs, stage, each, { jvmArgs, isShort: true, isRecorded });
      const groups = isolatesClasses ? [...step.owners].map((owner) => new Map([owner])) : [step.owners];
      for (const owners of groups) await this.runIn({ jvmArgs, isShort, isRecorded }, each, { ...step, owners });
    }
    this.requireMatches();
    if (!core) return;
    await this.awaitExit();
    run.coverage = await coverageOf(prepared, order.coverage!.lines, (paths) =>
      programs.lines(
        core,
        [data],
        paths.map((path) => join(stage.copy.base, path)),
      ),
    );
  }

  /** The answer does not wait for shutdown hooks. */
  async awaitExit(): Promise<void> {
    if (this.last && !(await settlesWithin(this.last.ended, shutdownMs))) await this.last.stop();
  }

  private async runIn(tuning: Tuning, prepared: Prepared, step: Step): Promise<void> {
    const { run, stage, faults, programs } = this.scene;
    await this.awaitExit();
    const { options, request } = await wishesOf(this.observers, step.launch);
    const observed = { ...tuning, jvmArgs: [...tuning.jvmArgs, ...options], isRecorded: false };
    const command = await commandOf(programs, stage, prepared, options.length > 0 ? observed : tuning);
    run.stopping.signal.throwIfAborted();
    const { jvm, isSpare } = stage.jvmFor(command);
    const trace = new Trace();
    this.last = jvm;
    run.current = undefined;
    const onEvent = (event: RunEvent): void => {
      if (event.kind === "used") trace.add(event);
      if (event.kind === "started") run.current = { ...event, launch: step.launch.id };
      if (event.kind !== "ended") return;
      const { owner, type, method, outcome, ms, error, output } = event;
      const label = event.label && faults.translate(event.label);
      const fault = error && faults.of(error, output);
      run.results.push({ launch: step.launch.id, owner, type, method, label, outcome, ms, fault });
      if (fault?.type !== "java.lang.OutOfMemoryError") return;
      const message = [`Out of memory in ${symbolOfTest(event)}: ${fault.message}`, ...framesText(fault.frames)].join(
        "\n",
      );
      run.stopping.abort(new Failure("run_failed", message, { cause: "out_of_memory", runId: run.id }));
    };
    const changed = isSpare ? classNames(stage, prepared) : [];
    const end = await new Exchange(run, jvm, faults, this.observers).ask(
      { ...requestOf(step), ...request },
      changed,
      onEvent,
    );
    if (end === "stale") await this.runIn(tuning, prepared, step);
    else this.traces.push({ step, trace });
  }

  /** A name that finds nothing must not pass for a success. */
  private requireMatches(): void {
    const { results } = this.scene.run;
    const found = results.map(({ type, method }) => `${type}#${method?.replace(/\(.*/s, "") ?? ""}`);
    const unmatched = this.order.names.filter(({ pattern }) => {
      const matcher = new RegExp(`^(?:${pattern})$`, "u");
      const ofClass = new RegExp(`^(?:${pattern.replace(/#.*/s, "")})$`, "u");
      // A suite runs tests of other classes, and a class may fail before it comes to its methods.
      const isWhole = (method: string | undefined): boolean => pattern.endsWith("#.*") || !method;
      return !results.some(
        ({ owner, method }, index) => matcher.test(found[index]!) || (isWhole(method) && ofClass.test(owner)),
      );
    });
    if (unmatched.length === 0 && results.length > 0) return;
    const names =
      unmatched.length > 0
        ? unmatched.map(({ given }) => given)
        : this.order.steps.flatMap(({ owners }) => [...owners.keys()]);
    const others =
      results.length > 0
        ? ` Of the others, ${this.scene.run.count("passed")} passed and ${this.scene.run.count("failed")} failed.`
        : "";
    const hint = "There is no such test, or the build's tags, filters or engines leave it out.";
    throw new Failure("no_tests", `No test ran for ${some(names)}. ${hint}${others}`, { runId: this.scene.run.id });
  }
}

function requestOf({ launch, owners }: Step): TestRequest {
  const tests = launch.tests!;
  return {
    framework: frameworksOf(launch).map((each) => drivers[each]),
    class: [...owners].map(([owner, { classes }]) => [owner, ...classes].join(" ")),
    partial: [...owners].flatMap(([owner, { only }]) => (only ? owner : [])),
    only: [...owners.values()].flatMap(({ only = [] }) => only),
    ...{ include: tests.includeTests, exclude: tests.excludeTests, tag: tests.tags, excludedTag: tests.excludedTags },
    ...{ engine: tests.engines, excludedEngine: tests.excludedEngines, parameter: tests.parameters },
  };
}

/** The internal names of the classes that changed on the stage. */
function classNames({ changed, copy }: Stage, { classPath }: Prepared): string[] {
  const folders = classPath.map((entry) => `${relative(copy.base, entry).split(sep).join("/")}/`);
  return changed
    .filter((path) => path.endsWith(".class"))
    .flatMap((path) =>
      folders.flatMap((folder) => (path.startsWith(folder) ? path.slice(folder.length, -".class".length) : [])),
    );
}

function jacocoOption(agent: string, data: string, { classes }: Prepared): string {
  const packages = new Set(classes.map(({ name }) => (name.includes(".") ? name.replace(/[^.]*$/, "*") : name)));
  return `-javaagent:${agent}=destfile=${data},includes=${[...packages].join(":")}`;
}
