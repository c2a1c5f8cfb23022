import * as z from "zod";
import { count } from "../base/words.js";
import type { Severity } from "../compile/problem.js";
import { diagnose, type Diagnosis } from "../java/build/diagnostics.js";
import { paging, text } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { page, pageOf } from "./kit/pages.js";
import { problemsText } from "./kit/problem-text.js";
import { diagnosticData, diagnosticShape } from "./kit/shapes.js";

const severities = ["error", "warning", "info"] as const;

export const diagnostics = defineTool({
  name: "java_diagnostics",
  description:
    "Does it compile? Lists javac's errors for the whole project, much faster than a build. Call it after editing.",
  needs: "errors",
  input: {
    file: text.optional().describe("Only this file or folder"),
    severity: z.enum(severities).optional().describe("The mildest to list; default error"),
    onlyNew: z.boolean().optional().describe("Hide what the first build already had"),
    ...paging,
  },
  output: pageOf(diagnosticShape).extend({
    fixed: z.number().optional(),
    preexisting: z.number().optional(),
    judges: z.array(z.string()),
  }),
  run: async (args, view) => {
    const { file, severity = "error", onlyNew = false } = args;
    const diagnosis = await diagnose(view, { file, severity, onlyNew });
    const { problems, since, judges } = diagnosis;
    return {
      data: () => {
        const slice = page(problems, args);
        const items = slice.items.map((problem) => diagnosticData(view.root, problem));
        return { ...slice, items, fixed: since?.fixed, preexisting: since?.old, judges };
      },
      text: () => problemsText(headingOf(diagnosis, severity), problems, args),
    };
  },
});

function headingOf({ scope, problems, since, files: checked, judges }: Diagnosis, mildest: Severity): string {
  const counts = severities.slice(0, severities.indexOf(mildest) + 1).map((severity) => {
    const noun = `${since ? "new " : ""}${severity === "info" ? "note" : severity}`;
    return count(problems.filter((problem) => problem.severity === severity).length, noun);
  });
  const files = new Set(problems.map(({ path }) => path)).size;
  const where =
    files > 0
      ? ` in ${count(files, "file")}`
      : scope
        ? ""
        : ` (${count(checked, "file")} compiled${judges.length > 0 ? ` by ${judges.join(", ")}` : ""})`;
  const history = since ? `; since the first build, ${since.fixed} fixed and ${since.old} still there` : "";
  return `${scope ? `${scope}: ` : ""}${counts.join(", ")}${where}${history}`;
}
