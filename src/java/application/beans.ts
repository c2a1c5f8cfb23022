// Answers a question about beans: all of them, those of a type or a producing method, or what an injection point gets.
import { some } from "../../base/words.js";
import type { Binder } from "../../session/resolver.js";
import { locate, type Pointer, type Target } from "../symbols/locate.js";
import { isType } from "../syntax/declaration.js";
import { isBuiltIn, suppliersOf, type Supplier } from "./frameworks/spring-libraries.js";
import { strayInjections, unreadBeans } from "./frameworks/unread.js";
import { fieldFor, placeOfPoint, type Container, type Point } from "./model/beans.js";
import { textOfValue } from "./model/merged.js";
import { lineOf, placeOfCall, type Gap } from "./model/places.js";
import { hasFramework, isMember, programOf, warnOfBrokenFiles, type Program } from "./model/program.js";
import { loadYaml, partsOf, settingsOf } from "./model/settings.js";
import { erasureOf } from "./model/type-text.js";
import { containersOf, listedBeans, wiringOf, type Injection, type ListedBean, type Wiring } from "./wiring.js";

export interface BeanAnswer {
  hasFramework: boolean;
  /** Of the target. Absent if all beans are listed. */
  label?: string;
  /** Those that the target is. For an injection point, those that it gets. */
  beans: ListedBean[];
  /** The target's own injection points. */
  points: Injection[];
  isAboutPoints: boolean;
  containers: Container[];
  gaps: Gap[];
  notes: string[];
  /** What the project's own beans leave open about an injection. */
  remarkOn(injection: Injection): string | undefined;
}

export async function beansAsked(view: Binder, pointer: Pointer, profiles: string[] | undefined): Promise<BeanAnswer> {
  const nothing = { beans: [], points: [], isAboutPoints: false, containers: [], notes: [], remarkOn: () => undefined };
  if (!hasFramework(view)) return { ...nothing, hasFramework: false, gaps: unreadBeans(view, undefined) };
  const [program] = await Promise.all([programOf(view), loadYaml()]);
  warnOfBrokenFiles(view, program);
  const wiring = wiringOf(view, program, profiles);
  const { containers } = wiring;
  const all = program.once(wiring, () => listedBeans(wiring));
  const suppliers = new Map<Container, Map<string, Supplier[]>>();
  const common = {
    ...nothing,
    hasFramework: true,
    containers,
    gaps: [
      ...containers.flatMap(({ gaps }) => gaps),
      ...unreadBeans(view, program),
      ...strayInjections(program, containers),
    ],
    remarkOn: (injection: Injection) =>
      remarkOn(program, injection, suppliers.get(injection.container)?.get(erasureOf(injection.type))),
  };
  if (Object.values(pointer).every((each) => each === undefined)) {
    const notes =
      containers.length > 0
        ? [...profileNotes(view, program, all, profiles), "Beans that libraries bring are not listed."]
        : [];
    return { ...common, beans: all, notes };
  }
  const byName = all.filter(({ bean }) => pointer.file === undefined && bean.names.includes(pointer.symbol ?? ""));
  const found =
    byName.length > 0
      ? {
          label: pointer.symbol!,
          beans: byName,
          points: byName.flatMap(({ injects }) => injects),
          isAboutPoints: false,
        }
      : aboutTarget(program, wiring, all, await locate(view, pointer));
  const notes = [
    ...profileNotes(
      view,
      program,
      [...found.beans, ...all.filter(({ bean }) => found.points.some(({ beans }) => beans.includes(bean)))],
      profiles,
    ),
  ];
  for (const { container, type, point } of found.points)
    if (program.named(type, point.heir)?.path === undefined)
      suppliers.set(container, await suppliersOf(view, program, container));
  if (!found.isAboutPoints) notes.push(...lookupNotes(view, program, found.beans));
  if (profiles && found.beans.length + found.points.length === 0)
    notes.push(`That is with profile=${profiles.join()}. Leave it out to see the beans of all profiles.`);
  return { ...common, ...found, notes };
}

function aboutTarget(
  program: Program,
  wiring: Wiring,
  all: ListedBean[],
  { declared, place, label }: Target,
): Required<Pick<BeanAnswer, "label" | "beans" | "points" | "isAboutPoints">> {
  const { path } = place.document;
  const described = declared && program.find(declared);
  const isTypeTarget = declared !== undefined && isType(declared.declaration);
  const isAt = (point: Point): boolean => {
    const { member, heir } = point;
    if (isTypeTarget)
      return heir === described && !(point.bean && isMember(point.bean.origin) && point.bean.origin === member);
    if (!declared) return member.owner.path === path && placeOfPoint(point).start === place.start;
    if (declared.declaration.kind === "constructor" && !described)
      return (
        member.kind === "constructor" &&
        member.owner.path === path &&
        member.start === undefined &&
        member.name === declared.declaration.name
      );
    if (described && isMember(described) && described.kind === "field")
      return member === described || fieldFor(point) === described;
    return member === described;
  };
  let points = wiring.injections.filter(({ point }) => isAt(point));
  const produced = all.filter(({ bean }) => bean.origin === described);
  const ofType = isTypeTarget ? all.filter(({ bean }) => bean.types.some((type) => erasureOf(type) === label)) : [];
  const beans = [...new Set([...produced, ...ofType])];
  if (points.length === 0 && beans.length === 0) {
    points = outsideBeans(program, wiring, path, isAt);
    if (points.length === 0 && isTypeTarget) points = wiring.injections.filter(({ type }) => erasureOf(type) === label);
  }
  if (beans.length > 0 || points.length === 0) return { label, beans, points, isAboutPoints: false };
  const gotten = all.filter(({ bean }) =>
    points.some((each) => each.beans.some(({ origin, holder }) => origin === bean.origin && holder === bean.holder)),
  );
  return { label, beans: gotten, points, isAboutPoints: true };
}

