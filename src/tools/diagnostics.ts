import * as z from "zod";
import { Failure } from "../base/errors.js";
import { count } from "../base/words.js";
import type { Severity } from "../compile/problem.js";
import { diagnose, scopeOf, type Diagnosis, type DiagnosticsQuery } from "../java/build/diagnostics.js";
import { deprecationsIn } from "../java/dependencies/deprecations.js";
import type { ErrorsView } from "../session/view.js";
import { deprecationAnswer, deprecationShape } from "./dependencies/deprecation-answer.js";
import { paging, text, type Paging } from "./kit/arguments.js";
import { defineTool, type Answer } from "./kit/define.js";
import { page, pageOf, type Page } from "./kit/pages.js";
import { problemsText } from "./kit/problem-text.js";
import { diagnosticData, diagnosticShape } from "./kit/shapes.js";

const severities = ["error", "warning", "info"] as const;

export const diagnostics = defineTool({
  name: "java_diagnostics",
  description:
    "Does it compile? Lists javac's errors for the whole project, much faster than a build. Call it after editing.",
  needs: "nothing",
  input: {
    file: text.optional().describe("Only this file or folder"),
    severity: z.enum(severities).optional().describe("The mildest to list; default error"),
    onlyNew: z.boolean().optional().describe("Hide what the first build already had"),
    category: z.enum(["deprecation"]).optional(),
    ...paging,
  },
  output: pageOf(diagnosticShape).extend({
    fixed: z.number().optional(),
    preexisting: z.number().optional(),
    judges: z.array(z.string()),
    members: z.array(deprecationShape).optional(),
  }),
  run: (args, { workspace, call }) => {
    const { file, severity = "error", onlyNew = false, category } = args;
    if (category === undefined)
      return workspace.use("errors", call, (view) => problemsAnswer(view, { file, severity, onlyNew }, args));
    if (onlyNew)
      throw new Failure("invalid_arguments", "onlyNew does not go with category. Give severity=warning instead.");
    return workspace.use("classes", call, async (view) => {
      const scope = scopeOf(view, file);
      const answer = deprecationAnswer(view.root, scope, await deprecationsIn(view, scope), args);
      const judges = (await view.compileResult()).jdks.map((major) => `javac ${major}`);
      return { ...answer, data: () => ({ ...answer.data(), judges }) };
    });
  },
});

type Data = Page<z.input<typeof diagnosticShape>> & { fixed?: number; preexisting?: number; judges: string[] };

async function problemsAnswer(view: ErrorsView, query: DiagnosticsQuery, args: Paging): Promise<Answer<Data>> {
  const diagnosis = await diagnose(view, query);
  const { problems, since, judges } = diagnosis;
  return {
    data: () => {
      const slice = page(problems, args);
      const items = slice.items.map((problem) => diagnosticData(view.root, problem));
      return { ...slice, items, fixed: since?.fixed, preexisting: since?.old, judges };
    },
    text: () => problemsText(headingOf(diagnosis, query.severity), problems, args),
  };
}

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
