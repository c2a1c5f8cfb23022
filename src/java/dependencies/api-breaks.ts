/**
 * Groups what an upgrade breaks by the library's member. javac says where the code uses the old jars, japicmp says how
 * those members differ in the new ones, and the compile of the result says which uses fail. A difference counts as a
 * break only where the compiler agrees, or where it cannot see it.
 */
import { distance } from "fastest-levenshtein";
import { compareText, groupBy, remembered, uniqueBy } from "../../base/collections.js";
import { clip, some } from "../../base/words.js";
import { librariesByJar, type Library, type ModuleGraph } from "../../build/dependencies/graph.js";
import { contentsOf } from "../../build/dependencies/jars.js";
import type { MemberFacts } from "../../compile/facts.js";
import type { Problem } from "../../compile/problem.js";
import { packageOfClass, simpleName } from "../../compile/units.js";
import type { MemberUse } from "../../compile/uses.js";
import type { ToolBuild } from "../../files/builds.js";
import type { ApiFacts, ApiSide, ComparedMember } from "../../run/jvm/library-facts.js";
import { japicmpJars } from "../../run/jvm/programs.js";
import type { Draft } from "../../session/draft.js";
import type { JarChange } from "./class-paths.js";
import { adviceInArchive } from "./javadoc.js";
import { keyOfMember, sourceName, symbolOfMember } from "./names.js";
import { distinctPlaces, usesOfJars, type Place } from "./uses.js";

export interface ApiBreak {
  symbol: string;
  /** group:artifact */
  library: string;
  change: "removed" | "changed" | "deprecated";
  /** How it changed. */
  detail?: string | undefined;
  replacement?: string | undefined;
  /** What its `@deprecated` tag says. */
  javadoc?: string | undefined;
  /** Our uses, and the errors that they cause. */
  places: Place[];
  errors: Problem[];
}

/** A member that differs and that the code uses. */
export interface Difference extends Omit<ApiBreak, "places"> {
  member: MemberFacts;
  /** The library that held it, and the one that holds it now. */
  holders: { before: Library | undefined; after: Library | undefined };
  uses: MemberUse[];
  /** No member with the same parameters is left, in its class or above. */
  isGone: boolean;
  /** It bears only on subtypes and lambdas. */
  isForSubtypes?: boolean;
}

type Classes = Map<string, { jar: string; checksum: number }>;

/** The uses of classes that differ, on one class path. */
interface Question {
  change: JarChange;
  uses: MemberUse[];
  leaving: Classes;
  arriving: Classes;
}

/** japicmp opens every jar for each question. With more than these, it is quicker to list the jars once and merge. */
const mostUnmerged = 3;

/** The differences in the members that the code uses. It needs the old libraries' compile, and not the new one's. */
export async function differencesIn(
  draft: Draft,
  build: ToolBuild,
  changes: JarChange[],
  graphs: ModuleGraph[][],
): Promise<Difference[]> {
  const bySet = await usesOfJars(
    draft,
    changes.flatMap(({ leaving }) => leaving),
  );
  const ofSets: Question[] = [];
  for (const change of changes) {
    const all = bySet.flatMap(({ set, uses }) => (change.owner === set.id ? uses : []));
    const arriving = await classesIn(change.arriving);
    const leaving = await classesIn(change.leaving);
    const uses = all.filter(
      ({ member: { type } }) => leaving.has(type) && leaving.get(type)!.checksum !== arriving.get(type)?.checksum,
    );
    if (uses.length > 0) ofSets.push({ change, uses, arriving, leaving });
  }
  if (ofSets.length === 0) return [];
  const questions = ofSets.length > mostUnmerged ? await merged(ofSets) : ofSets;
  const { jars, reason } = await draft.artifacts.jars(build, japicmpJars);
  if (reason !== undefined) {
    draft.warn("partial_answer", `The APIs were not compared, since japicmp could not be had: ${clip(reason, 300)}`);
    return [];
  }
  const requests = questions.map(({ change: { before, after, arriving }, uses }) => ({
    ...{ before, after, arriving },
    type: [...new Set(uses.map(({ member }) => member.type))],
    name: [...new Set(uses.flatMap(({ member }) => member.name ?? []))],
  }));
  const answers = await draft.artifacts.programs.apis([...jars.values()], requests, draft.call.signal);
  const libraries = librariesByJar(graphs.flat());
  const found = new Map<string, Difference>();
  for (const [index, { uses, arriving, leaving }] of questions.entries()) {
    const comparison = new Comparison(
      answers[index]!,
      [...arriving.keys()].filter((name) => !leaving.has(name)),
    );
    for (const use of uses) {
      const { jar, type } = use.member;
      const holders = { before: libraries.get(jar!), after: libraries.get(arriving.get(type)?.jar ?? "") };
      const library = holders.before?.name ?? jar!;
      for (const each of comparison.differencesFor(use))
        remembered(found, `${each.change} ${each.symbol}`, () => ({
          ...each,
          library,
          holders,
          uses: [],
          errors: [],
        })).uses.push(use);
    }
  }
  return [...found.values()];
}

