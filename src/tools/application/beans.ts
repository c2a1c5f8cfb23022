import * as z from "zod";
import { groupBy } from "../../base/collections.js";
import { count, some } from "../../base/words.js";
import { beansAsked, type BeanAnswer } from "../../java/application/beans.js";
import { fieldFor, placeOfPoint, type Bean, type Point } from "../../java/application/model/beans.js";
import { conditionsText, profilesIn } from "../../java/application/model/conditions.js";
import { briefFor, lineOf, placeOf, spanOf, symbolFor, type Place } from "../../java/application/model/places.js";
import { isMember } from "../../java/application/model/program.js";
import { javaText, shortText } from "../../java/application/model/type-text.js";
import type { Injection, ListedBean } from "../../java/application/wiring.js";
import { fileRangeOf } from "../../java/symbols/findings.js";
import type { Sources } from "../../session/sources.js";
import { paging, pointerOf, target, text } from "../kit/arguments.js";
import { defineTool } from "../kit/define.js";
import { page, pageOf, pageText } from "../kit/pages.js";
import { locatedData, locatedShape } from "../kit/shapes.js";
import { warnOfGaps } from "./gaps.js";

const injectionShape = locatedShape.extend({
  symbol: z.string(),
  parameter: z.string().optional(),
  bean: z.string().optional(),
  type: z.string(),
  beans: z.array(z.string()),
  mode: z.enum(["one", "optional", "all", "lazy"]),
  ambiguous: z.boolean(),
  note: z.string().optional(),
  application: z.string(),
});

const beanShape = locatedShape.extend({
  name: z.string(),
  aliases: z.array(z.string()).optional(),
  type: z.string(),
  kind: z.string(),
  symbol: z.string(),
  conditions: z.array(z.string()),
  applications: z.array(z.string()),
  injectedInto: z.array(injectionShape),
  injects: z.array(injectionShape),
});

export const beans = defineTool({
  name: "java_beans",
  description: "List Spring or CDI beans, what a field gets, or where a bean is injected.",
  needs: "bindings",
  input: { ...target, profile: text.optional().describe("Like dev,mysql"), ...paging },
  output: pageOf(beanShape).extend({ injections: z.array(injectionShape).optional(), notes: z.array(z.string()) }),
  run: async (args, view) => {
    const answer = await beansAsked(view, pointerOf(args), profilesIn(args.profile));
    warnOfGaps(view, answer.gaps);
    const { label, notes, points } = answer;
    return {
      data: () => {
        const slice = page(answer.beans, args);
        const injections = label === undefined ? undefined : points.map((each) => injectionData(view, answer, each));
        return { ...slice, items: slice.items.map((each) => beanData(view, answer, each)), injections, notes };
      },
      text: () => {
        const rows = label === undefined ? overview(view, answer) : details(view, answer);
        return pageText(rows, args, {
          heading: headingOf(answer),
          line: (row) => row.line(),
          group: rows[0]?.title ? ({ title }) => title! : undefined,
          notes,
          defaultLimit: Infinity,
        });
      },
    };
  },
});

function located(view: Sources, place: Place): z.input<typeof locatedShape> {
  return locatedData(fileRangeOf(spanOf(view, place)));
}

function placeOfBean({ origin, holder }: Bean): Place {
  return placeOf(origin, holder);
}

function injectionData(view: Sources, answer: BeanAnswer, injection: Injection): z.input<typeof injectionShape> {
  const { point, type, mode, isAmbiguous, container } = injection;
  return {
    ...located(view, placeOfPoint(point)),
    symbol: symbolFor(point.member),
    parameter: point.parameter?.name,
    bean: point.bean?.names[0],
    type: javaText(type),
    beans: injection.beans.map(({ names }) => names[0]),
    mode,
    ambiguous: isAmbiguous,
    note: answer.remarkOn(injection),
    application: container.name,
  };
}

function beanData(
  view: Sources,
  answer: BeanAnswer,
  { bean, containers, injectedInto, injects }: ListedBean,
): z.input<typeof beanShape> {
  const [name, ...aliases] = bean.names;
  return {
    ...located(view, placeOfBean(bean)),
    name,
    aliases: aliases.length > 0 ? aliases : undefined,
    type: javaText(bean.type),
    kind: bean.kind,
    symbol: symbolFor(bean.origin),
    conditions: bean.conditions.map((each) => each.text),
    applications: containers.map((each) => each.name),
    injectedInto: injectedInto.map((each) => injectionData(view, answer, each)),
    injects: injects.map((each) => injectionData(view, answer, each)),
  };
}

