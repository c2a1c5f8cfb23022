/**
 * What the test classes of one JVM used. The agent sends the names that were used in each period, which is the time
 * between two "used" events. A class depends on the names of its own periods, and on what earlier classes did to the
 * state that it found. For that the agent also sends scopes: a class that uses a name inherits the members of the scope
 * of that name. For instance, the scope of a static field holds every period in which its content changed.
 *
 * The names are:
 * - `a/B.m()V@0` for a basic block that ran, and `a/B` for a class;
 * - `file:`, `stat:`, `list:` or `scan:` before a path in the copy, and `env:` before a variable;
 * - `#site 3` for the instruction that mutant 3 changes;
 * - `*` for the scope that every class inherits, and `#…` for other names that only lead to scopes.
 */
import type { TestName, Used } from "../jvm/facts.js";
import { typeAndBlock, type Fingerprints } from "../jvm/fingerprints.js";

/** Stands for something that the probes cannot follow, such as another process. */
export const unknownUse = "?";

/** The owner of a period that belongs to no test class. */
const nobody = "-";
const failurePrefix = "#failed ";

const sitePrefix = "#site ";

/** The sites of mutants that a class depends on, by number. */
export interface SiteUses {
  all: Set<number>;
  /** Those that it depends on through some state, whether or not it ran them too. */
  inherited: Set<number>;
  isUnknown: boolean;
}

type Code = Pick<Fingerprints, "implied" | "needsInstance">;

export class UsageTrace {
  /** The agent's numbers index these. */
  private readonly names: string[] = [];
  /** By name: the members, in batches, each with the number of the period that brought it. */
  private readonly scopes = new Map<string, { ids: number[]; period: number }[]>();
  private readonly periods: number[][] = [];
  /** The numbers of each class's periods. */
  private readonly owners = new Map<string, number[]>();
  /** For each period, the classes whose objects were used in it, each with whether one was made in it. */
  private objectUses: Map<string, boolean>[] | undefined;

  /** By site: the tests that ran it, and undefined if something else did. */
  private readonly reachers = new Map<number, (TestName | undefined)[]>();

  addReached(sites: number[], test: TestName | undefined): void {
    for (const site of sites) if (!this.reachers.get(site)?.push(test)) this.reachers.set(site, [test]);
  }

  reachersOf(site: number): (TestName | undefined)[] {
    return this.reachers.get(site) ?? [];
  }

  add({ owner, names, ids, scopes }: Used): void {
    const period = this.periods.push(ids) - 1;
    this.objectUses = undefined;
    for (const name of names) this.names.push(name);
    for (const [scope, members] of Object.entries(scopes)) this.extend(this.names[Number(scope)]!, members, period);
    if (owner === "") this.extend("*", ids, period);
    else if (owner !== nobody) this.owners.set(owner, [...(this.owners.get(owner) ?? []), period]);
  }

  has(owner: string): boolean {
    return this.owners.has(owner);
  }

  /** Why the agent could not follow the run, if it could not. */
  get failure(): string | undefined {
    return this.names.find((name) => name.startsWith(failurePrefix))?.slice(failurePrefix.length);
  }

  /** What a class used, with what earlier classes ran to make the state that it found. */
  usesOf(owner: string, code: Code): Set<string> {
    return new Set([...this.follow(owner, code).uses].filter((name) => !name.startsWith("#") && name !== "*"));
  }

  sitesOf(owner: string, code: Code): SiteUses {
    const { uses, batches } = this.follow(owner, code);
    const sitesIn = (names: Iterable<string>): Set<number> =>
      new Set([...names].flatMap((name) => (name.startsWith(sitePrefix) ? Number(name.slice(sitePrefix.length)) : [])));
    const siteIds = new Set(this.names.flatMap((name, id) => (name.startsWith(sitePrefix) ? id : [])));
    const inherited = batches.flatMap((ids) => ids.filter((id) => siteIds.has(id))).map((id) => this.names[id]!);
    return { all: sitesIn(uses), inherited: sitesIn(inherited), isUnknown: uses.has(unknownUse) };
  }

  /** All the names that a class uses, and the batches of names that it inherits. */
  private follow(owner: string, code: Code): { uses: Set<string>; batches: number[][] } {
    const own = this.owners.get(owner)!;
    const batches: number[][] = [];
    const until = own.at(-1)!;
    const uses = new Set<string>();
    const pending: string[] = [];
    const use = (name: string): void => {
      if (uses.size < uses.add(name).size) pending.push(name);
    };
    // A class may inherit hundreds of periods, which mostly hold the same names.
    const isTaken = new Uint8Array(this.names.length);
    const useAll = (ids: number[]): void => {
      for (const id of ids) {
        if (!isTaken[id]) use(this.names[id]!);
        isTaken[id] = 1;
      }
    };
    const takenPeriods = new Set<number>();
    use("*");
    use(owner.replaceAll(".", "/"));
    for (let periods = own; periods.length > 0;) {
      for (const period of periods) {
        takenPeriods.add(period);
        useAll(this.periods[period]!);
        if (periods !== own) batches.push(this.periods[period]!);
      }
      for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
        for (const { ids, period } of this.scopes.get(name) ?? []) {
          if (period > until) continue;
          useAll(ids);
          batches.push(ids);
        }
        code.implied(name).forEach(use);
      }
      const origins = this.originsOfObjects(periods, uses, code);
      periods = origins.filter((period) => period <= until && !takenPeriods.has(period));
    }
    return { uses, batches };
  }

  /**
   * If methods of a class ran in these periods and none of its constructors is among the uses, a library has kept the
   * object from an earlier test class. This gives the periods in which such objects were made or used.
   */
  private originsOfObjects(within: number[], uses: Set<string>, code: Code): number[] {
    this.objectUses ??= this.periods.map((ids) =>
      objectTypesIn(
        ids.map((id) => this.names[id]!),
        code,
      ),
    );
    const { objectUses } = this;
    const known = objectTypesIn(uses, code);
    const kept = new Set(
      within.flatMap((period) => [...objectUses[period]!.keys()].filter((type) => !known.get(type))),
    );
    const periods = [...kept].flatMap((type) => {
      // Mocks and deserialized objects are made without a constructor.
      const first = objectUses.findIndex((types) => types.get(type));
      return objectUses.flatMap((types, period) => (first >= 0 && period >= first && types.has(type) ? period : []));
    });
    return [...new Set(periods)];
  }

  private extend(scope: string, ids: number[], period: number): void {
    if (!this.scopes.get(scope)?.push({ ids, period })) this.scopes.set(scope, [{ ids, period }]);
  }
}

/** The classes whose constructors or instance methods are among the names, each with whether a constructor is. */
function objectTypesIn(names: Iterable<string>, code: Code): Map<string, boolean> {
  const types = new Map<string, boolean>();
  for (const name of names) {
    if (!name.endsWith("@0")) continue;
    const [type, block] = typeAndBlock(name);
    if (block?.startsWith("<init>")) types.set(type, true);
    else if (!types.has(type) && code.needsInstance(name)) types.set(type, false);
  }
  return types;
}
