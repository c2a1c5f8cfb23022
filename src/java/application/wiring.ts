// The beans of the project's applications, and what each injection point gets. A condition is never assumed to hold. So
// a point gets every candidate that would win if it existed beside those that are certain to exist with it.
import { groupBy, uniqueBy } from "../../base/collections.js";
import type { Sources } from "../../session/sources.js";
import { cdiContainers } from "./frameworks/cdi.js";
import { springContainers } from "./frameworks/spring-beans.js";
import { withImpliedProfiles } from "./frameworks/spring-conditions.js";
import { indexOf, type Bean, type BeanIndex, type Container, type Point, type Request } from "./model/beans.js";
import { areExclusive, implies, openConditions } from "./model/conditions.js";
import type { Type } from "./model/described.js";
import type { Program } from "./model/program.js";
import { settingsOf } from "./model/settings.js";

export interface Injection extends Pick<Request, "type" | "mode"> {
  point: Point;
  container: Container;
  /** What it gets, or may get. */
  beans: Bean[];
  /** Several beans would fit at once, and no rule picks one. */
  isAmbiguous: boolean;
  /** The beans that make it ambiguous, but only where their conditions hold. */
  clashes: Bean[];
  /** Of several beans, each wins over those after it. */
  isOrdered: boolean;
  /** Whether it gets a bean of the project under all conditions. */
  isCertain: boolean;
}

export interface Wiring {
  containers: Container[];
  /** The classes that are beans or produce some, under any profile. */
  holders: Set<Type>;
  /** In the main code. */
  injections: Injection[];
  /** Resolves points that belong to no bean, such as a test's, as if they were in the container. */
  resolve: (container: Container, points: Point[]) => Injection[];
}

export function containersOf(view: Sources, program: Program): Container[] {
  return program.once("containers", () => [...springContainers(view, program), ...cdiContainers(view, program)]);
}

/** The container without the beans that these profiles rule out, and without the conditions that they meet. */
function underProfiles(container: Container, profiles: string[] | undefined): Container {
  if (!profiles) return container;
  const kept = new Map(
    container.beans.flatMap((bean): [Bean, Bean][] => {
      const conditions = openConditions(bean.conditions, profiles);
      return conditions ? [[bean, { ...bean, conditions }]] : [];
    }),
  );
  return { ...container, beans: [...kept.values()], listed: container.listed.flatMap((bean) => kept.get(bean) ?? []) };
}

function injectionOf(container: Container, point: Point, among: BeanIndex): Injection {
  const request = container.requestOf(point, among);
  const { type, mode } = request;
  const candidates = request.candidates.filter((bean) => !areExclusive(bean.conditions, point.conditions));
  const existingWith = (bean: Bean): Bean[] =>
    candidates.filter(
      (other) => other === bean || implies([...point.conditions, ...bean.conditions], other.conditions),
    );
  const takesMany = mode === "all" || mode === "lazy";
  const outcomes = candidates.map((bean) => ({ bean, kept: takesMany ? [bean] : request.choose(existingWith(bean)) }));
  const possible = outcomes.filter(({ bean, kept }) => kept.includes(bean));
  // A bean that exists only together with an equal rival is never injected, since the start fails then.
  const clear = possible.filter(({ kept }) => kept.length === 1);
  const winners = (clear.length > 0 ? clear : possible).map(({ bean }) => bean);
  const beats = (a: Bean, b: Bean): boolean => !request.choose([a, b]).includes(b);
  const picksOne = !takesMany && winners.length > 1;
  if (picksOne) winners.sort((a, b) => Number(beats(b, a)) - Number(beats(a, b)));
  return {
    point,
    container,
    type,
    mode,
    beans: winners,
    clashes: possible.map(({ bean }) => bean).filter((bean) => !winners.includes(bean)),
    isOrdered: picksOne && winners.slice(1).every((bean, index) => beats(winners[index]!, bean)),
    isAmbiguous: clear.length === 0 && possible.length > 0,
    isCertain: candidates.some((bean) => implies(point.conditions, bean.conditions)),
  };
}

/** With `profiles`, call `loadYaml` first. */
export function wiringOf(view: Sources, program: Program, profiles?: string[]): Wiring {
  return program.once(`wiring ${profiles?.join()}`, () => {
    const containers = containersOf(view, program).map((each) =>
      underProfiles(each, profiles && withImpliedProfiles(profiles, settingsOf(view, program, each.module))),
    );
    const indexes = new Map(containers.map((each) => [each, indexOf(each.beans)]));
    const resolve: Wiring["resolve"] = (container, points) =>
      points.map((point) => injectionOf(container, point, indexes.get(container)!));
    const injections = containers.flatMap((each) =>
      resolve(
        each,
        each.listed.flatMap((bean) => each.pointsOf(bean)),
      ),
    );
    const holders = new Set(containersOf(view, program).flatMap(({ beans }) => beans.map(({ holder }) => holder)));
    return { containers, holders, injections, resolve };
  });
}

/** A bean with what it is in each application that has it. */
export interface ListedBean {
  bean: Bean;
  containers: Container[];
  injectedInto: Injection[];
  injects: Injection[];
}

export function listedBeans({ containers, injections }: Wiring): ListedBean[] {
  const keys = new Map<object, number>();
  const idOf = (thing: object): number => keys.get(thing) ?? keys.set(thing, keys.size).size - 1;
  const keyOf = ({ origin, holder, names }: Bean): string => `${idOf(origin)} ${idOf(holder)} ${names[0]}`;
  const uses = groupBy(
    injections.flatMap((injection) => injection.beans.map((bean) => ({ bean, injection }))),
    ({ bean }) => keyOf(bean),
  );
  const own = groupBy(injections, ({ point }) => keyOf(point.bean!));
  const all = containers.flatMap((container) => container.listed.map((bean) => ({ bean, container })));
  return [...groupBy(all, ({ bean }) => keyOf(bean))].map(([key, copies]) => ({
    bean: copies[0]!.bean,
    containers: copies.map(({ container }) => container),
    injectedInto: uniqueBy(
      (uses.get(key) ?? []).map(({ injection }) => injection),
      ({ point }) => `${idOf(point.parameter ?? point.member)} ${idOf(point.heir)}`,
    ),
    injects: own.get(key) ?? [],
  }));
}
