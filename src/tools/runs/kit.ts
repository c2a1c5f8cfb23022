import * as z from "zod";
import { settlesWithin, unlessAborted } from "../../base/abort.js";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { count, some } from "../../base/words.js";
import { toolNames } from "../../build/invocation/report.js";
import { Broken } from "../../java/runs/runnable.js";
import type { Run, RunRequest } from "../../run/context/run.js";
import { FilesChanged } from "../../run/context/tree.js";
import type { RunnableProject } from "../../run/plans/runnable-project.js";
import type { ClassesView } from "../../session/view.js";
import { text } from "../kit/arguments.js";
import type { ToolArguments, ToolContext } from "../kit/define.js";
import { problemsText } from "../kit/problem-text.js";
import { diagnosticData } from "../kit/shapes.js";
import { findingsOf, findingsShape, inspectionOf, inspectionOptions } from "./findings.js";

export const runOptions = {
  jvmArgs: z.array(text).optional(),
  env: z
    .record(z.string(), z.string().max(limits.argumentLength))
    .refine(
      (all) => Object.entries(all).every(([name, value]) => /^[^=\0]+$/.test(name) && !value.includes("\0")),
      "a name is empty or holds =, or a text holds NUL",
    )
    .optional(),
  timeoutSeconds: z.int().min(1).max(86_400).optional().describe("Then it is ended, with a thread dump; default 600"),
  waitSeconds: z.int().min(0).max(3600).optional().describe("Then the call returns a runId; default 50, cut near 250"),
  runId: text.optional().describe("Ask again for this run"),
  cancel: z.boolean().optional().describe("With runId"),
  ...inspectionOptions,
};

export const runShape = findingsShape.extend({
  runId: z.string(),
  state: z.enum(["passed", "failed", "incomplete", "running"]),
  cancelled: z.boolean().optional(),
  seconds: z.number(),
  notHonoured: z.array(z.string()),
});

/** For tools that run the project's code, which can do anything that the user can. */
export const runsCode = {
  runsCode: true,
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
} as const;

type Options = ToolArguments<typeof runOptions>;
type Without<Each> = Each extends unknown ? Omit<Each, "jvmArgs" | "timeoutSeconds"> : never;
export type Choice = Without<RunRequest>;

export type Chooser = (view: ClassesView, project: RunnableProject) => Promise<Choice>;

/**
 * With `asksTool: false` the build tool runs everything, so there is no need to ask it how to launch the tests
 * directly.
 */
type StartOptions = Pick<Options, "jvmArgs" | "timeoutSeconds" | "env"> & { asksTool?: boolean };

export function waitMsOf({ config }: ToolContext, { waitSeconds }: Pick<Options, "waitSeconds">): number {
  const { settings } = config;
  return Math.min(waitSeconds ?? settings.JAVA_LSP_MCP_WAIT_SECONDS, settings.JAVA_LSP_MCP_CALL_SECONDS * 0.9) * 1000;
}

/** Says so if the run goes on, and the call has waited for less time than it was asked to. */
export function warnOfShortWait(daemon: ToolContext, options: Pick<Options, "waitSeconds">): void {
  const [waited, most] = [waitMsOf(daemon, options) / 1000, daemon.config.settings.JAVA_LSP_MCP_CALL_SECONDS];
  if (options.waitSeconds === undefined || options.waitSeconds <= waited) return;
  const cause = `since a call may take at most ${most} s (JAVA_LSP_MCP_CALL_SECONDS)`;
  daemon.call.warnings.add(
    "partial_answer",
    `waitSeconds was cut to ${Math.round(waited)}, ${cause}. The run goes on.`,
  );
}

export function findingsIn(run: Run, { runs }: ToolContext): ReturnType<typeof findingsOf> {
  return findingsOf(run, runs.profiles.get(run.id));
}

