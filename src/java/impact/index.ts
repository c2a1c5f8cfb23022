import { posix } from "node:path";
import { uniqueBy } from "../../base/collections.js";
import type { Launch } from "../../workspace/build/launch.js";
import type { Recorded } from "../../workspace/runs/history.js";
import type { Sources } from "../../workspace/sources.js";
import type { View } from "../../workspace/view.js";
import { ownerOf } from "../hierarchy/calls.js";
import type { Target } from "../symbols/locate.js";
import { isType } from "../syntax/declaration.js";
import { changedLines, type Changes } from "./changes.js";
import { reachFrom, type Seeds } from "./reach.js";
import { recordJudge } from "./recorded.js";
import { startsContainer, testClasses, type TestClass } from "./test-classes.js";
import { Users } from "./users.js";

export interface AffectedTest extends TestClass {
  /** A record of what it used when it ran, or what its code can reach. */
  chosenBy: "record" | "static";
}

export interface Affected {
  /** Those that the build's `test` runs, and how many of them there are in all. */
  tests: AffectedTest[];
  total: number;
  /** Those that run only when they are named. */
  integration: AffectedTest[];
  /** The changed files that can matter, and those among them that are not Java code. */
  changed: string[];
  opaque: string[];
}

/** What these do shows in no file that a test reads. */
const buildInput =
  /(^|\/)(pom\.xml|[^/]*\.gradle(\.kts)?|gradle\.properties|lombok\.config|[^/]*\.toml|[^/]*\.jar|[^/]*-info\.java|(\.mvn|buildSrc)\/.*)$/;
const prose =
  /\.(md|adoc|rst|iml)$|(^|\/)(LICEN[CS]E|NOTICE|README|CHANGE|AUTHORS)[^/]*$|(^|\/)\.(git\w+|idea|vscode|editorconfig|claude|cursor)(\/|$)/;

export function affectedByChanges(view: View, changes: Changes): Promise<Affected> {
  const { members } = changes;
  const declared = members.flatMap(({ after, owner }) => after ?? owner ?? []);
  const goneTypes = members.flatMap(({ before, after }) =>
    !after && isType(before!.declaration) ? before!.declaration.name : [],
  );
  const seeds = { declared, goneTypes, distrustsReflection: true };
  return select(view, seeds, changes);
}

export function affectedByTarget(view: View, target: Target): Promise<Affected> {
  const declared = target.declared ?? ownerOf(target.place);
  return select(
    view,
    { declared: declared ? [declared] : [], goneTypes: [], distrustsReflection: false },
    { sources: [], others: [] },
  );
}

async function select(view: View, seeds: Seeds, changes: Pick<Changes, "sources" | "others">): Promise<Affected> {
  const [sources, others] = [changes.sources.map(({ path }) => path), changes.others];
  const built = await view.built();
  const opaque = others.filter((path) => mayMatter(view, path));
  const reach = reachFrom(
    view,
    view.remember("users", () => new Users(view, built.units())),
    seeds,
  );
  const modules = dependentModules(view, [...opaque, ...reach.configured]);
  const rebuilt = dependentModules(
    view,
    opaque.filter((path) => buildInput.test(path)),
  );
  const all = testClasses(view);
  // Code that does not compile has no methods to compare, a constant runs none, and libraries have no probes.
  const isCompiled = ({ sets }: Launch): boolean =>
    sets.every((id) =>
      [...(built.outputOf(id)?.units.values() ?? [])].every(({ isStub, syntax }) => !isStub && !syntax),
    );
  const isTraceable =
    seeds.distrustsReflection ||
    seeds.declared.every(({ document, declaration }) => !document.library && declaration.kind !== "field");
  const launches = [...new Set(all.flatMap(({ launch }) => launch ?? []))].filter(
    (each) => isTraceable && isCompiled(each),
  );
  const recorded = await view.runs.recorded(built, launches);
  const question = {
    root: view.root,
    declared: seeds.declared,
    lines: changedLines(changes),
    files: new Set([...sources, ...others, ...(sources.length + others.length > 0 ? reach.files : [])]),
    others,
  };
  const judgeOf = (launch: Launch, each: Recorded): ReturnType<typeof recordJudge> =>
    recordJudge(question, each, built.classesOf(launch.sets));
  const judges = new Map([...recorded].map(([launch, each]) => [launch, judgeOf(launch, each)]));
  const known = all.map((test) => ({ test, record: test.launch && recorded.get(test.launch)?.byTest.get(test.name) }));
  const tests = known.filter(({ record }) => !record || record.tests > 0 || record.stale.length > 0);
  const affected = tests.flatMap(({ test, record }): AffectedTest[] => {
    const { document, declaration } = test.declared;
    const module = view.project.moduleOf(document.path)?.name;
    const byRecord = record && !rebuilt.has(module) ? judges.get(test.launch!)!(record) : undefined;
    if (byRecord !== undefined) return byRecord ? [{ ...test, chosenBy: "record" }] : [];
    const isReached =
      reach.files.has(document.path) || modules.has(module) || (reach.isWired && startsContainer(view, declaration));
    return isReached ? [{ ...test, chosenBy: "static" }] : [];
  });
  const isUsual = ({ launch }: TestClass): boolean => !launch?.tests!.isOnlyNamed;
  return {
    tests: affected.filter(isUsual),
    total: distinct(tests.map(({ test }) => test).filter(isUsual)).length,
    integration: affected.filter((test) => !isUsual(test)),
    changed: [...sources, ...opaque].sort(),
    opaque,
  };
}

/** Two tasks may run one class. */
export function distinct<T extends TestClass>(tests: T[]): T[] {
  return uniqueBy(tests, ({ declared }) => declared.declaration);
}

/** Any file may be read by a test. Prose counts only where a source names it. */
function mayMatter(view: Sources, path: string): boolean {
  if (!prose.test(path) || /(^|\/)src\//.test(path)) return true;
  return view.sources.some((source) => view.text(source).includes(`${posix.basename(path)}"`));
}

/** The modules that hold these files or lie below them, with all that depend on those. */
function dependentModules(view: Sources, paths: string[]): Set<string | undefined> {
  const { modules } = view.project;
  const names = new Set<string | undefined>();
  for (const path of paths) {
    const own = view.project.moduleOf(path);
    const isResource = own !== undefined && /(^|\/)src\//.test(path.slice(own.folder.length - 1));
    // A build file may be a parent's or a shared one.
    for (const module of modules) if (module === own || !isResource) names.add(module.name);
  }
  const { launches } = view.project.plan.model.runtime;
  const moduleOf = (id: string): string | undefined =>
    view.project.plan.model.sets.find((set) => set.id === id)?.module;
  for (const name of names) {
    for (const module of modules) if (module.dependsOn.includes(name!)) names.add(module.name);
    // A module may be needed only at run time.
    for (const { own, sets } of launches)
      if (sets.some((id) => id.startsWith(`${name}:`))) names.add(moduleOf(own[0]!));
  }
  return names;
}
