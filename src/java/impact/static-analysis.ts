/** Decides without a record whether a change can affect a test class. It takes too many classes rather than too few. */
import { posix } from "node:path";
import type { Launch } from "../../build/launch.js";
import type { RunnableProject } from "../../run/plans/runnable-project.js";
import type { Sources } from "../../session/sources.js";
import { isType } from "../syntax/declaration.js";
import type { Changes } from "./changes.js";
import { reachFrom, type Seeds } from "./reach.js";
import { startsContainer, type TestClass } from "./test-classes.js";
import { Users } from "./users.js";

export interface StaticImpact {
  /** The Java files that can run the changed code. */
  files: ReadonlySet<string>;
  /** The changed files that can matter and are not Java code. */
  opaque: string[];
  affects: (test: TestClass) => boolean;
  /** Whether a changed build file applies to the class, which no record can answer for. */
  rebuilds: (test: TestClass) => boolean;
}

/** Files that configure the build. Their effect shows in no file that a test reads. */
const buildInput =
  /(^|\/)(pom\.xml|[^/]*\.gradle(\.kts)?|gradle\.properties|lombok\.config|[^/]*\.toml|[^/]*\.jar|[^/]*-info\.java|(\.mvn|buildSrc)\/.*)$/;
const prose =
  /\.(md|adoc|rst|iml)$|(^|\/)(LICEN[CS]E|NOTICE|README|CHANGE|AUTHORS)[^/]*$|(^|\/)\.(git\w+|idea|vscode|editorconfig|claude|cursor)(\/|$)/;

export function seedsOf({ members }: Changes): Seeds {
  const declared = members.flatMap(({ after, owner }) => after ?? owner ?? []);
  const gone = members.flatMap(({ before, after }) => (!after && isType(before!.declaration) ? before! : []));
  const goneTypes = gone.map(({ declaration, document }) => ({ name: declaration.name, path: document.path }));
  return { declared, files: [], goneTypes, distrustsReflection: true };
}

/** `others` are the changed files that are not Java code. */
export function staticImpact(
  view: Sources,
  { built, launches }: RunnableProject,
  seeds: Seeds,
  others: string[],
): StaticImpact {
  const opaque = others.filter((path) => mayMatter(view, path));
  const users = view.remember("users", () => new Users(view, built.units()));
  const reach = reachFrom(view, users, seeds);
  const wholeModules = dependentModules(view, launches, [...opaque, ...reach.configured]);
  const rebuilt = dependentModules(
    view,
    launches,
    opaque.filter((path) => buildInput.test(path)),
  );
  const code = [...reach.files, ...seeds.goneTypes.map(({ path }) => path)];
  const seeingCode = dependentModules(view, launches, code, () => true);
  const seeingMain = dependentModules(
    view,
    launches,
    code.filter((path) => !view.project.isTest(path)),
    () => true,
  );
  const moduleOf = ({ declared }: TestClass): string | undefined => view.project.moduleOf(declared.document.path)?.name;
  const affects = (test: TestClass): boolean => {
    const { document, declaration } = test.declared;
    const module = moduleOf(test);
    if (reach.files.has(document.path) || wholeModules.has(module)) return true;
    if (!test.isBounded && seeingCode.has(module)) return true;
    const mayBeFound = reach.isWired || (seeds.distrustsReflection && seeingMain.has(module));
    return mayBeFound && startsContainer(view, declaration);
  };
  return { files: reach.files, opaque, affects, rebuilds: (test) => rebuilt.has(moduleOf(test)) };
}

/** A test may read any file. Documentation and editor settings count only if a source names them. */
function mayMatter(view: Sources, path: string): boolean {
  if (!prose.test(path) || /(^|\/)src\//.test(path)) return true;
  return view.sources.some((source) => view.text(source).includes(`${posix.basename(path)}"`));
}

/**
 * The modules that hold these files, with all that depend on those. A file that is not private to its module, such as a
 * parent's build file, counts for every module. `isPrivate` gets the path from the module's folder on.
 */
function dependentModules(
  view: Sources,
  launches: Launch[],
  paths: string[],
  isPrivate = (path: string): boolean => /(^|\/)src\//.test(path),
): Set<string | undefined> {
  const { modules } = view.project;
  const names = new Set<string | undefined>();
  for (const path of paths) {
    const own = view.project.moduleOf(path);
    if (own !== undefined && isPrivate(path.slice(own.folder.length - 1))) names.add(own.name);
    else for (const module of modules) names.add(module.name);
  }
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
