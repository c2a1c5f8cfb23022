import * as z from "zod";
import { groupBy } from "../../base/collections.js";
import { count, some } from "../../base/words.js";
import { endpointText } from "../../java/application/endpoints.js";
import { symbolFor } from "../../java/application/model/places.js";
import { endpointsTouchedBy } from "../../java/application/reach.js";
import type { Problem } from "../../compile/problem.js";
import { configuresTheBuild, stageBaseBuild, type BuildChanges } from "../../java/impact/build-changes.js";
import { changesSince } from "../../java/impact/changes.js";
import { affectedByChanges } from "../../java/impact/index.js";
import { errorsSince } from "../../java/impact/new-errors.js";
import { reviewOf, type Reviewed } from "../../java/impact/review.js";
import type { Draft } from "../../session/draft.js";
import { movesText, moveShape } from "../dependencies/upgrade-answer.js";
import { paging, text } from "../kit/arguments.js";
import { defineTool } from "../kit/define.js";
import { listAnswer, pageOf } from "../kit/pages.js";
import { problemsText } from "../kit/problem-text.js";
import { diagnosticData, diagnosticShape, lineNumber, useData, useShape } from "../kit/shapes.js";
import { affectedData, affectedLine, affectedShape, describeAffected } from "./affected.js";

const [mostCallers, mostErrors, mostEndpoints] = [50, 15, 20];

const memberShape = z.object({
  symbol: z.string(),
  kind: z.string(),
  change: z.enum(["added", "removed", "changed"]),
  path: z.string(),
  line: z.number().optional(),
  apiBreak: z.string().optional(),
  movedTo: z.string().optional(),
  movedFrom: z.string().optional(),
  gainedAnnotations: z.array(z.string()).optional(),
  totalCallers: z.number().optional(),
  callers: z.array(useShape).optional(),
});

