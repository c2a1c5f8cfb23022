import { z } from "zod";
import { Failure } from "../../base/errors.js";
import { chooseTests } from "../../java/runs/tests.js";
import { symbolOfTest, type Run } from "../../workspace/runs/run.js";
import type { Workspace } from "../../workspace/workspace.js";
import { listOf, paging, text, type Paging } from "../kit/arguments.js";
import { defineTool, type Answer } from "../kit/define.js";
import { page } from "../kit/pages.js";
import { frameShape } from "./frames.js";
import { awaitedRun, findingsIn, runData, runOptions, runsCode, runShape } from "./kit.js";
import { testText } from "./test-text.js";

const failureShape = z.object({
  symbol: z.string(),
  label: z.string().optional(),
  type: z.string(),
  message: z.string(),
  expected: z.string().optional(),
  actual: z.string().optional(),
  frames: z.array(frameShape),
  output: z.string(),
});

const resultShape = z.object({
  symbol: z.string(),
  label: z.string().optional(),
  className: z.string(),
  outcome: z.enum(["passed", "failed", "skipped"]),
  ms: z.number(),
});

const coverageShape = z.object({
  isOfChanges: z.boolean(),
  files: z.array(
    z.object({ path: z.string(), lines: z.number(), missed: z.array(z.number()), partly: z.array(z.number()) }),
  ),
});

export const testShape = runShape.extend({
  passed: z.number(),
  failed: z.number(),
  skipped: z.number(),
  failures: z.array(failureShape),
  nextOffset: z.number().nullable(),
  selection: z.string().optional(),
  coverage: coverageShape.optional(),
  results: z.array(resultShape).optional(),
});

export function testAnswer(
  run: Run,
  workspace: Workspace,
  args: Paging & { each?: boolean },
): Answer<z.input<typeof testShape>> {
  const { order, results, coverage } = run;
  if (!("steps" in order)) throw new Failure("invalid_arguments", `${run.id} is no run of java_test.`);
  const findings = findingsIn(run, workspace);
  return {
    data: () => {
      const { items, nextOffset } = page(
        results.filter(({ fault }) => fault),
        args,
      );
      return {
        ...runData(run, run.count("failed") > 0),
        ...findings.data,
        ...{ passed: run.count("passed"), failed: run.count("failed"), skipped: run.count("skipped") },
        failures: items.map((each) => ({ symbol: symbolOfTest(each), label: each.label, ...each.fault! })),
        ...{ nextOffset, selection: order.reason, coverage },
        results: args.each
          ? results.map((each) => ({
              symbol: symbolOfTest(each),
              label: each.label,
              className: each.type,
              outcome: each.outcome,
              ms: each.ms,
            }))
          : undefined,
      };
    },
    text: () => testText(run, args, args.each ?? false, findings.lines),
  };
}

export const test = defineTool({
  name: "java_test",
  description:
    "Run JUnit or TestNG tests as the build would, but much sooner. By default, those that the uncommitted changes affect.",
  effect: "daemon",
  ...runsCode,
  input: {
    tests: listOf(text).optional().describe("Like OrderTest, OrderTest#sums, com.acme or *Parser*"),
    all: z.boolean().optional(),
    failed: z.boolean().optional().describe("Those that failed when they last ran"),
    base: text.optional().describe("Changes count from this git revision; default HEAD"),
    coverage: z
      .union([z.boolean(), z.enum(["changed", "files"])])
      .optional()
      .describe("true: the changed lines that no test reached, or without any, each file's"),
    each: z.boolean().optional().describe("List every test's outcome"),
    ...runOptions,
    ...paging,
  },
  output: testShape,
  run: async (args, daemon) => {
    if (args.tests?.length === 0) throw new Failure("invalid_arguments", "tests is empty. Name some, or leave it out.");
    if (args.coverage && args.watch?.length)
      throw new Failure("invalid_arguments", "A watch adds code, which coverage would count. Ask for one of them.");
    const run = await awaitedRun(daemon, args, (view) => chooseTests(view, args));
    if ("steps" in run.order && run.order.steps.length === 0)
      daemon.call.warnings.add("nothing_tested", "Nothing was tested.");
    return testAnswer(run, daemon.workspace, args);
  },
});
