import * as z from "zod";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { changedSince } from "../../files/revisions.js";
import { chooseTests } from "../../java/runs/tests.js";
import { inOrder, runInOf, symbolOfTest, type Run, type TestResult } from "../../run/context/run.js";
import { listOf, paging, text, type Paging } from "../kit/arguments.js";
import { defineTool, type Answer, type ToolContext } from "../kit/define.js";
import { page } from "../kit/pages.js";
import { coverageShape } from "./coverage.js";
import { frameShape } from "./frames.js";
import { awaitedRun, findingsIn, runData, runOptions, runsCode, runShape } from "./kit.js";
import { mutantsData, mutantsShape } from "./mutants.js";
import { testText } from "./test-text.js";

export const failureShape = z.object({
  symbol: z.string(),
  label: z.string().optional(),
  path: z.string().optional(),
  line: z.number().optional(),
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
  /** The class that was run, if that is not `className`: a suite, or a class that inherits a nested class. */
  runIn: z.string().optional(),
  outcome: z.enum(["passed", "failed", "skipped"]),
  ms: z.number(),
});

export const testShape = runShape.extend({
  ranBy: z.enum(["direct", "maven", "gradle"]),
  ranByReason: z.string().optional(),
  skippedChecks: z.array(z.string()).optional(),
  passed: z.number(),
  failed: z.number(),
  skipped: z.number(),
  failures: z.array(failureShape),
  nextOffset: z.number().nullable(),
  selection: z.string().optional(),
  coverage: coverageShape.optional(),
  mutants: mutantsShape.optional(),
  results: z.array(resultShape).optional(),
});

export function failureData(result: TestResult): z.input<typeof failureShape> {
  return { symbol: symbolOfTest(result), label: result.label, ...result.declaredAt, ...result.fault! };
}

function resultData(result: TestResult): z.input<typeof resultShape> {
  const { label, type, outcome, ms } = result;
  return { symbol: symbolOfTest(result), label, className: type, runIn: runInOf(result), outcome, ms };
}

/** The results to put into the error of a run that ended early. */
function resultsSoFar(run: Run, each: boolean | undefined): object {
  const results = inOrder(run.results);
  const failures = results.filter(({ fault }) => fault).slice(0, limits.defaultPageItems);
  return {
    ranBy: run.ranBy?.tool ?? "direct",
    failures: failures.map(failureData),
    results: each ? results.map(resultData) : undefined,
  };
}

export function testAnswer(
  run: Run,
  daemon: ToolContext,
  args: Paging & { each?: boolean },
): Answer<z.input<typeof testShape>> {
  const { order, coverage } = run;
  if (!("steps" in order)) throw new Failure("invalid_arguments", `${run.id} is no run of java_test.`);
  const findings = findingsIn(run, daemon);
  return {
    data: () => {
      const results = inOrder(run.results);
      const { items, nextOffset } = page(
        results.filter(({ fault }) => fault),
        args,
      );
      return {
        ...runData(run, run.count("failed") > 0),
        ...findings.data,
        ranBy: run.ranBy?.tool ?? "direct",
        ranByReason: run.ranBy?.reason,
        skippedChecks: run.ranBy || run.skippedChecks.length === 0 ? undefined : run.skippedChecks,
        passed: run.count("passed"),
        failed: run.count("failed"),
        skipped: run.count("skipped"),
        failures: items.map(failureData),
        nextOffset,
        selection: order.reason,
        coverage,
        mutants: run.mutants && mutantsData(run.mutants),
        results: args.each ? results.map(resultData) : undefined,
      };
    },
    text: () => testText(run, args, args.each ?? false, findings.lines),
  };
}

export const test = defineTool({
  name: "java_test",
  description:
    "Run JUnit or TestNG tests as the build would, but much sooner. By default, those that the uncommitted changes affect.",
  needs: "nothing",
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
    mutate: z
      .union([z.boolean(), listOf(text)])
      .optional()
      .describe(
        "true: put small faults into the changed lines, and list those that no test notices. Or name files or symbols",
      ),
    via: z.enum(["auto", "direct", "build"]).optional().describe("build: by Maven or Gradle"),
    each: z.boolean().optional().describe("List every test's outcome"),
    ...runOptions,
    ...paging,
  },
  output: testShape,
  run: async (args, daemon) => {
    if (args.tests?.length === 0) throw new Failure("invalid_arguments", "tests is empty. Name some, or leave it out.");
    if (args.coverage && args.watch?.length)
      throw new Failure("invalid_arguments", "A watch adds code, which coverage would count. Ask for one of them.");
    if (Array.isArray(args.mutate) && args.mutate.length === 0)
      throw new Failure("invalid_arguments", "mutate is empty. Name files or symbols, or give true.");
    const [needsDirect, second] = (["mutate", "coverage", "watch", "onThrow", "profile"] as const).filter(
      (name) => [args[name]].flat()[0],
    );
    if (needsDirect === "mutate" && second)
      throw new Failure("invalid_arguments", `mutate and ${second} need a run each. Ask for one of them.`);
    if (needsDirect && args.via === "build")
      throw new Failure("invalid_arguments", `${needsDirect} works only in a direct run, so not with via=build.`);
    const asksTool = args.via !== "build" || !args.all || args.tests !== undefined || args.failed === true;
    const isDefault = !(args.tests ?? args.runId) && !(args.all || args.failed || args.cancel || needsDirect);
    const run =
      (isDefault && (await runOfNothing(daemon, args.base))) ||
      (await awaitedRun(
        daemon,
        { ...args, asksTool },
        (view, project) => chooseTests(view, project, { ...args, needsDirect }),
        (broken) => resultsSoFar(broken, args.each),
      ));
    if (!run.isRunning && !run.failure && run.results.length === 0)
      daemon.call.warnings.add("nothing_tested", "Nothing was tested.");
    return testAnswer(run, daemon, args);
  },
});

/**
 * The default choice is empty if git sees no change and no test has run in this root, since no class can then be due. That
 * is known without the import, which a first call would otherwise wait for.
 */
async function runOfNothing({ runs, config }: ToolContext, base = "HEAD"): Promise<Run | undefined> {
  if (runs.history.records.firstCommit !== undefined || runs.history.failures.length > 0) return undefined;
  const isChanged = (await changedSince(config.root, base)).length > 0;
  return isChanged ? undefined : runs.none(`Nothing has changed since ${base}.`);
}