function brief(symbol: string): string {
  return symbol.replace(/^(\p{Ll}[^.#]*\.)+/u, "");
}

function changeText({ symbol, change, movedTo, movedFrom }: Reviewed): string {
  if ((movedTo ?? movedFrom) === undefined) return `${change} ${brief(symbol)}`;
  const [from, to] = [movedFrom ?? symbol, movedTo ?? symbol];
  return brief(from) === brief(to)
    ? `moved ${from} to ${to}`
    : `moved ${brief(from)} to ${brief(to).replace(/#.*/, "")}`;
}

function memberText(member: Reviewed): string {
  const { change, line, apiBreak, callers = [] } = member;
  const places = some(
    callers.map((use) => `${use.path.replace(/.*\//, "")}:${lineNumber(use)} ${use.member}`),
    4,
  );
  return [
    `${line === undefined ? "" : `${line + 1} `}${changeText(member)}${apiBreak ? ` BREAKS API${apiBreak === change ? "" : `: ${apiBreak}`}` : ""}`,
    ...(callers.length > 0 ? [`    ${count(callers.length, "use")} outside the diff: ${places}`] : []),
  ].join("\n");
}

export const impact = defineTool({
  name: "java_impact",
  description:
    "Review a branch or the uncommitted changes: the members added, removed and changed, breaks of the public API, callers outside the diff, new compile errors and the tests to run.",
  needs: "nothing",
  input: { base: text.optional().describe("Changes count from this git revision; default HEAD"), ...paging },
  output: pageOf(memberShape).extend({
    apiBreaks: z.number(),
    endpoints: z.array(z.object({ method: z.string(), route: z.string(), symbol: z.string(), cause: z.string() })),
    newErrors: z.array(diagnosticShape),
    otherFiles: z.array(z.string()),
    libraries: z.array(moveShape),
    levels: z.array(z.object({ sourceSet: z.string(), from: z.number(), to: z.number() })),
    tests: z.array(affectedShape),
    integrationTests: z.array(z.string()),
    command: z.string().nullable(),
  }),
  run: async (args, { workspace, config, call }) => {
    const { members, errors, others, affected, tests, endpoints, changesBuild } = await workspace.use(
      "classes",
      call,
      async (view) => {
        const { problems, caveats } = await view.compileResult();
        for (const caveat of caveats) view.warn("not_compiled", caveat);
        const changes = await changesSince(view, args.base);
        const affected = describeAffected(view, await affectedByChanges(view, changes));
        const errors = problems.filter(({ severity }) => severity === "error");
        const tests = affected.tests.map(affectedData);
        const endpoints = await endpointsTouchedBy(view, changes.members);
        const { others } = changes;
        const changesBuild = others.some((path) => configuresTheBuild(view, path));
        return { members: await reviewOf(view, changes), errors, others, affected, tests, endpoints, changesBuild };
      },
    );
    const compareWithBase = async (draft: Draft): Promise<[BuildChanges | undefined, Problem[]]> => [
      changesBuild ? await stageBaseBuild(draft, args.base) : undefined,
      errors.length > 0 ? await errorsSince(draft, args.base, errors) : [],
    ];
    const [{ libraries = [], levels = [] } = {}, newErrors] =
      changesBuild || errors.length > 0
        ? await workspace.use(errors.length > 0 ? "draft" : "buildDraft", call, compareWithBase)
        : [undefined, []];
    const ofBuild = [
      ...(libraries.length > 0 ? [count(libraries.length, "library moved", "libraries moved")] : []),
      ...(levels.length > 0 ? ["the Java level changed"] : []),
    ];
    // The text shows a move once, and only names the members that gained no more than an annotation.
    const arrived = new Set(members.map(({ movedTo }) => movedTo));
    const annotated = members.filter(({ gainedAnnotations, apiBreak }) => gainedAnnotations && !apiBreak);
    const once = members.filter(({ change, symbol }) => !(change === "added" && arrived.has(symbol)));
    const kinds = groupBy(once, ({ change, movedTo, movedFrom }) => ((movedTo ?? movedFrom) ? "moved" : change));
    const tally = (["added", "removed", "changed", ...(kinds.has("moved") ? (["moved"] as const) : [])] as const).map(
      (kind) => `${kinds.get(kind)?.length ?? 0} ${kind}`,
    );
    const gains = groupBy(annotated, ({ gainedAnnotations }) => gainedAnnotations!.map((name) => `@${name}`).join(" "));
    const apiBreaks = members.filter(({ apiBreak }) => apiBreak).length;
    const old = errors.length > newErrors.length ? ` (${errors.length - newErrors.length} more at the base too)` : "";
    const { command, integrationTests } = affected;
    const { root } = config;
    return listAnswer(members, args, {
      heading: `Since ${args.base ?? "HEAD"}: ${[tally.join(", "), ...ofBuild].join("; ")}; ${count(apiBreaks, "API break")}; ${count(newErrors.length, "new error")}${old}; ${affected.tally}`,
      group: ({ path }) => path,
      line: memberText,
      inText: once.filter((each) => !annotated.includes(each)),
      notes: [
        ...[...gains].map(
          ([names, all]) => `${all.length} gained only ${names}: ${some(all.map(({ symbol }) => brief(symbol)))}`,
        ),
        ...(endpoints.length > 0
          ? [
              `Touches ${count(endpoints.length, "endpoint")}: ${some([...new Set(endpoints.map(({ endpoint }) => endpointText(endpoint)))], mostEndpoints)}`,
            ]
          : []),
        ...(libraries.length > 0 ? [`Libraries:${movesText(libraries, 20)}`] : []),
        ...[...groupBy(levels, ({ from, to }) => `${from} to ${to}`)].map(
          ([change, all]) => `Java level: ${change}, in ${some(all.map(({ sourceSet }) => sourceSet))}`,
        ),
        ...(others.length > 0 ? [`Other files: ${some(others)}`] : []),
        ...(newErrors.length > 0 ? [problemsText("New errors:", newErrors.slice(0, mostErrors), {})] : []),
        ...(tests.length > 0 && !affected.isAll
          ? [`Tests: ${some(affected.tests.map(affectedLine(affected.tests)), 10)}`]
          : []),
        ...affected.notes.filter((note) => note.length < 400),
      ],
      item: ({ callers, line, ...rest }) => ({
        ...rest,
        line: line === undefined ? undefined : line + 1,
        totalCallers: callers?.length,
        callers: callers?.slice(0, mostCallers).map(useData),
      }),
      extra: {
        apiBreaks,
        endpoints: endpoints.map(({ endpoint: { method, route, handler }, cause }) => ({
          method,
          route,
          symbol: symbolFor(handler),
          cause,
        })),
        newErrors: newErrors.map((each) => diagnosticData(root, each)),
        otherFiles: others,
        libraries,
        levels,
        tests,
        integrationTests,
        command,
      },
    });
  },
});