/** Source sets get the same answer if the same jars move in them, and the same others hold the classes in question too. */
async function merged(questions: Question[]): Promise<Question[]> {
  const types = [...new Set(questions.flatMap(({ uses }) => uses.map(({ member }) => member.type)))];
  const holders = new Set<string>();
  for (const jar of new Set(questions.flatMap(({ change }) => [...change.before, ...change.after]))) {
    const { classes } = await contentsOf(jar);
    if (types.some((type) => classes.has(type))) holders.add(jar);
  }
  const keyOf = ({ change: { before, after, arriving } }: Question): string =>
    JSON.stringify([arriving, ...[before, after].map((jars) => jars.filter((jar) => holders.has(jar)))]);
  return [...groupBy(questions, keyOf).values()].map((same) => ({
    ...same[0]!,
    uses: same.flatMap(({ uses }) => uses),
  }));
}

async function classesIn(jars: string[]): Promise<Classes> {
  const classes: Classes = new Map();
  for (const jar of jars.toReversed())
    for (const [name, checksum] of (await contentsOf(jar)).classes) classes.set(name, { jar, checksum });
  return classes;
}

type Finding = Pick<Difference, "member" | "symbol" | "change" | "detail" | "replacement" | "isGone" | "isForSubtypes">;

/** japicmp's kinds of change that cannot make a use fail, or that the two sides of a member show better. */
const unremarkable =
  /^ANNOTATION|_ADDED$|DEFAULT|MOVED_TO|TRANSIENT|VOLATILE|_TO_PUBLIC_CLASS|NEW_STATIC|REMOVED_IN_SUPER/;

class Comparison {
  private readonly byKey: Map<string, ComparedMember[]>;
  private readonly byType: Map<string, ComparedMember[]>;
  private readonly known = new Map<object, Finding[]>();

  constructor(
    private readonly facts: ApiFacts,
    /** The classes that only the new jars have. */
    private readonly added: string[],
  ) {
    this.byKey = groupBy(facts.members, keyOfMember);
    this.byType = groupBy(facts.members, ({ type }) => type);
  }

  differencesFor({ member }: MemberUse): Finding[] {
    return remembered(this.known, member, () => {
      const type = this.byKey.get(keyOfMember({ type: member.type }))?.[0];
      if (!type) return [];
      if (!type.after) return [finding(type, "removed", undefined, this.successorOf(member.type))];
      const ofType = this.changeOf(type, this.newDuties(member.type));
      if (member.name === undefined) return ofType;
      // A bridge method has the parameters of the one that it calls.
      const same = this.byKey.get(keyOfMember({ ...member, parameters: member.erasure })) ?? [];
      const [before, after] = [same.find((each) => each.before), same.find((each) => each.after)];
      const own = !before
        ? []
        : after
          ? this.changeOf({ ...before, after: after.after!, ...member })
          : this.removal({ ...before, ...member });
      return [...own, ...ofType.filter(({ change }) => change === "changed" && member.name === "<init>")];
    });
  }

  private changeOf(member: ComparedMember, more: string[] = []): Finding[] {
    const [before, after] = [member.before!, member.after!];
    const shown = [...differencesOf(before, after), ...more];
    const named = member.changes
      .filter((each) => !unremarkable.test(each))
      .map((each) => each.toLowerCase().replaceAll("_", " "));
    const isForSubtypes = more.length > 0 && shown.length === more.length;
    const details = shown.length > 0 ? shown : named;
    return [
      ...(details.length > 0 ? [{ ...finding(member, "changed", details.join(", ")), isForSubtypes }] : []),
      ...(after.isDeprecated && !before.isDeprecated ? [finding(member, "deprecated")] : []),
    ];
  }

