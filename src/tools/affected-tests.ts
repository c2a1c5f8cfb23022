import { z } from "zod";
import { count, some } from "../base/words.js";
import { affectedBy } from "../java/impact/index.js";
import { locate } from "../java/symbols/locate.js";
import { paging, pointerOf, target } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { listAnswer, pageOf } from "./kit/pages.js";
import { declarationData, declarationShape } from "./kit/shapes.js";

export const affectedTests = defineTool({
  name: "java_affected_tests",
  description:
    "Which tests should I run? Lists the JUnit and TestNG classes that can reach a symbol, or with no arguments the uncommitted changes, and the Maven or Gradle command for just those.",
  effect: "read",
  input: { ...target, ...paging },
  output: pageOf(declarationShape).extend({
    totalTests: z.number(),
    command: z.string().nullable(),
    changedFiles: z.array(z.string()),
  }),
  run: async (args, view) => {
    const pointer = pointerOf(args);
    const located = Object.values(pointer).some((value) => value !== undefined)
      ? await locate(view, pointer)
      : undefined;
    const { tests, total, commands, changed, opaque, isWidened } = await affectedBy(view, located);
    const command = commands.join(" && ") || null;
    const subject = located?.label ?? `${count(changed.length, "changed file")}`;
    const notes = [
      ...(opaque.length > 0 ? [`Whole modules are included for ${some(opaque, 3)}.`] : []),
      ...(isWidened ? ["The reach is wide, so far tests are included for naming an affected type."] : []),
      ...(command ? [`Run: ${command}`] : tests.length > 0 ? ["No Maven or Gradle build holds these tests."] : []),
      "Not followed: reflection, and calls that only configuration makes.",
    ];
    return listAnswer(tests, args, {
      heading: `${subject}: ${tests.length} of ${count(total, "test class", "test classes")} affected`,
      line: ({ symbol }) => symbol,
      notes,
      item: declarationData,
      extra: { totalTests: total, command, changedFiles: changed },
    });
  },
});
