import * as z from "zod";
import { Failure } from "../base/errors.js";
import { limits } from "../base/limits.js";
import { count } from "../base/words.js";
import { isUnder } from "../files/source-roots.js";
import { hasFramework } from "../java/application/model/program.js";
import { compareRanges, useOf, type Use } from "../java/symbols/findings.js";
import { locate, type Pointer } from "../java/symbols/locate.js";
import { lastSegment, parseSymbolName } from "../java/symbols/symbol-name.js";
import type { Mention } from "../java/uses/mentions.js";
import { mentionsOutsideJava } from "../java/uses/outside-java.js";
import { propertyOf } from "../java/uses/query-methods.js";
import { findReferences } from "../java/uses/references.js";
import { unresolvedUses } from "../java/uses/unresolved.js";
import { useKinds } from "../jdtls/facts.js";
import type { Binder } from "../session/resolver.js";
import { keyAnswer, mentionsAnswer } from "./application/references.js";
import { paging, pointerOf, target, text } from "./kit/arguments.js";
import { defineTool, type ToolArguments } from "./kit/define.js";
import { page, pageOf, pageText, tally } from "./kit/pages.js";
import { pointersOf, several } from "./kit/several.js";
import { fileText, lineNumber, locatedData, locatedShape, useData, useShape, useText } from "./kit/shapes.js";

const input = {
  ...target,
  ...several,
  property: text.optional().describe("Or a configuration key"),
  mentions: z.boolean().optional().describe("Also accessors, queries, SQL, templates"),
  includeDeclaration: z.boolean().optional(),
  scope: z.enum(["all", "main", "test"]).optional(),
  path: text.optional().describe("Only in this file or folder"),
  access: z.enum(["read", "write"]).optional(),
  kind: z.enum(useKinds).optional(),
  receiver: text.optional().describe("Only on this type or its subtypes"),
  exact: z.boolean().optional().describe("Not via a related type's method"),
  countOnly: z.boolean().optional(),
  ...paging,
};

/** The uses of one target that pass the filters. */
interface Result {
  symbol: string;
  uses: Use[];
  /** How many the filters left out. */
  filtered: number;
  unresolved: Use[];
  docLinks: number;
  hasOtherLanguages: boolean;
  mentions: Mention[];
  /** It is a property in a project with a framework, which may name it where no compiler looks. */
  isMapped: boolean;
}

const mentionsInText = 8;

export const references = defineTool({
  name: "java_references",
  description:
    "Find who calls or uses a type, method, field or variable, each with its caller and line of code. Exact for overloads and same-named methods, unlike text search.",
  needs: "bindings",
  input,
  output: pageOf(
    useShape.extend({
      symbol: z.string().optional(),
      resolved: z.boolean().optional(),
      key: z.string().optional(),
      how: z.string().optional(),
      value: z.string().optional(),
      profile: z.string().optional(),
    }),
  ).extend({
    symbol: z.string(),
    coverage: z.string(),
    counts: z.array(z.object({ symbol: z.string(), totalItems: z.number() })).optional(),
    unresolved: z.array(useShape).optional(),
    totalUnresolved: z.number().optional(),
    mentions: z.array(locatedShape.extend({ code: z.string() })).optional(),
  }),
  run: async (args, view) => {
    if (args.property !== undefined) {
      refuseBeside("property", args, [...Object.keys(target), "symbols", "kind", "receiver"]);
      return keyAnswer(view, args.property.trim(), { ...args, isInScope: scopeOf(view, args) });
    }
    if (args.mentions) {
      refuseBeside("mentions", args, ["symbols", "access", "kind", "receiver"]);
      const isInScope = scopeOf(view, args);
      return mentionsAnswer(view, await locate(view, pointerOf(args)), { ...args, isInScope });
    }
    const results: Result[] = [];
    for (const pointer of pointersOf(args)) results.push(await resultOf(view, pointer, args));
    return { data: () => dataOf(results, args), text: () => textOf(results, args) };
  },
});

function refuseBeside(given: string, args: Record<string, unknown>, others: string[]): void {
  const other = others.find((name) => args[name] !== undefined);
  if (other) throw new Failure("invalid_arguments", `Give ${given} or ${other}, not both.`);
}

function scopeOf(
  view: Binder,
  { path: given, scope = "all" }: ToolArguments<typeof input>,
): (place: { path: string }) => boolean {
  const folder = given === undefined ? "" : view.existingPath(given);
  const { project } = view;
  const isTest = (path: string): boolean =>
    project.isTest(path) ||
    project.plan.model.sets.some(({ test, resources }) => test && resources.some((each) => isUnder(each, path)));
  return ({ path }) =>
    (folder === "" || `${path}/`.startsWith(`${folder}/`)) && (scope === "all" || isTest(path) === (scope === "test"));
}