function headingOf({ label, beans: all, points, isAboutPoints, containers, hasFramework }: BeanAnswer): string {
  if (!hasFramework || (containers.length === 0 && label === undefined))
    return "No beans: the project declares none for Spring or CDI.";
  if (label === undefined)
    return `${count(all.length, "bean")} in ${some([...new Set(containers.map(({ name, framework }) => `${name} (${framework})`))])}`;
  if (isAboutPoints) return `${label}: ${count(points.length, "injection point")}`;
  return all.length + points.length === 0
    ? `${label} is neither a bean nor an injection point.`
    : `${label}: ${count(all.length, "bean")}`;
}

function beanText(view: Sources, bean: Bean): string {
  const { names, origin, type, kind, conditions } = bean;
  const what = isMember(origin) ? `${shortText(type)}  ${kind} ${briefFor(origin)}` : `${shortText(type)}  ${kind}`;
  return [names.join(","), what, lineOf(view, placeOfBean(bean)), conditionsText(conditions)]
    .filter(Boolean)
    .join("  ");
}

function pointText(point: Point): string {
  const { member, parameter, heir } = point;
  const field = fieldFor(point);
  const inherited = member.owner === heir ? "" : ` in ${briefFor(heir)}`;
  if (field ?? !parameter) return briefFor(field ?? member) + inherited;
  // A constructor's whole list of parameters would repeat for each of them.
  const isSole = member.owner.members.every((each) => each === member || each.name !== member.name);
  return `${isSole ? `${briefFor(member.owner)}#${member.name}` : briefFor(member)} ${parameter.name}${inherited}`;
}

interface Row {
  title?: string | undefined;
  line: () => string;
}

function overview(view: Sources, { beans: all, containers }: BeanAnswer): Row[] {
  const titled = groupBy(all, (each) => some(each.containers.map(({ name }) => name)));
  return [...titled].flatMap(([title, group]) =>
    group.map(({ bean }) => ({ title: containers.length > 1 ? title : undefined, line: () => beanText(view, bean) })),
  );
}

function details(view: Sources, answer: BeanAnswer): Row[] {
  const { beans: all, points, isAboutPoints } = answer;
  const hasSeveral = new Set(points.map(({ container }) => container)).size > 1;
  const inApplication = ({ container }: Injection): string => (hasSeveral ? ` in ${container.name}` : "");
  const gets = (injection: Injection): Row["line"][] => {
    const { point, type, mode, beans: found } = injection;
    const verbs = { all: "gets all of", lazy: "may ask for", one: "gets one of", optional: "gets one of" };
    const verb =
      found.length === 0 ? "gets no bean of the project" : found.length === 1 && mode !== "lazy" ? "gets" : verbs[mode];
    const remark = answer.remarkOn(injection);
    return [
      () => `${pointText(point)} (${shortText(type)}) ${verb}${inApplication(injection)}${remark ? `. ${remark}` : ""}`,
      ...found.map((bean) => () => `  ${beanText(view, bean)}`),
    ];
  };
  const goes = ({ bean, injectedInto }: ListedBean): Row["line"][] => [
    () => beanText(view, bean),
    ...(injectedInto.length === 0 ? [() => "  No injection point in the project's main code gets it."] : []),
    ...injectedInto.map((each) => () => {
      const rivals =
        each.mode === "all" || each.beans.length < 2
          ? ""
          : `  one of ${each.beans.length} candidates${each.isAmbiguous ? ", ambiguous" : ""}`;
      const open = each.point.conditions.filter(
        ({ text: wanted }) => !bean.conditions.some((one) => one.text === wanted),
      );
      const tail = [each.mode === "all" ? "among all of its type" : "", conditionsText(open)]
        .filter(Boolean)
        .map((part) => `  ${part}`);
      return `  into ${pointText(each.point)}  ${lineOf(view, placeOfPoint(each.point))}${rivals}${tail.join("")}`;
    }),
  ];
  return [...(isAboutPoints ? [] : all.flatMap(goes)), ...points.flatMap(gets)].map((line) => ({ line }));
}
