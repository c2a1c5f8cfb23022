import { basename } from "node:path";
import { configOf, deadlineOf, type SettingFlags } from "../common/options.js";
import { toolNamed } from "../common/tool-arguments.js";
import { ask, linkTo, noteEnclosingBuild } from "../daemons/ask.js";
import { brokenOff, writeJunit, type TestCase } from "../reports/junit.js";
import { readScript } from "../script/file.js";
import { takeStep, type Ask, type StepData } from "../script/step.js";
import { namesIn } from "../script/values.js";

export interface ScriptOptions extends SettingFlags {
  root?: string;
  junit?: string;
  timeout?: string;
}

/** Exit code 0 promises that every step passed, so a step that could not be decided exits with 2. */
export async function script(file: string, options: ScriptOptions): Promise<void> {
  const cases: TestCase[] = [];
  try {
    for await (const each of stepsOf(file, options)) {
      cases.push(each);
      console.log(linesOf(each));
    }
  } catch (error) {
    writeJunit(options.junit, [...cases, ...brokenOff(error)]);
    throw error;
  }
  writeJunit(options.junit, cases);
  const tally = (label: string): number => cases.filter((each) => labelOf(each) === label).length;
  const [passed, failed, unsure, skipped] = ["ok", "FAIL", "UNSURE", "skip"].map(tally);
  console.error(`${passed} passed, ${failed} failed, ${unsure} could not tell, ${skipped} skipped`);
  process.exitCode = failed ? 1 : unsure ? 2 : 0;
}

async function* stepsOf(file: string, options: ScriptOptions): AsyncGenerator<TestCase> {
  const { name: className = basename(file), steps } = readScript(file);
  const deadline = deadlineOf(options.timeout);
  const endsAt = Date.now() + Number(options.timeout ?? Infinity) * 1000;
  const config = configOf(options.root, options);
  noteEnclosingBuild(config);
  const link = linkTo(config, "json", deadline);
  const known = await link.tools(deadline);
  const tools = steps.map(({ tool }) => toolNamed(known, tool));
  const call: Ask = async (tool, args) => (await ask(link, tool, args, deadline)).structuredContent as StepData;
  const values = new Map<string, unknown>();
  let hasFailed = false;
  for (const [index, step] of steps.entries()) {
    const tool = tools[index]!;
    // After a failure, steps that write are skipped, since the failed step may have checked their precondition.
    const isHeld: boolean =
      hasFailed && ![undefined, null, false].includes(step.arguments.apply as boolean | undefined);
    const isSkipped: boolean = isHeld || namesIn([step.arguments, step.expect]).some((name) => !values.has(name));
    const began = performance.now();
    for (const name of isSkipped ? Object.keys(step.save) : []) values.delete(name);
    const problem: TestCase["problem"] = isSkipped ? undefined : await takeStep(step, tool, values, call, endsAt);
    hasFailed ||= problem !== undefined;
    const ms = Math.round(performance.now() - began);
    yield { className, name: step.name ?? `${index + 1}. ${tool.name}`, ms, isSkipped, problem };
  }
}

function labelOf({ isSkipped, problem }: TestCase): string {
  return isSkipped ? "skip" : !problem ? "ok" : problem.kind === "failure" ? "FAIL" : "UNSURE";
}

function linesOf(each: TestCase): string {
  const said = [each.problem?.message, each.problem?.details].filter(Boolean).join("\n");
  return [`${labelOf(each).padEnd(6)} ${each.name.replace(/\p{Cc}/gu, " ")}`, said && said.replace(/^/gm, "       ")]
    .filter(Boolean)
    .join("\n");
}
