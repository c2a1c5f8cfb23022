import { z } from "zod";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { chooseMain } from "../../java/runs/main.js";
import { text } from "../kit/arguments.js";
import { defineTool } from "../kit/define.js";
import { awaitedRun, closingLines, frameShape, runData, runOptions, runsCode, runShape } from "./kit.js";
import { faultText } from "./test-text.js";

export const runMain = defineTool({
  name: "java_run",
  description:
    "Run a main method on the build's class path, in a copy of the project, and get its output and exit code.",
  effect: "daemon",
  ...runsCode,
  input: {
    symbol: text.optional().describe("The class; default the only one with a main"),
    args: z.array(z.string().max(limits.argumentLength)).optional(),
    stdin: z.string().max(limits.stdinBytes).optional(),
    ...runOptions,
  },
  output: runShape.extend({
    exitCode: z.number().nullable(),
    output: z.string(),
    exception: z.object({ message: z.string(), frames: z.array(frameShape) }).optional(),
  }),
  run: async (given, daemon) => {
    const { symbol, args = [], stdin } = given;
    const run = await awaitedRun(daemon, given, async (view) => ({ ...(await chooseMain(view, symbol)), args, stdin }));
    const { order, program } = run;
    if (!("main" in order)) throw new Failure("invalid_arguments", `${run.id} is a run of java_test.`);
    const { exitCode = null, fault } = program ?? {};
    const output = program?.output() ?? "";
    const state = run.isRunning
      ? "is still running"
      : run.failure
        ? "was cancelled"
        : `ended with exit code ${exitCode}`;
    return {
      data: () => ({
        ...runData(run, exitCode !== 0),
        exitCode,
        output,
        exception: fault && { message: fault.message, frames: fault.frames },
      }),
      text: () =>
        [
          `${order.main} ${state} (${run.seconds.toFixed(1)} s)`,
          ...(output ? [output.trimEnd()] : []),
          ...(fault ? ["Uncaught:", faultText(fault)] : []),
          ...closingLines(run),
        ].join("\n"),
    };
  },
});
