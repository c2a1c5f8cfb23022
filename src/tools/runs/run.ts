import * as z from "zod";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { chooseMain } from "../../java/runs/main.js";
import type { Run } from "../../run/context/run.js";
import { text } from "../kit/arguments.js";
import { defineTool, type Answer, type ToolContext } from "../kit/define.js";
import { frameShape } from "./frames.js";
import { awaitedRun, closingLines, findingsIn, runData, runOptions, runsCode, runShape } from "./kit.js";
import { faultText } from "./test-text.js";

export const programInput = {
  symbol: text.optional().describe("The class; default the only one with a main"),
  args: z.array(z.string().max(limits.argumentLength)).optional(),
  stdin: z.string().max(limits.stdinBytes).optional(),
};

export const mainShape = runShape.extend({
  exitCode: z.number().nullable(),
  output: z.string(),
  outputFrom: z.number(),
  exception: z.object({ message: z.string(), frames: z.array(frameShape) }).optional(),
});

export function mainAnswer(run: Run, daemon: ToolContext): Answer<z.input<typeof mainShape>> {
  const { order, program } = run;
  if (!("main" in order)) throw new Failure("invalid_arguments", `${run.id} is no run of java_run.`);
  const { exitCode = null, fault } = program ?? {};
  const findings = findingsIn(run, daemon);
  const { text: fresh, from } = program?.newOutput() ?? { text: "", from: 0 };
  // A program that waits for the end and then reads the data expects all of the output there.
  const printed = run.isRunning
    ? { output: fresh, outputFrom: from }
    : { output: program?.output() ?? "", outputFrom: 0 };
  const state = run.isRunning ? "is still running" : run.failure ? "was cancelled" : `ended with exit code ${exitCode}`;
  return {
    data: () => ({
      ...runData(run, exitCode !== 0),
      ...findings.data,
      exitCode,
      ...printed,
      exception: fault && { message: fault.message, frames: fault.frames },
    }),
    text: () =>
      [
        `${order.main} ${state} (${run.seconds.toFixed(1)} s)`,
        ...(from > 0 ? [fresh ? "New output:" : "No new output."] : []),
        ...(fresh ? [fresh.trimEnd()] : []),
        ...(fault ? ["Uncaught:", faultText(fault)] : []),
        ...findings.lines,
        ...closingLines(run),
      ].join("\n"),
  };
}

export const runMain = defineTool({
  name: "java_run",
  description:
    "Run a main method on the build's class path, in a copy of the project, and get its output and exit code.",
  needs: "nothing",
  ...runsCode,
  input: { ...programInput, ...runOptions },
  output: mainShape,
  run: async (given, daemon) => {
    const { symbol, args = [], stdin } = given;
    const run = await awaitedRun(daemon, given, async (view, project) => ({
      ...(await chooseMain(view, project, symbol)),
      args,
      stdin,
    }));
    return mainAnswer(run, daemon);
  },
});
