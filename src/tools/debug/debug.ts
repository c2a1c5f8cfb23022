import * as z from "zod";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { chooseMain } from "../../java/runs/main.js";
import { oneLine, placeOf } from "../../java/runs/places.js";
import { requireRunnable } from "../../java/runs/runnable.js";
import { chooseTests } from "../../java/runs/tests.js";
import type { Breakpoint } from "../../run/context/place.js";
import type { DebugSession } from "../../run/debug/session.js";
import type { RunnableProject } from "../../run/plans/runnable-project.js";
import type { Sources } from "../../session/sources.js";
import type { ClassesView } from "../../session/view.js";
import { listOf, ordinal, text } from "../kit/arguments.js";
import { defineTool, type ToolContext, type Answer, type ToolArguments } from "../kit/define.js";
import { runData, runOptions, runsCode, started, waitMsOf, warnOfShortWait, type Choice } from "../runs/kit.js";
import { mainAnswer, mainShape, programInput } from "../runs/run.js";
import { testAnswer, testShape } from "../runs/test.js";
import { stopAnswer, stopShape, threadsAnswer, threadShape } from "./stop-answer.js";

const steps = { step_over: "over", step_into: "into", step_out: "out" } as const;
const looks = ["threads", "frames", "variables", "evaluate", "set"] as const;

const breakpointShape = z.preprocess(
  (given) => (typeof given === "string" ? { at: given } : given),
  z.strictObject({
    at: text.describe("src/A.java:12, a method, a field or an exception"),
    when: text.optional(),
    access: z.enum(["read", "write", "both"]).optional(),
  }),
);

const input = {
  action: z.enum([
    "start",
    "attach",
    "break",
    "clear",
    "continue",
    "pause",
    "step_over",
    "step_into",
    "step_out",
    ...looks,
    "status",
    "stop",
  ]),
  runId: text.optional(),
  tests: listOf(text).optional(),
  ...programInput,
  port: z.int().min(1).max(65_535).optional().describe("To attach, on loopback"),
  breakpoints: listOf(breakpointShape)
    .refine((all) => all.length <= limits.breakpoints, `at most ${limits.breakpoints}`)
    .optional(),
  expression: text.optional().describe("To evaluate, or the value to set"),
  name: text.optional().describe("What to set"),
  thread: text.optional(),
  frame: ordinal.optional(),
  libraries: z.boolean().optional().describe("Step into them too"),
  jvmArgs: runOptions.jvmArgs,
  env: runOptions.env,
  waitSeconds: z.int().min(0).max(3600).optional(),
};

type Given = ToolArguments<typeof input>;

const output = testShape
  .partial()
  .extend(mainShape.partial().shape)
  .extend({
    stopped: stopShape.optional(),
    threads: z.array(threadShape).optional(),
    breakpoints: z.array(z.string()).optional(),
    value: z.string().optional(),
    threw: z.string().optional(),
  });

type Result = Answer<z.input<typeof output>>;

function required<Name extends keyof Given>(given: Given, name: Name): NonNullable<Given[Name]> {
  if (given[name] === undefined) throw new Failure("invalid_arguments", `${given.action} needs ${name}.`);
  return given[name];
}

async function breakpointsOf(view: Sources, { breakpoints = [] }: Given): Promise<Breakpoint[]> {
  const found: Breakpoint[] = [];
  for (const { at, when, access = "write" } of breakpoints) {
    const place = await placeOf(view, at);
    if (place.kind === "library" && when !== undefined)
      throw new Failure("invalid_arguments", `A condition needs the project's code, and ${place.at} is a library's.`);
    found.push({ place, when: when && oneLine(when), access: access === "both" ? ["read", "write"] : [access] });
  }
  return found;
}

async function chosen(view: ClassesView, project: RunnableProject, given: Given): Promise<Choice> {
  const { action, tests, symbol, args = [], stdin } = given;
  if (action === "attach") {
    const [port, { launches }] = [required(given, "port"), project];
    const usable = launches.filter(({ failure }) => !failure);
    await requireRunnable(
      view,
      usable.filter((launch) => !launch.tests),
    );
    return { port, launches: usable };
  }
  if (tests && symbol !== undefined) throw new Failure("invalid_arguments", "Give tests or symbol, not both.");
  return tests?.length
    ? chooseTests(view, project, { tests, needsDirect: "java_debug" })
    : { ...(await chooseMain(view, project, symbol)), args, stdin };
}

