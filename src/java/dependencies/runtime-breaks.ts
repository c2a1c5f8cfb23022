/** What an upgrade breaks that no compile of the project shows: references between jars, and the Java level of class files. */
import { basename } from "node:path";
import { groupBy, uniqueBy } from "../../base/collections.js";
import { idOf, librariesByJar, type Library, type ModuleGraph } from "../../build/dependencies/graph.js";
import { setsOn } from "../../build/source-set.js";
import type { Built } from "../../run/context/built.js";
import type { LinkageFacts } from "../../run/jvm/library-facts.js";
import type { Draft } from "../../session/draft.js";
import type { JarChange } from "./class-paths.js";
import { sourceName, symbolOfMember } from "./names.js";
import { distinctPlaces, usesOfJars, type Place } from "./uses.js";

/** A member that a jar refers to, and that the new class path lacks. */
export interface LinkBreak {
  symbol: string;
  /** The library that had it, or has its class. */
  library: string | undefined;
  /** The library that refers to it, and the members that do. Those that our code reaches come first. */
  callingLibrary: string;
  callers: string[];
  /** A class of the project from which one of the callers can be reached. */
  reachedFrom: string | undefined;
}

export interface LevelBreak {
  /** With its version. */
  library: string;
  level: number;
  projectLevel: number;
  /** False if the build as it is set up can still run it: only tests need it, or only a few of its classes are so new. */
  isFatal: boolean;
  /** False if it is too new for the build's JDK too. */
  isReadable: boolean;
  /** For one that javac cannot read, our uses. javac blames only the first import of each class that it meets. */
  places: Place[];
}

export interface RuntimeBreaks {
  links: LinkBreak[];
  levels: LevelBreak[];
}

export async function runtimeBreaks(
  draft: Draft,
  changes: JarChange[],
  before: ModuleGraph[],
  after: ModuleGraph[],
  built: Built,
): Promise<RuntimeBreaks> {
  if (changes.length === 0) return { links: [], levels: [] };
  const graphOf = ({ owner }: JarChange): ModuleGraph => after.find(({ module }) => module === owner)!;
  const requests = changes.map((change) => {
    const ids = new Set(graphOf(change).sets.flatMap(({ id, classPath }) => [id, ...setsOn(classPath)]));
    const own = [...ids].flatMap((id) => (built.outputOf(id)?.units.size ? built.outputOf(id)!.classes : []));
    return { before: change.before, after: change.after, moving: [...change.leaving, ...change.arriving], own };
  });
  const answers = await draft.artifacts.programs.linkage(requests, draft.call.signal);
  const libraries = librariesByJar([...before, ...after]);
  const nameOf = (jar: string): string => (libraries.has(jar) ? idOf(libraries.get(jar)!) : basename(jar));
  const all = answers.flatMap(({ links }) => links).sort((a, b) => Number(!a.origin) - Number(!b.origin));
  const links = [...groupBy(all, ({ jar, member }) => `${jar} ${symbolOfMember(member)}`).values()].map(
    (same): LinkBreak => {
      const { jar, member, holder = "", origin } = same[0]!;
      return {
        symbol: symbolOfMember(member),
        library: libraries.get(holder)?.name,
        callingLibrary: nameOf(jar),
        callers: [...new Set(same.map(({ caller }) => symbolOfMember(caller)))],
        reachedFrom: origin && sourceName(origin),
      };
    },
  );
  const levels = changes.flatMap((change, index) => levelBreaks(change, answers[index]!, graphOf(change), libraries));
  const distinct = uniqueBy(
    levels.sort((a, b) => Number(b.isFatal) - Number(a.isFatal)),
    ({ library }) => library,
  );
  for (const each of distinct.filter(({ isReadable }) => !isReadable)) {
    const old = [...librariesByJar(before)].flatMap(([jar, { name }]) =>
      each.library.startsWith(`${name}:`) ? jar : [],
    );
    each.places = distinctPlaces((await usesOfJars(draft, old)).flatMap(({ uses }) => uses));
  }
  return { links, levels: distinct };
}

function levelBreaks(
  { leaving, arriving }: JarChange,
  { levels }: LinkageFacts,
  graph: ModuleGraph,
  libraries: Map<string, Library>,
): LevelBreak[] {
  const countsOf = (jar: string): [level: number, classes: number][] =>
    Object.entries(levels[jar] ?? {}).map(([level, classes]) => [Number(level), classes]);
  const newestOf = (jar: string): number => Math.max(0, ...countsOf(jar).map(([level]) => level));
  return arriving.flatMap((jar) => {
    const library = graph.libraries.find(({ files }) => files.includes(jar))!;
    const isForTests = library.scope === "test";
    const set = graph.sets.find(({ test, isVersioned }) => test === isForTests && !isVersioned) ?? graph.sets[0]!;
    const old = leaving.filter((each) => libraries.get(each)?.name === library.name).map(newestOf);
    const level = newestOf(jar);
    if (level <= Math.max(set.level, ...old)) return [];
    const limit = isForTests ? set.jdk.major : set.level;
    const surplus = countsOf(jar).reduce((sum, [each, classes]) => sum + (each > limit ? classes : -classes), 0);
    return {
      library: idOf(library),
      level,
      projectLevel: set.level,
      isFatal: surplus >= 0,
      isReadable: surplus < 0 || level <= set.jdk.major,
      places: [],
    };
  });
}
