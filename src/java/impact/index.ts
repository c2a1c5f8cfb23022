import type { View } from "../../workspace/view.js";
import { summaryOf, type SymbolSummary } from "../symbols/findings.js";
import { ownerOf } from "../hierarchy/calls.js";
import { targetOf, type Target } from "../symbols/locate.js";
import { symbolOf } from "../symbols/naming.js";
import type { Declared } from "../symbols/source.js";
import { testCommands } from "./commands.js";
import { reachFrom } from "./reach.js";
import { uncommittedSeeds, type Seeds } from "./seeds.js";
import { startsContainer, testClasses } from "./test-classes.js";

export interface Affected {
  tests: SymbolSummary[];
  /** How many test classes there are in all. */
  total: number;
  commands: string[];
  /** Without a target: the changed files that can matter, and those among them that are not Java code. */
  changed: string[];
  opaque: string[];
  isWidened: boolean;
}

/** The test classes that can reach the target or, without one, the uncommitted changes. */
export async function affectedBy(view: View, target: Target | undefined): Promise<Affected> {
  const select = async (seeds: Seeds): Promise<Affected> => {
    const { types, isWired, isWidened } = await reachFrom(view, seeds);
    const modules = dependentModules(view, seeds.opaque);
    const all = testClasses(view);
    const isAffected = (test: Declared): boolean =>
      types.has(symbolOf(test)) ||
      modules.has(view.project.moduleOf(test.document.path)?.name) ||
      (isWired && startsContainer(view, test.declaration));
    const tests = all.filter(isAffected);
    const { files: changed, opaque } = seeds;
    return {
      tests: tests.map(targetOf).map(summaryOf),
      total: all.length,
      commands: testCommands(view, tests),
      changed,
      opaque,
      isWidened,
    };
  };
  // A commit changes the answer without changing any file, so only a target's answer can be kept.
  if (!target) return select(await uncommittedSeeds(view));
  const declared = target.declared?.signature ? target.declared : ownerOf(target.place);
  const seeds = { declared: declared ? [declared] : [], goneTypes: [], opaque: [], files: [] };
  return view.cached(`affected ${target.place.document.uri} ${target.place.start} ${target.label}`, () =>
    select(seeds),
  );
}

/** The modules that hold these files or lie below them, with all that depend on those. */
function dependentModules(view: View, paths: string[]): Set<string | undefined> {
  const { modules } = view.project;
  const names = new Set<string | undefined>();
  for (const path of paths) {
    const own = view.project.moduleOf(path);
    const isResource = own !== undefined && /(^|\/)src\//.test(path.slice(own.folder.length - 1));
    // A build file may be a parent's or a shared one.
    for (const module of modules) if (module === own || !isResource) names.add(module.name);
  }
  for (const name of names) for (const module of modules) if (module.dependsOn.includes(name!)) names.add(module.name);
  return names;
}
