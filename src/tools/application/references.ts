// The forms of java_references that look beyond Java code: for a configuration key, and for all mentions of a symbol.
import type * as z from "zod";
import { groupBy } from "../../base/collections.js";
import { clip, count } from "../../base/words.js";
import { usesOfKey, type KeyUse } from "../../java/application/configuration.js";
import { allMentions, type PropertyMention } from "../../java/application/mentions.js";
import type { MentionKind } from "../../java/application/mentions/subject.js";
import { isSameKey } from "../../java/application/model/settings.js";
import type { Target } from "../../java/symbols/locate.js";
import type { Binder } from "../../session/resolver.js";
import type { Paging } from "../kit/arguments.js";
import type { Answer } from "../kit/define.js";
import { listAnswer, type Page } from "../kit/pages.js";
import { lineNumber, locatedData, positionText, type useShape } from "../kit/shapes.js";
import { warnOfGaps } from "./gaps.js";

type Item = z.input<typeof useShape> & {
  resolved?: boolean;
  key?: string;
  value?: string | undefined;
  profile?: string | undefined;
  how?: string;
};
type References = Answer<Page<Item> & { symbol: string; coverage: string }>;

interface Options extends Paging {
  countOnly?: boolean | undefined;
  access?: "read" | "write" | undefined;
  isInScope: (place: { path: string }) => boolean;
}

function counted(answer: References, lines: string[], { countOnly }: Options): References {
  if (!countOnly) return answer;
  return {
    data: () => ({ ...answer.data(), items: [], hasMore: false, nextOffset: null }),
    text: () => lines.join("\n"),
  };
}

export async function keyAnswer(view: Binder, key: string, options: Options): Promise<References> {
  const found = await usesOfKey(view, key);
  const { access, isInScope } = options;
  const uses = found.uses.filter((use) => isInScope(use) && (!access || (use.role === "set") === (access === "write")));
  warnOfGaps(view, found.gaps);
  const [set, read] = (["set", "read"] as const).map((role) => uses.filter((use) => use.role === role).length) as [
    number,
    number,
  ];
  const isPlain = !found.hasFramework && found.uses.length === 0;
  const heading = isPlain
    ? `${key}: neither set nor read, and the project uses no framework with configuration keys.`
    : `${key}: set in ${count(set, "place")}, read in ${count(read, "place")}`;
  const coverage = `Covers the project's files. The environment and the command line may set it too${found.uses.some(({ role }) => role === "read") ? "" : ", and a library may read it"}.`;
  const line = (use: KeyUse): string => {
    const place = `${use.path}:${lineNumber(use)}`;
    const other = isSameKey(use.key, key) ? "" : `${use.key} `;
    if (use.role === "read" || use.value === undefined || use.path.endsWith(".java"))
      return `${place} ${other}${use.enclosing ? `${use.member} ` : ""}(${use.how}): ${use.code}`;
    const remarks = [
      use.profile && `profile ${use.profile}`,
      use.how === "another file" && "not an application file",
    ].filter(Boolean);
    return `${place} ${other}= ${clip(use.value.replace(/\s+/g, " "), 120)}${remarks.length > 0 ? `  (${remarks.join(", ")})` : ""}`;
  };
  const answer = listAnswer(uses, options, {
    heading,
    group: ({ role }) => (role === "set" ? "Set" : "Read"),
    line,
    notes: isPlain ? [] : [coverage],
    item: (use): Item => ({
      ...locatedData(use),
      enclosing: use.enclosing,
      code: use.code,
      kind: use.role === "set" ? "write" : "read",
      key: use.key,
      how: use.how,
      value: use.value,
      profile: use.profile,
    }),
    extra: { symbol: key, coverage },
  });
  return counted(answer, [heading], options);
}

const titles: Record<MentionKind, string> = {
  declaration: "Declared",
  code: "Code",
  generated_code: "Generated code",
  jpql: "JPQL",
  attribute: "JPA mapping",
  derived_query: "Derived query",
  projection: "Projection",
  spel: "SpEL",
  mapstruct: "MapStruct",
  mybatis: "MyBatis",
  row_mapping: "Mapped to rows by name",
  template: "Template",
  json: "JSON",
  openapi: "OpenAPI",
  sql: "SQL",
  string: "String",
  resource: "Resource",
};

export async function mentionsAnswer(view: Binder, target: Target, options: Options): Promise<References> {
  const all = (await allMentions(view, target)).filter(options.isInScope);
  const resolved = all.filter(({ isResolved }) => isResolved);
  const kinds = [...groupBy(resolved, ({ kind }) => kind)].map(([kind, { length }]) => `${titles[kind]} ${length}`);
  const heading = `${target.label}: ${resolved.length} resolved${kinds.length > 0 ? ` (${kinds.join(", ")})` : ""}, then ${all.length - resolved.length} that only match the word`;
  const coverage = "Covers code, strings and resources; not names that are put together at run time.";
  const answer = listAnswer(all, options, {
    heading,
    group: ({ kind, isResolved, path }) => `${isResolved ? titles[kind] : `Only the word (${titles[kind]})`}: ${path}`,
    line: (each: PropertyMention) =>
      `${positionText(each)} ${each.member ? `${each.member}: ` : ""}${each.code}${each.note ? `  (${each.note})` : ""}`,
    notes: [coverage],
    item: (each): Item => ({
      ...locatedData(each),
      enclosing: each.enclosing,
      code: each.code,
      kind: each.kind,
      resolved: each.isResolved,
    }),
    extra: { symbol: target.label, coverage },
  });
  return counted(answer, [heading, coverage], options);
}
