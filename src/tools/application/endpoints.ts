import { isAbsolute } from "node:path";
import * as z from "zod";
import { groupBy } from "../../base/collections.js";
import { count, some } from "../../base/words.js";
import { isUnder } from "../../files/source-roots.js";
import {
  endpointsOf,
  endpointText,
  parseRequest,
  routeRequest,
  type Endpoints,
} from "../../java/application/endpoints.js";
import { conditionsText } from "../../java/application/model/conditions.js";
import type { Endpoint } from "../../java/application/model/endpoints.js";
import { briefFor, lineOf, placeOf, spanOf, symbolFor } from "../../java/application/model/places.js";
import { typeOf, warnOfBrokenFiles } from "../../java/application/model/program.js";
import { fileRangeOf } from "../../java/symbols/findings.js";
import type { Sources } from "../../session/sources.js";
import { paging, text } from "../kit/arguments.js";
import { defineTool } from "../kit/define.js";
import { listAnswer, pageOf } from "../kit/pages.js";
import { locatedData, locatedShape } from "../kit/shapes.js";
import { warnOfGaps } from "./gaps.js";

const endpointShape = locatedShape.extend({
  method: z.string(),
  route: z.string(),
  symbol: z.string(),
  type: z.string(),
  http: z.boolean(),
  demands: z.array(z.string()).optional(),
  conditions: z.array(z.string()),
  application: z.string(),
});

export const endpoints = defineTool({
  name: "java_endpoints",
  description: "List HTTP routes with their handlers, schedules and listeners.",
  needs: "bindings",
  input: {
    request: text.optional().describe("Like GET /api/owners/7"),
    path: text.optional().describe("A file, folder or /route"),
    ...paging,
  },
  output: pageOf(endpointShape).extend({ notes: z.array(z.string()) }),
  run: async (args, view) => {
    const request = args.request === undefined ? undefined : parseRequest(args.request);
    const isKept = filterOf(view, args.path);
    const found = await endpointsOf(view);
    const routing = request && routeRequest(found, request);
    const listed = (routing?.winners ?? found.all).filter(isKept);
    if (found.program) warnOfBrokenFiles(view, found.program);
    warnOfGaps(view, found.gaps);
    const placeFor = ({ handler, heir }: Endpoint): ReturnType<typeof placeOf> => placeOf(handler, heir);
    const twins = groupBy(found.all, endpointText);
    const line = (each: Endpoint): string => {
      const isTwin = twins
        .get(endpointText(each))!
        .some((other) => other !== each && other.application.name === each.application.name);
      return [
        endpointText(each),
        briefFor(each.handler),
        lineOf(view, placeFor(each)),
        typeOf(each.handler) === each.heir || each.heir.path === undefined ? "" : `in ${briefFor(each.heir)}`,
        (isTwin || request
          ? each.http?.demands
          : each.http?.demands.filter((one) => /^(params|headers)=/.test(one))
        )?.join(" "),
        conditionsText(each.conditions),
      ]
        .filter(Boolean)
        .join("  ");
    };
    const notes = found.all.length === 0 ? [] : notesOf(view, found);
    if (routing?.undecided.length)
      view.warn(
        "partial_answer",
        `These may match too, which depends on a placeholder or a pattern: ${some(routing.undecided.map(line), 5)}.`,
      );
    if (routing && listed.length === 0 && routing.near.length > 0)
      notes.unshift(
        `With another method or query: ${some(
          routing.near.map((each) => [endpointText(each), ...each.http!.params].join(" ")),
          8,
        )}.`,
      );
    if (request?.method && listed.length > new Set(listed.map(({ application }) => application.module)).size)
      notes.unshift("The first one whose conditions and demands are met wins.");
    const routes = listed.filter(({ http }) => http).length;
    const others = listed.length > routes ? ` and ${count(listed.length - routes, "other entry point")}` : "";
    const heading = !found.program
      ? "No endpoints: the project uses neither Spring, JAX-RS nor servlets."
      : request
        ? `${args.request!.trim()}: ${count(listed.length, "handler")}`
        : `${count(routes, "route")}${others}`;
    const hasSeveral = new Set(found.all.map(({ application }) => application.module)).size > 1;
    return listAnswer(listed, args, {
      heading,
      group: hasSeveral ? ({ application }) => application.module.name : undefined,
      line,
      notes,
      item: (each) => ({
        ...locatedData(fileRangeOf(spanOf(view, placeFor(each)))),
        method: each.method,
        route: each.route,
        symbol: symbolFor(each.handler),
        type: each.heir.name,
        http: each.http !== undefined,
        demands: each.http?.demands,
        conditions: each.conditions.map((one) => one.text),
        application: each.application.name,
      }),
      extra: { notes },
    });
  },
});

function filterOf(view: Sources, path: string | undefined): (endpoint: Endpoint) => boolean {
  if (path === undefined) return () => true;
  if (path.startsWith("/") && !(isAbsolute(path) && isUnder(view.root, path)))
    return ({ route }) => `${route}/`.startsWith(path.replace(/\/?$/, "/"));
  const folder = view.existingPath(path) || ".";
  return ({ handler, heir, through }) =>
    [handler, heir, ...through].some((each) => isUnder(folder, typeOf(each).path ?? "../"));
}

function notesOf(view: Sources, { bases, placeholders, all }: Endpoints): string[] {
  const served = new Set(all.flatMap(({ http, application }) => (http ? application.module : [])));
  const prefixes = [...bases].flatMap(([module, settings]) =>
    (served.has(module) ? settings : []).map((each) => {
      const where = [served.size > 1 && `in ${module.name}`, each.profile && `with the profile ${each.profile}`].filter(
        Boolean,
      );
      return `${["Served under", each.value, ...where].join(" ")} (${each.key}, ${lineOf(view, each)}).`;
    }),
  );
  return [
    ...prefixes,
    ...(placeholders.length > 0 ? [`Placeholders: ${some(placeholders, 8)}. The environment may override them.`] : []),
    "Routes that libraries bring, such as /error or /actuator, are not listed.",
  ];
}