/** Does what the action says. Returns whether the JVM is then to be waited for. */
async function act(session: DebugSession, given: Given, { workspace, call }: ToolContext): Promise<boolean> {
  const { action, thread, libraries = false } = given;
  const { run, code } = session.context;
  if (action === "stop") run.stopping.abort(new Failure("cancelled", "The run was stopped."));
  if (action === "stop") await run.ended;
  if (!run.isRunning) return false;
  if (action === "pause") await session.pause();
  if (action === "break") required(given, "breakpoints");
  if (action !== "start" && action !== "attach" && (given.breakpoints || action === "clear")) {
    const meant = await workspace.use("model", call, async (view) => {
      const all = await breakpointsOf(view, given);
      for (const own of all.flatMap(({ place }) => ("path" in place ? code.classesIn(place.path).slice(0, 1) : [])))
        if (code.documentOf(own).text !== view.text(own.source))
          view.warn(
            "out_of_date",
            `${own.source} has changed since ${run.id} began. Lines count in the text that runs.`,
          );
      return all;
    });
    if (action !== "clear") await session.breakpoints.add(meant);
    else
      await session.breakpoints.remove(
        ({ place }) => !given.breakpoints || meant.some((each) => each.place.at === place.at),
      );
  }
  if (action === "continue") await session.resume();
  if (action in steps)
    await session.resume({ depth: steps[action as keyof typeof steps], thread, isAnywhere: libraries });
  return action in steps || ["start", "attach", "continue", "status"].includes(action);
}

async function answerOf(session: DebugSession, given: Given, daemon: ToolContext): Promise<Result> {
  const { call } = daemon;
  const { action, thread, frame } = given;
  const { run, faults } = session.context;
  const answer = (data: z.input<typeof output>, lines: string[]): Result => ({
    data: () => ({ ...runData(run, false), ...data }),
    text: () => lines.join("\n"),
  });
  const focus = { thread, frame: frame && frame - 1 };
  if (run.failure && !(action === "stop" && run.failure.type === "cancelled")) throw run.failure;
  if (action === "threads" && run.isRunning) await session.pause();
  if (looks.some((each) => each === action)) session.requireStop();
  if (action === "evaluate" || action === "set") {
    const [stop, code] = [session.requireStop(), oneLine(required(given, "expression"))];
    const result = await (action === "set"
      ? stop.set(oneLine(required(given, "name")), code, focus)
      : stop.evaluate({ code }, focus));
    const [kind, value] = "value" in result ? ["value", result.value] : ["threw", result.threw];
    const lead = kind === "threw" ? "It threw " : action === "set" ? `${given.name} = ` : "";
    return answer({ [kind]: faults.translate(value) }, [lead + faults.translate(value)]);
  }
  if (action === "threads") {
    const threads = await session.requireStop().threads();
    const { data, lines } = threadsAnswer(session, threads);
    return answer({ threads: data }, [
      `${run.id} is stopped, with ${threads.length} threads. In the project's code:`,
      ...lines,
    ]);
  }
  if ((action === "break" || action === "clear") && run.isRunning) {
    const all = [...session.breakpoints.all.values()].map(
      ({ place, when }) => place.at + (when ? ` when ${when}` : ""),
    );
    return answer({ breakpoints: all }, [
      `${run.id} has ${all.length > 0 ? "these breakpoints:" : "no breakpoint."}`,
      ...all,
    ]);
  }
  if (session.stop) {
    const all = action === "frames" || action === "variables" ? action : undefined;
    const { data, lines } = await stopAnswer(session, focus, all, (message) => call.warnings.add("debugger", message));
    const stuck =
      session.stop?.deadlocked?.length && !all ? threadsAnswer(session, session.stop.deadlocked) : undefined;
    return answer({ stopped: data, threads: stuck?.data }, [...lines, ...(stuck?.lines ?? [])]);
  }
  if (run.isRunning)
    return answer({}, [`${run.id} is running, and has not stopped. action=status waits, and pause stops it.`]);
  if ("port" in run.order)
    return answer({ state: "passed", cancelled: undefined }, [
      run.failure ? "Detached. The JVM runs on." : "The JVM has ended.",
    ]);
  return "main" in run.order ? mainAnswer(run, daemon) : testAnswer(run, daemon, {});
}

export const debug = defineTool({
  name: "java_debug",
  description:
    "Step through tests, a main or a JVM to attach to. Each stop gives the line, frames and variables. For values alone, java_test's watch is quicker.",
  needs: "nothing",
  ...runsCode,
  input,
  output,
  run: async (given, daemon) => {
    const { runs, call } = daemon;
    const deadline = Date.now() + waitMsOf(daemon, given);
    const isNew = given.action === "start" || given.action === "attach";
    const choose = async (view: ClassesView, project: RunnableProject): Promise<Choice> => ({
      ...(await chosen(view, project, given)),
      breakpoints: await breakpointsOf(view, given),
    });
    const session = runs.session(
      isNew ? (await started(daemon, { jvmArgs: given.jvmArgs, timeoutSeconds: 86_400 }, choose)).id : given.runId,
    );
    const { run } = session.context;
    return session.attend(async () => {
      try {
        await Promise.race([session.begun, run.ended]);
        // Without a breakpoint, nothing would end the wait for a JVM that was running already.
        const isFutile = given.action === "attach" && !given.breakpoints?.length && given.waitSeconds === undefined;
        if ((await act(session, given, daemon)) && !isFutile) {
          await session.wait(deadline - Date.now(), call.signal);
          if (run.isRunning && !session.stop) warnOfShortWait(daemon, given);
        }
        return await answerOf(session, given, daemon);
      } finally {
        call.warnings.addAll(run.notices.take());
        if (isNew && call.signal.aborted) run.stopping.abort(call.signal.reason);
      }
    });
  },
});