  private newDuties(type: string): string[] {
    const isAbstract = (side: ApiSide | undefined): boolean => side?.modifiers.includes("abstract") ?? false;
    const duties = this.byType
      .get(type)!
      .filter(({ name, before, after }) => name && isAbstract(after) && !isAbstract(before));
    const names = duties.map((each) => symbolOfMember(each).replace(/.*#/, ""));
    return names.length > 0 ? [`subtypes must now implement ${some(names, 4)}`] : [];
  }

  private removal(member: ComparedMember): Finding[] {
    const { type, name, parameters, before, changes } = member;
    // Otherwise it has moved to a supertype.
    if (!changes.some((each) => /^(METHOD|FIELD|CONSTRUCTOR)_REMOVED$/.test(each))) return [];
    const isVisible = ({ after }: ComparedMember): boolean => /public|protected/.test(after?.modifiers ?? "");
    const others = this.byType
      .get(type)!
      .filter((each) => isVisible(each) && !each.parameters === !parameters && each.name);
    const hasSameParameters = (other: MemberFacts): boolean => other.parameters?.join() === parameters?.join();
    const shared = (other: MemberFacts): number =>
      other.parameters?.filter((each) => parameters!.includes(each)).length ?? 0;
    const overloads = others.filter((each) => each.name === name).sort((a, b) => shared(b) - shared(a));
    const successors = overloads.filter((each) => !each.before);
    if (successors[0]) {
      const detail = parametersText(parameters!, successors[0].parameters!);
      return [{ ...finding(member, "changed", detail, symbolsOf(successors)), isGone: true }];
    }
    // Many classes have an instance method of a common name, so only a new class of the same package counts for those.
    const mayHold = (other: string): boolean =>
      before!.modifiers.includes("static") ||
      (this.added.includes(other) && packageOfClass(other) === packageOfClass(type));
    const moved = this.facts.namesakes
      .filter((each) => each.name === name && name !== "<init>" && hasSameParameters(each) && mayHold(each.type))
      .filter((each) => simpleName(each.result) === simpleName(before!.result!))
      .sort((a, b) => distance(a.type, type) - distance(b.type, type));
    const renamed = others.filter(
      (each) =>
        !each.before && hasSameParameters(each) && each.after!.result === before!.result && isAlike(each.name!, name!),
    );
    const best = [moved, renamed, overloads].find((each) => each.length > 0);
    return [finding(member, "removed", undefined, best && symbolsOf(best))];
  }

  /** Of the new classes that have the same name, or nearly so in the same package, the most similar one. */
  private successorOf(type: string): string | undefined {
    const nameOf = (each: string): string => each.slice(each.lastIndexOf(".") + 1);
    const isRespelled = (each: string): boolean =>
      packageOfClass(each) === packageOfClass(type) && distance(each, type) === 1;
    const namesakes = this.added.filter((each) => nameOf(each) === nameOf(type) || isRespelled(each));
    const best = namesakes.sort((a, b) => distance(a, type) - distance(b, type))[0];
    return best && sourceName(best);
  }
}

function finding(member: MemberFacts, change: Finding["change"], detail?: string, replacement?: string): Finding {
  return { member, symbol: symbolOfMember(member), change, detail, replacement, isGone: change === "removed" };
}

/** With full names, since two types may differ only in their packages. */
function parametersText(old: string[], now: string[]): string {
  const only = (these: string[], others: string[]): string =>
    [...new Set(these.filter((each) => !others.includes(each)).map(sourceName))].join(", ");
  const [gained, lost] = [only(now, old), only(old, now)];
  if (!gained) return lost ? `no longer takes ${lost}` : "its parameters differ";
  return lost ? `takes ${gained} in place of ${lost}` : `also takes ${gained}`;
}

function symbolsOf(members: MemberFacts[]): string {
  return [...new Set(members.map(symbolOfMember))].slice(0, 2).join(" or ");
}

function isAlike(a: string, b: string): boolean {
  const [x, y] = [a.toLowerCase(), b.toLowerCase()];
  return x.includes(y) || y.includes(x) || distance(x, y) <= Math.max(x.length, y.length) / 3;
}

function differencesOf(before: ApiSide, after: ApiSide): string[] {
  const wordsOf = ({ modifiers }: ApiSide): string[] =>
    modifiers.split(" ").filter((word) => /^(public|protected|private|static|final|abstract|interface)$/.test(word));
  const thrownBy = ({ thrown = [] }: ApiSide): string[] => thrown.map(simpleName);
  const compared = (of: (side: ApiSide) => string[], gained: string, lost: string): string[] => [
    ...of(after).flatMap((each) => (of(before).includes(each) ? [] : `${gained} ${each}`)),
    ...of(before).flatMap((each) => (of(after).includes(each) ? [] : `${lost} ${each}`)),
  ];
  return [
    ...(before.result === after.result
      ? []
      : [`its type is ${sourceName(after.result!)}, was ${sourceName(before.result!)}`]),
    ...compared(wordsOf, "now", "no longer"),
    ...compared(thrownBy, "now throws", "no longer throws"),
  ];
}

/** Gives each error to the difference whose use lies nearest within the same statement, and returns the errors that are left. */
export function assignErrors(differences: Difference[], errors: Problem[]): Problem[] {
  const candidates = groupBy(
    differences.flatMap((each) => (each.change === "deprecated" ? [] : each.uses.map((use) => ({ each, use })))),
    ({ use }) => use.path,
  );
  return errors.filter((error) => {
    const { line, character } = error.range.start;
    const farOf = ({ each, use: { at } }: { each: Difference; use: MemberUse }): number => {
      const isNamed = error.subject === (each.member.name ?? simpleName(each.member.type));
      const rank = (isNamed ? 0 : 4) + (each.isGone ? 0 : 2) + (each.member.name === undefined ? 1 : 0);
      return Math.abs(at.line - line) * 1e5 + rank * 1e4 + Math.abs(at.character - character);
    };
    const around = (candidates.get(error.path) ?? []).filter(
      ({ use: { lines } }) => lines[0] <= line && line <= lines[1],
    );
    const isOfSubtype =
      /does\.not\.override\.abstract/.test(error.code) || error.message.includes("functional interface");
    return !around
      .filter(({ each }) => isOfSubtype || !each.isForSubtypes)
      .sort((a, b) => farOf(a) - farOf(b))[0]
      ?.each.errors.push(error);
  });
}

/** The differences that are breaks, with the advice of the libraries' Javadoc. Those with the most errors come first. */
export async function breaksAmong(draft: Draft, build: ToolBuild, differences: Difference[]): Promise<ApiBreak[]> {
  const breaks = differences.filter(
    ({ change, uses }) => change !== "deprecated" || uses.some(({ kind }) => kind !== "import"),
  );
  const holderOf = ({ change, holders }: Difference): Library | undefined =>
    change === "deprecated" ? holders.after : holders.before;
  const byLibrary = groupBy(
    breaks.filter((each) => holderOf(each) && (each.isGone || each.change === "deprecated")),
    (each) => holderOf(each)!,
  );
  for (const [library, jar] of await draft.artifacts.sourcesOf(build, [...byLibrary.keys()])) {
    const own = byLibrary.get(library)!;
    const advice = await adviceInArchive(
      jar,
      own.map(({ member }) => member),
    );
    for (const each of own) {
      const { text, replacement } = advice.get(each.member) ?? {};
      // The old Javadoc may name what is gone by now as well, so what the new jars are seen to hold comes first.
      Object.assign(each, {
        javadoc: text,
        replacement: isNamedIn(text, each.replacement) ? each.replacement : (replacement ?? each.replacement),
      });
    }
  }
  const placesOf = ({ uses, errors, change }: Difference): Place[] => {
    const failing = errors.map(({ path, range }) => ({
      path,
      at: range.start,
      length: Math.max(range.end.character - range.start.character, 0),
    }));
    const fails = ({ path, lines }: MemberUse): boolean =>
      failing.some((each) => each.path === path && lines[0] <= each.at.line && each.at.line <= lines[1]);
    const shown = uses.filter((use) =>
      change === "changed" && errors.length > 0 ? fails(use) : change !== "deprecated" || use.kind !== "import",
    );
    return distinctPlaces([...shown, ...uniqueBy([...shown, ...failing], ({ path, at }) => `${at.line} ${path}`)]);
  };
  return breaks
    .map((each) => ({ ...each, places: placesOf(each) }))
    .sort((a, b) => b.errors.length - a.errors.length || compareText(a.symbol, b.symbol));
}

/** Whether a text names the class of a symbol. */
function isNamedIn(text: string | undefined, symbol: string | undefined): boolean {
  return (
    symbol !== undefined &&
    !symbol.includes(" or ") &&
    (text?.includes(symbol.replace(/^[^#]*\./, "").replace(/\(.*/, "")) ?? false)
  );
}
