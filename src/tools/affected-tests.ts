import * as z from "zod";
import { Failure } from "../base/errors.js";
import { count } from "../base/words.js";
import { affectedByTarget, testsToList } from "../java/impact/index.js";
import { locate } from "../java/symbols/locate.js";
import { paging, pointerOf, target, text } from "./kit/arguments.js";
import { defineTool, type ToolArguments } from "./kit/define.js";
import { listAnswer, pageOf } from "./kit/pages.js";
import { affectedData, affectedLine, affectedShape, describeAffected } from "./runs/affected.js";

function hasTarget(args: ToolArguments<typeof target>): boolean {
  return Object.values(pointerOf(args)).some((value) => value !== undefined);
}

export const affectedTests = defineTool({
  name: "java_affected_tests",
  description:
    "List the test classes that a symbol, or by default the uncommitted changes, can break, and the Maven or Gradle command for them.",
  needs: "classes",
  input: { ...target, base: text.optional().describe("Changes count from this git revision; default HEAD"), ...paging },
  output: pageOf(affectedShape).extend({
    totalTests: z.number(),
    command: z.string().nullable(),
    changedFiles: z.array(z.string()),
    integrationTests: z.array(z.string()),
  }),
  run: async (args, view) => {
    if (hasTarget(args) && args.base !== undefined)
      throw new Failure("invalid_arguments", "Give a target or base, not both.");
    const located = hasTarget(args) ? await locate(view, pointerOf(args)) : undefined;
    const affected = await (located ? affectedByTarget(view, located) : testsToList(view, args.base));
    const { tests, isAll, tally, notes, command, integrationTests } = describeAffected(view, affected);
    const isGuessed = tests.length === 0 || tests.some(({ chosenBy }) => chosenBy === "static");
    return listAnswer(tests, args, {
      heading: `${located?.label ?? count(affected.changed.length, "changed file")}: ${tally}`,
      line: affectedLine(tests),
      inText: isAll && args.limit === undefined ? [] : tests,
      notes: [...notes, ...(located && isGuessed ? ["Without a record, reflection is not followed."] : [])],
      item: affectedData,
      extra: { totalTests: affected.total, command, changedFiles: affected.changed, integrationTests },
    });
  },
});
