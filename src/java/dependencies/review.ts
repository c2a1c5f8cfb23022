/**
 * Works out what the upgrades of a change do, once its files are staged. The build tool imports the changed build while
 * javac finds the uses of the old jars. Then the result is compiled, while two other JVMs compare the APIs and the
 * references between jars.
 */
import { count, some } from "../../base/words.js";
import { graphsOf, idOf, jarsOf, movesBetween, type Move } from "../../build/dependencies/graph.js";
import type { Problem } from "../../compile/problem.js";
import type { Draft } from "../../session/draft.js";
import { assignErrors, breaksAmong, differencesIn, type ApiBreak, type Difference } from "./api-breaks.js";
import { compileChanges, runtimeChanges } from "./class-paths.js";
import { runtimeBreaks, type LevelBreak, type LinkBreak, type RuntimeBreaks } from "./runtime-breaks.js";
import { requireResolved, type Upgrade } from "./upgrade.js";
import { usesOfJars } from "./uses.js";

export interface UpgradeEffects extends RuntimeBreaks {
  /** What moves besides the libraries that were named. */
  moves: Move[];
  breaks: ApiBreak[];
  /** The new errors that belong to no break. */
  otherErrors: Problem[];
  hazards: string[];
}

/** Throws if the new versions cannot be had. It returns the step that follows the compile, which takes the new errors. */
export async function beginUpgradeReview(
  draft: Draft,
  upgrades: Upgrade[],
): Promise<(errors: Problem[]) => Promise<UpgradeEffects>> {
  const before = graphsOf(draft.project.plan.model);
  const isNamed = (library: string): boolean => upgrades.some((each) => each.library === library);
  const named = before.flatMap(({ libraries }) => libraries.filter(({ name }) => isNamed(name)).flatMap(jarsOf));
  const [{ plan }, present] = await Promise.all([
    draft.stagedProject(),
    draft.builtAsConfigured(),
    usesOfJars(draft, named),
  ]);
  await requireResolved(draft, upgrades, plan.model);
  const after = graphsOf(plan.model);
  const { build } = upgrades[0]!;
  const translate = (path: string): string => draft.translate(path);
  const comparing = differencesIn(draft, build, compileChanges(before, after, translate), [before, after]);
  const link = async (): Promise<RuntimeBreaks> => {
    // Code that a batch has repaired does not compile with the old libraries, and classes with errors hold no code.
    const hasCode = present.isCompiled(before.flatMap(({ sets }) => sets.map(({ id }) => id)));
    return runtimeBreaks(
      draft,
      runtimeChanges(before, after, translate),
      before,
      after,
      hasCode ? present : await draft.built(),
    );
  };
  const working = Promise.all([comparing, link()]);
  // The compile may fail first, and nobody waits for this then.
  working.catch(() => undefined);
  return async (errors) => {
    const [differences, { links, levels }] = await working;
    // If javac cannot read a jar, every use of it fails, whatever else has changed.
    const isReadable = ({ holders: { after: holder } }: Difference): boolean =>
      !holder || !levels.some(({ library, isReadable: can }) => !can && library === idOf(holder));
    const otherErrors = assignErrors(differences.filter(isReadable), errors);
    const { unchecked } = await draft.compileResult();
    const unseen = differences.filter((each) => each.isGone && each.errors.length === 0);
    const lost = unseen.filter(({ uses }) => uses.some(({ kind }) => kind === "override"));
    const isBreak = (each: Difference): boolean =>
      each.change === "deprecated" || each.errors.length > 0 || lost.includes(each);
    const failing = new Set(errors.map(({ path }) => path));
    // Where a file has errors, javac may not have come to the use.
    const hidden = unseen.filter(({ uses }) => uses.some(({ path }) => failing.has(path)));
    warnOfRebinding(
      draft,
      unseen.filter((each) => !lost.includes(each) && !hidden.includes(each)),
    );
    const isMove = ({ library, to }: Move): boolean =>
      !upgrades.some((each) => each.library === library && each.to === to);
    return {
      moves: movesBetween(before, after).filter(isMove),
      breaks: await breaksAmong(
        draft,
        build,
        differences.filter((each) => isBreak(each) || hidden.includes(each)),
      ),
      otherErrors,
      links,
      levels,
      hazards: [
        ...(unchecked.size > 0
          ? [`javac failed on ${count(unchecked.size, "file")} with the new libraries, so they are not checked.`]
          : []),
        ...lost.filter((each) => !hidden.includes(each)).map(overrideHazard),
        ...linkHazards(links.filter(({ reachedFrom }) => reachedFrom)),
        ...levelHazards(levels.filter(({ isFatal }) => isFatal)),
      ],
    };
  };
}

function warnOfRebinding(draft: Draft, gone: Difference[]): void {
  const calls = gone.filter(({ member }) => member.parameters);
  const texts = calls.map(({ symbol, uses: [first] }) => `${symbol} at ${first!.path}:${first!.at.line + 1}`);
  if (texts.length > 0)
    draft.warn(
      "check_behaviour",
      `Calls of removed members still compile, and now mean another overload: ${some(texts, 3)}.`,
    );
}

function overrideHazard({ symbol, uses }: Difference): string {
  const { path, at } = uses.find(({ kind }) => kind === "override")!;
  return `The method at ${path}:${at.line + 1} overrides ${symbol}, which is gone, so the library would no longer call it.`;
}

function linkHazards(links: LinkBreak[]): string[] {
  return [...new Set(links.map(({ callingLibrary }) => callingLibrary))].map((library) => {
    const own = links.filter(({ callingLibrary }) => callingLibrary === library);
    const { callers, reachedFrom } = own[0]!;
    const missing = some(
      own.map(({ symbol }) => symbol),
      2,
    );
    return `${library} uses ${missing}, which the new class path lacks. ${reachedFrom} may reach that through ${callers[0]}, which then fails at run time.`;
  });
}

function levelHazards(levels: LevelBreak[]): string[] {
  return [...new Set(levels.map(({ level }) => level))].map((level) => {
    const own = levels.filter((each) => each.level === level);
    return `The class files of ${some(
      own.map(({ library }) => library),
      3,
    )} need Java ${level}, and the project is built for Java ${own[0]!.projectLevel}.`;
  });
}