/** A test or an abstract class is no bean. Its points are resolved in each container that it could be used with. */
function outsideBeans(program: Program, wiring: Wiring, path: string, isAt: (point: Point) => boolean): Injection[] {
  const types = program.typesIn(path).filter((type) => !wiring.holders.has(type));
  if (types.length === 0) return [];
  const home = program.moduleOf({ path });
  const near = wiring.containers.filter(
    ({ module }) => program.modulesSeenBy(home).has(module) || program.modulesSeenBy(module).has(home),
  );
  const applications = near.filter(({ root }) => root);
  return (applications.length > 0 ? applications : near).flatMap((each) =>
    wiring.resolve(each, types.flatMap((type) => each.pointsIn(type)).filter(isAt)),
  );
}

function remarkOn(program: Program, injection: Injection, suppliers: Supplier[] = []): string | undefined {
  const { type, mode, beans, isAmbiguous, clashes, isOrdered, isCertain, container, point } = injection;
  if (isAmbiguous) return "No rule picks one of those that exist together, so the start would fail.";
  const rivals = clashes.map(
    ({ names, conditions }) => `${names[0]} (${conditions.map(({ text }) => text).join(", ")})`,
  );
  const clash =
    rivals.length > 0 && `No rule picks one, so the start would fail, if this exists too: ${some(rivals, 3)}.`;
  const order = [isOrdered && "The first that exists wins.", clash].filter(Boolean).join(" ") || undefined;
  if (program.named(type, point.heir)?.path !== undefined) {
    const isUnmet = beans.length === 0 && mode === "one";
    return isUnmet
      ? "The start would fail, unless code, XML or a library registers one, or a method that declares a supertype returns one."
      : order;
  }
  if (container.framework === "Spring" && beans.length === 0 && isBuiltIn(erasureOf(type)))
    return "Spring itself supplies it.";
  const takesMany = mode === "all" || mode === "lazy";
  const possible = suppliers.filter(({ yields }) => !(yields && isCertain));
  if (isCertain && !takesMany && possible.length === 0) return order;
  const library = container.framework === "Spring" ? "A library's auto-configuration" : "The container or a library";
  const what = beans.length === 0 ? "it" : takesMany ? "more" : isCertain ? "another" : "it otherwise";
  const names = [...new Set(possible.map(({ symbol }) => symbol.replace(/^[^#]*\./, "")))];
  return [order, `${library} may supply ${what}${names.length > 0 ? `: ${some(names, 3)}` : ""}.`]
    .filter(Boolean)
    .join(" ");
}

function profileNotes(view: Binder, program: Program, shown: ListedBean[], profiles: string[] | undefined): string[] {
  if (profiles || !shown.some(({ bean }) => bean.conditions.some((each) => each.profiles))) return [];
  const modules = new Set(containersOf(view, program).map(({ module }) => module));
  const active = [...modules]
    .flatMap((module) => settingsOf(view, program, module))
    .filter(({ key }) =>
      /^(spring\.profiles\.(active|default|include)|quarkus\.profile)$/.test(partsOf(key).slice(0, 3).join(".")),
    )
    .map((each) => `${lineOf(view, each)} sets ${each.key}=${each.value}`);
  return [`profile= decides the conditions on profiles.${active.length > 0 ? ` ${some(active, 3)}.` : ""}`];
}

/** The calls that ask the container for one of the beans, by name or by class. */
function lookupNotes(view: Binder, program: Program, beans: ListedBean[]): string[] {
  const isAbout = (asked: string): boolean =>
    beans.some(({ bean }) => bean.names.includes(asked) || bean.types.some((type) => erasureOf(type) === asked));
  const calls = program.calls("looksUpBean").filter(({ path }) => !program.project.isTest(path));
  const placesOf = (found: typeof calls): string =>
    some(
      found.map((call) => lineOf(view, placeOfCall(call))),
      5,
    );
  const sure = calls.filter(
    ({ arguments: [first] }) => first?.value !== undefined && isAbout(textOfValue(first.value)),
  );
  const unsure = beans.length > 0 ? calls.filter(({ arguments: [first] }) => first?.value === undefined) : [];
  return [
    ...(sure.length > 0 ? [`Code also asks the container for it at ${placesOf(sure)}.`] : []),
    ...(unsure.length > 0
      ? [`Code asks the container for beans that are chosen at run time, at ${placesOf(unsure)}.`]
      : []),
  ];
}