/** The run that a call starts or asks for, once it has ended or the wait is over. Throws if the run ended early. */
export async function awaitedRun(
  daemon: ToolContext,
  options: Options & StartOptions,
  choose: Chooser,
  detailsOf: (run: Run) => object = () => ({}),
): Promise<Run> {
  const { runs, call } = daemon;
  const { runId, cancel } = options;
  if (cancel && runId === undefined) throw new Failure("invalid_arguments", "cancel needs a runId.");
  const deadline = Date.now() + waitMsOf(daemon, options);
  const inspected = async (view: ClassesView, project: RunnableProject): Promise<Choice> => ({
    ...(await choose(view, project)),
    ...(await inspectionOf(view, options)),
  });
  const run = runId === undefined ? await started(daemon, options, inspected) : runs.get(runId);
  if (cancel) run.stopping.abort(new Failure("cancelled", "The run was cancelled."));
  const timer = setInterval(() => call.progress(run.phase), 500);
  const ended = unlessAborted(run.ended, call.signal);
  await (cancel ? ended : settlesWithin(ended, Math.max(deadline - Date.now(), 0))).finally(() => clearInterval(timer));
  // The caller gave up before it got the run's id, so nobody could ask for the result.
  if (runId === undefined && call.signal.aborted) run.stopping.abort(call.signal.reason);
  call.signal.throwIfAborted();
  call.warnings.addAll(run.notices);
  if (run.isRunning) warnOfShortWait(daemon, options);
  if (!run.failure || (cancel && run.failure.type === "cancelled")) return run;
  // What was seen up to a hang or a crash may well explain it.
  const [{ type, message, details }, { data, lines }] = [run.failure, findingsIn(run, daemon)];
  if (!run.jvm && !run.ranBy) throw run.failure;
  throw new Failure(type, [message, ...lines, ...wayLines(run)].join("\n"), { ...details, ...data, ...detailsOf(run) });
}

/** How often a run is compiled and copied while its files keep changing. */
const startAttempts = 5;

export async function started(context: ToolContext, options: StartOptions, choose: Chooser): Promise<Run> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await startedOnce(context, options, choose);
    } catch (error) {
      if (!(error instanceof FilesChanged) || attempt === startAttempts) throw error;
    }
  }
}

async function startedOnce(
  { workspace, config, call }: ToolContext,
  options: StartOptions,
  choose: Chooser,
): Promise<Run> {
  const { jvmArgs = [], timeoutSeconds } = options;
  // The workspace may run the callback below again, or finish it after the caller gave up. The extra runs are
  // cancelled.
  const begun: Run[] = [];
  let isOver = false;
  const abandon = (run: Run): void => run.stopping.abort(new Failure("cancelled", "The call that started it failed."));
  try {
    await workspace.use("classes", call, async (view) => {
      const project = await view.runnable(options);
      const order = { ...(await choose(view, project)), jvmArgs, timeoutSeconds };
      begun.push(await view.runs.start(order, project));
      if (isOver) begun.forEach(abandon);
    });
    return begun.pop()!;
  } catch (error) {
    if (!(error instanceof Broken)) throw error;
    const { problems } = error;
    const errors = problems.slice(0, 50).map((problem) => diagnosticData(config.root, problem));
    const heading = `Nothing ran: ${count(problems.length, "compile error")}`;
    throw new Failure("does_not_compile", problemsText(heading, problems.slice(0, 50), {}), { errors });
  } finally {
    isOver = true;
    begun.forEach(abandon);
  }
}

export function runData(run: Run, hasFailed: boolean): z.input<typeof runShape> {
  return {
    runId: run.id,
    state: run.isRunning ? "running" : run.failure || hasFailed ? "failed" : run.isIncomplete ? "incomplete" : "passed",
    cancelled: run.failure && true,
    seconds: Math.round(run.seconds * 100) / 100,
    notHonoured: [...run.differences, ...run.leftOut],
  };
}

function wayLines({ ranBy, skippedChecks }: Run): string[] {
  if (ranBy) return [`Run by ${toolNames[ranBy.tool]}, ${ranBy.reason}.`];
  return skippedChecks.length > 0 ? [`The build's checks of the code were not run: ${some(skippedChecks)}.`] : [];
}

/** The lines that end the text of every run. */
export function closingLines(run: Run): string[] {
  return [
    ...wayLines(run),
    ...(run.leftOut.length > 0 ? [`The run's copy lacks ${run.leftOut.slice(0, 10).join("; ")}.`] : []),
    ...(run.isRunning ? [`Ask again with runId=${run.id}, or add cancel=true.`] : []),
  ];
}
