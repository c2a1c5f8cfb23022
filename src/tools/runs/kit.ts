import { z } from "zod";
import { settlesWithin, unlessAborted } from "../../base/abort.js";
import { Failure } from "../../base/errors.js";
import { count } from "../../base/words.js";
import { Broken } from "../../java/runs/runnable.js";
import type { Call } from "../../workspace/call.js";
import type { MainOrder, Run, TestOrder } from "../../workspace/runs/run.js";
import type { View } from "../../workspace/view.js";
import type { Workspace } from "../../workspace/workspace.js";
import { text } from "../kit/arguments.js";
import type { Arguments } from "../kit/define.js";
import { problemsText } from "../kit/problem-text.js";
import { diagnosticData } from "../kit/shapes.js";

export const runOptions = {
  jvmArgs: z.array(text).optional(),
  timeoutSeconds: z.int().min(1).max(86_400).optional().describe("Then it is ended, with a thread dump; default 600"),
  waitSeconds: z.int().min(0).max(3600).optional().describe("Then the call returns a runId; default 50"),
  runId: text.optional().describe("Ask again for this run"),
  cancel: z.boolean().optional().describe("With runId"),
};

export const frameShape = z.object({ frame: z.string(), path: z.string(), line: z.number(), code: z.string() });

export const runShape = z.object({
  runId: z.string(),
  state: z.enum(["passed", "failed", "running"]),
  cancelled: z.boolean().optional(),
  seconds: z.number(),
  notHonoured: z.array(z.string()),
});

/** They run the project's code, which can do anything that its user can. */
export const runsCode = {
  runsCode: true,
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
} as const;

type Options = Arguments<typeof runOptions>;
type Choice = Omit<TestOrder, keyof Options> | Omit<MainOrder, keyof Options>;

/** The run that a call starts or asks for, once it has ended or the wait is over. One that broke off is thrown. */
export async function awaitedRun(
  { workspace, call }: { workspace: Workspace; call: Call },
  options: Options,
  choose: (view: View) => Promise<Choice>,
): Promise<Run> {
  const { runs, config } = workspace.rootState;
  const { runId, cancel, waitSeconds = config.settings.JAVA_LSP_MCP_WAIT_SECONDS } = options;
  if (cancel && runId === undefined) throw new Failure("invalid_arguments", "cancel needs a runId.");
  const arrival = Date.now();
  const run = runId === undefined ? await started(workspace, call, options, choose) : runs.get(runId);
  if (cancel) run.stopping.abort(new Failure("cancelled", "The run was cancelled."));
  const waitMs = Math.min(waitSeconds, config.settings.JAVA_LSP_MCP_CALL_SECONDS * 0.9) * 1000 - (Date.now() - arrival);
  const timer = setInterval(() => call.progress(run.phase), 500);
  const ended = unlessAborted(run.ended, call.signal);
  await (cancel ? ended : settlesWithin(ended, Math.max(waitMs, 0))).finally(() => clearInterval(timer));
  // Nobody has learnt its id, so nobody could ask for it.
  if (runId === undefined && call.signal.aborted) run.stopping.abort(call.signal.reason);
  call.signal.throwIfAborted();
  if (run.failure && !(cancel && run.failure.type === "cancelled")) throw run.failure;
  return run;
}

async function started(
  workspace: Workspace,
  call: Call,
  options: Options,
  choose: (view: View) => Promise<Choice>,
): Promise<Run> {
  const { jvmArgs = [], timeoutSeconds } = options;
  // A job may be run again, or end after its caller has given up.
  const begun: Run[] = [];
  let isOver = false;
  const abandon = (run: Run): void => run.stopping.abort(new Failure("cancelled", "The call that started it failed."));
  try {
    await workspace.judge(call, async (view) => {
      view.awaitJavac();
      const order = { ...(await choose(view)), jvmArgs, timeoutSeconds };
      begun.push(await view.runs.start(order, await view.built()));
      if (isOver) begun.forEach(abandon);
    });
    return begun.pop()!;
  } catch (error) {
    if (!(error instanceof Broken)) throw error;
    const { problems } = error;
    const errors = problems.slice(0, 50).map((problem) => diagnosticData(workspace.rootState.config.root, problem));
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
    state: run.isRunning ? "running" : run.failure || hasFailed ? "failed" : "passed",
    cancelled: run.failure && true,
    seconds: Math.round(run.seconds * 100) / 100,
    notHonoured: [...run.notHonoured],
  };
}

/** The lines that end the text of every run. */
export function closingLines(run: Run): string[] {
  return [
    ...(run.notHonoured.size > 0
      ? [`Unlike the build, this goes without: ${[...run.notHonoured].slice(0, 10).join("; ")}.`]
      : []),
    ...(run.isRunning ? [`Ask again with runId=${run.id}, or add cancel=true.`] : []),
  ];
}

export function indented(text: string): string {
  return text.replace(/\n\s*\n/g, "\n").replace(/^/gm, "  ");
}
