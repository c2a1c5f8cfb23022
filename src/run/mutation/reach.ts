/**
 * Works out, from the run without mutants, which tests could notice a change of an instruction. Those are the tests
 * that ran it. Where it may have left something behind for other tests, whole classes count: when it ran in set-up
 * code, when the trace shows that a class inherits it through shared state, and when the tests of a class share an
 * object or have a fixed order.
 */
import { uniqueBy } from "../../base/collections.js";
import type { TestPattern, TestSelection } from "../context/run.js";
import type { TestName } from "../jvm/facts.js";
import type { Fingerprints } from "../jvm/fingerprints.js";
import type { SiteUses, UsageTrace } from "../tests/trace.js";

/** The tests of one top-level class that can notice a mutant. */
export interface Reacher {
  owner: string;
  /** Those that ran its instruction. */
  tests: TestName[];
  /** The class's other tests may notice it too. */
  isWhole: boolean;
  /** The class did something that cannot be followed, such as starting a process, so it may run the mutant there. */
  isUnknown: boolean;
  /** The trace does not show that it ran the instruction. */
  isGuess: boolean;
}

export class Reach {
  private readonly uses = new Map<string, { trace: UsageTrace; sites: SiteUses | undefined }>();

  /** `sharesState` says whether the tests of a top-level class may depend on each other. */
  constructor(
    traces: { step: TestSelection; trace: UsageTrace }[],
    code: Fingerprints,
    private readonly sharesState: (owner: string) => boolean,
  ) {
    for (const { step, trace } of traces)
      for (const owner of step.owners.keys())
        this.uses.set(owner, { trace, sites: trace.has(owner) ? trace.sitesOf(owner, code) : undefined });
  }

  of(site: number): Reacher[] {
    return [...this.uses].flatMap(([owner, { trace, sites }]) => {
      const hits = trace.reachersOf(site);
      const tests = uniqueBy(
        hits.flatMap((test) => (test?.owner === owner ? test : [])),
        ({ type, method }) => `${type}#${method}`,
      );
      const isUnknown = sites?.isUnknown ?? true;
      const isSure = tests.length > 0 || sites?.all.has(site) === true;
      if (!isSure && !isUnknown) return [];
      const isExact = tests.length > 0 && tests.every(({ method }) => method) && !hits.includes(undefined);
      const isWhole = !isExact || isUnknown || sites!.inherited.has(site) || this.sharesState(owner);
      return { owner, tests, isWhole, isUnknown, isGuess: !isSure };
    });
  }
}

export function patternOfTest({ type, method }: TestName): TestPattern {
  return { type, method: method?.replace(/\(.*/s, ""), hasRun: true };
}

/** The part of a step that holds these classes. Of a class with tests in the map, only those run. */
export function partOf(step: TestSelection, wanted: Map<string, TestName[] | undefined>): TestSelection {
  const owners = [...step.owners].flatMap(([owner, all]) => {
    if (!wanted.has(owner)) return [];
    const tests = wanted.get(owner);
    const only = tests && uniqueBy(tests.map(patternOfTest), ({ type, method }) => `${type}#${method}`);
    if (!only) return [[owner, all] as const];
    // The JUnit Platform can start from a nested class, which spares it the discovery of the others.
    const types = [...new Set(only.map(({ type }) => type))];
    const isNarrow =
      step.launch.tests!.frameworks.join() === "platform" && types.every((type) => type.startsWith(`${owner}$`));
    return [[owner, { classes: isNarrow ? types : all.classes, only }] as const];
  });
  return { launch: step.launch, owners: new Map(owners) };
}