async function resultOf(view: Binder, pointer: Pointer, args: ToolArguments<typeof input>): Promise<Result> {
  const { access, kind, exact } = args;
  const isInScope = scopeOf(view, args);
  const located = await locate(view, pointer);
  const receiver = args.receiver === undefined ? undefined : (await locate(view, { symbol: args.receiver })).label;
  const { path: named, member } = pointer.symbol === undefined ? { path: "" } : parseSymbolName(pointer.symbol);
  const owner = located.label.split("#", 1)[0]!;
  if (
    member !== undefined &&
    named &&
    receiver === undefined &&
    !owner.replaceAll("$", ".").endsWith(lastSegment(named.replaceAll("$", ".")))
  ) {
    view.warn(
      "assumed",
      `${named} inherits this from ${owner}, so uses on any such object count. receiver=${named} narrows them.`,
    );
  }
  const found = await findReferences(view, located);
  const hasAccess = (use: Use, wanted = "any"): boolean =>
    (wanted === "read" ? use.reads : wanted === "write" ? use.writes : true) === true;
  const isWanted = (use: Use): boolean =>
    isInScope(use) &&
    hasAccess(use, access) &&
    (kind === undefined || use.kind === kind || (use.kind === "write" && kind === "read" && hasAccess(use, kind))) &&
    (receiver === undefined || Boolean(use.receiver?.includes(receiver))) &&
    !(exact && (use.via ?? use.isPossible));
  const listed = kind === "override" ? found.overrides : found.uses;
  const all = args.includeDeclaration ? [useOf(located.place), ...listed].sort(compareRanges) : listed;
  const uses = all.filter(isWanted);
  const isNarrowed = (access ?? kind ?? receiver) !== undefined;
  return {
    symbol: located.label,
    uses,
    filtered: all.length - uses.length,
    unresolved: (await unresolvedUses(view, located, found)).filter(isInScope),
    hasOtherLanguages: view.otherSources.length > 0,
    docLinks: found.docLinks.filter(isInScope).length,
    mentions: isNarrowed ? [] : mentionsOutsideJava(view, located).filter(isInScope),
    isMapped: !!located.declared && propertyOf(located.declared) !== undefined && hasFramework(view),
  };
}

function dataOf(
  results: Result[],
  args: ToolArguments<typeof input>,
): ReturnType<typeof page<z.input<typeof useShape>>> & { symbol: string; coverage: string } {
  const uses = results.flatMap(({ symbol, uses: own }) => own.map((use) => ({ use, symbol })));
  const broken = results.flatMap(({ unresolved }) => unresolved);
  const mentions = results.flatMap((result) => result.mentions);
  const [exact, others] = [page(uses, args), page(broken, args)];
  const { hasMore, nextOffset } = args.countOnly
    ? { hasMore: false, nextOffset: null }
    : others.hasMore
      ? others
      : exact;
  const shown = <T>(items: T[]): T[] => (args.countOnly ? [] : items);
  const extra = {
    unresolved: shown(others.items).map(useData),
    totalUnresolved: broken.length,
    counts: args.symbols && results.map(({ symbol, uses: own }) => ({ symbol, totalItems: own.length })),
    mentions:
      mentions.length > 0
        ? shown(mentions.slice(0, limits.pageItems)).map((each) => ({ ...locatedData(each), code: each.code }))
        : undefined,
  };
  const items = shown(exact.items).map(({ use, symbol }) => ({ ...useData(use), ...(args.symbols && { symbol }) }));
  return { symbol: results[0]!.symbol, ...exact, items, hasMore, nextOffset, ...extra, coverage: coverageOf(results) };
}

function textOf(results: Result[], args: ToolArguments<typeof input>): string {
  const isListed = ({ kind }: Use): boolean => kind !== "import" || args.kind === "import";
  const headings = results.map(({ symbol, uses, filtered, unresolved }) => {
    const possible = uses.filter((use) => use.isPossible && isListed(use)).length;
    const [indirect, imports] = [uses.filter(({ via }) => via).length, uses.filter((use) => !isListed(use)).length];
    return [
      `${symbol}: ${tally(uses, "use")}`,
      imports > 0 ? `, ${imports} of them imports (kind=import lists these)` : "",
      indirect > 0 ? `, ${indirect} of them via a related type's method` : "",
      possible > 0 ? `, ${possible} of them possible, where only the name matches` : "",
      filtered > 0 ? ` (${filtered} more outside the filter)` : "",
      unresolved.length > 0 ? `, and ${unresolved.length} of that name in code that does not compile` : "",
    ].join("");
  });
  if (args.countOnly) return [...headings, coverageOf(results)].join("\n");
  const rows = results.flatMap(({ symbol, uses, unresolved }) => {
    const lead = results.length > 1 ? `${symbol} in ` : "";
    return [
      ...uses.filter(isListed).map((use) => ({ use, title: lead + fileText(use) })),
      ...unresolved.map((use) => ({ use, title: `Unresolved${lead && ":"} ${lead || "in "}${fileText(use)}` })),
    ];
  });
  const mentions = args.offset ? [] : results.flatMap((result) => result.mentions);
  const rest = mentions.length > mentionsInText ? `, the first ${mentionsInText} (mentions=true pages them all)` : "";
  const notes = [
    ...(mentions.length > 0 ? [`${count(mentions.length, "mention")} by name, which no compiler checks${rest}:`] : []),
    ...mentions.slice(0, mentionsInText).map((each) => `  ${each.path}:${lineNumber(each)} ${each.code}`),
    coverageOf(results),
  ];
  return pageText(rows, args, {
    heading: headings.join("\n"),
    group: ({ title }) => title,
    line: ({ use }) => useText(use),
    notes,
  });
}

function coverageOf(results: Result[]): string {
  const docLinks = results.reduce((sum, result) => sum + result.docLinks, 0);
  const gaps = ["reflection", "strings", ...(docLinks > 0 ? [count(docLinks, "Javadoc link")] : [])];
  const hint = results.some(({ isMapped }) => isMapped)
    ? " mentions=true adds accessors, queries, SQL and templates."
    : "";
  const code = results[0]!.hasOtherLanguages ? "code in all JVM languages" : "Java code";
  return `Covers the workspace's ${code}; not ${gaps.join(", ")}.${hint}`;
}
