import { compareText, groupBy } from "../../base/collections.js";
import type { Launch } from "../../build/launch.js";
import type { Built } from "../../run/context/built.js";
import type { ClassFile } from "../../run/context/code.js";
import type { RunnableProject } from "../../run/plans/runnable-project.js";
import { admittedOf } from "../../run/tests/discovery.js";
import type { Sources } from "../../session/sources.js";
import type { ClassesView } from "../../session/view.js";
import { declaredIn, declaredNamed } from "../symbols/declared-names.js";
import { symbolOf } from "../symbols/naming.js";
import { otherDocument } from "../symbols/other-code.js";
import { isTestMethod } from "../symbols/roles.js";
import type { Declared } from "../symbols/source.js";
import { lastSegment } from "../symbols/symbol-name.js";
import { isType, type Declaration } from "../syntax/declaration.js";

/** A top-level class that holds tests, or may. */
export interface TestClass {
  name: string;
  declared: Declared;
  /** The task that runs it. Absent where the build is unknown. */
  launch: Launch | undefined;
  /** False if its engine or runner may run code that the class does not name, as Cucumber and suites do. */
  isBounded: boolean;
}

/** The classes that the build's `test` would run, and those that run only when they are named. */
export async function testClasses(view: ClassesView, project: RunnableProject): Promise<TestClass[]> {
  await view.discoverTests(project);
  const { built, launches } = project;
  const { discovery } = view.runs.preparation;
  const topLevel = (path: string): Declared[] =>
    declaredIn(view, path).filter(({ declaration }) => !declaration.parent);
  const tasks = launches.filter(({ tests }) => tests);
  const ofTasks = tasks.flatMap((launch) => {
    const found = discovery.classesOf(built, launch);
    return [...admittedOf(built, launch)].flatMap(([name, [first]]): TestClass[] => {
      const known = found.get(name);
      if (known?.hasTests === false || !view.files.has(first!.source)) return [];
      const { source, set } = first!;
      if (set.other) otherDocument(view, source, built.outputOf(set.id)?.units.get(source));
      const declared = topLevel(source).find((each) => symbolOf(each) === name);
      if (set.other) return declared ? [{ name, declared, launch, isBounded: known?.isBounded === true }] : [];
      const finding = declared && (known ?? guessFromText(view, declared.declaration, mayInherit(built, first!)));
      return finding ? [{ name, declared, launch, isBounded: finding.isBounded === true }] : [];
    });
  });
  // Eclipse projects have no launch, and neither has a folder whose test framework is missing.
  const isLaunched = (path: string): boolean =>
    view.project.setsAround(path).some(({ id }) => tasks.some(({ own }) => own.includes(id)));
  const others = view.sources
    .filter((path) => view.project.isTest(path) && !isLaunched(path))
    .flatMap(topLevel)
    .filter(({ declaration }) => holdsTests(view, declaration) && !declaration.modifiers.includes("abstract"))
    .map((declared) => ({ name: symbolOf(declared), declared, launch: undefined, isBounded: true }));
  const isUsual = ({ launch }: TestClass): boolean => !launch?.tests!.isOnlyNamed;
  // A class that the build's `test` runs is not listed again for the tasks that run only when named.
  const byClass = [...groupBy(ofTasks, ({ name, declared }) => `${declared.document.path} ${name}`).values()];
  const all = [...byClass.flatMap((same) => (same.some(isUsual) ? same.filter(isUsual) : same[0]!)), ...others];
  return all.sort((a, b) => compareText(a.declared.document.path, b.declared.document.path));
}

/** False if javac has found all supertypes of the classes in its file in the JDK, from which no test is inherited. */
function mayInherit(built: Built, { set, source }: ClassFile): boolean {
  const unit = built.outputOf(set.id)?.units.get(source);
  return (
    !unit ||
    Boolean(unit.syntax) ||
    unit.classes.length === 0 ||
    unit.classes.some(({ supertypes }) => supertypes.length > 0)
  );
}

/**
 * Decides from the source text whether a class may hold tests. It is used when no framework could inspect the class:
 * its code does not compile, the daemon is read-only, or only the build tool can start its JVM. The class is left out
 * only if no framework could find a test in it.
 */
function guessFromText(view: Sources, type: Declaration, inherits: boolean): { isBounded: boolean } | undefined {
  const isMarked = (each: Declaration): boolean =>
    each.annotations.some((name) => !/^(Override|SuppressWarnings|Deprecated|SafeVarargs)$/.test(name)) ||
    each.name === "suite" ||
    each.children.some(isMarked);
  const isConcrete = (each: Declaration): boolean =>
    (each.kind !== "interface" && !each.modifiers.includes("abstract")) ||
    each.children.filter(isType).some(isConcrete);
  if (!isConcrete(type) || (!isMarked(type) && (type.supertypes.length === 0 || !inherits))) return undefined;
  const hasRunner = type.annotations.some((name) => /(^|\.)(RunWith|Suite)$/.test(name));
  return { isBounded: holdsTests(view, type) && !hasRunner };
}

/** Whether a type has test methods of its own, in a nested class, or by inheritance. */
export function holdsTests(view: Sources, type: Declaration, seen = new Set<string>()): boolean {
  const inherits = (name: string): boolean =>
    !seen.has(name) &&
    declaredNamed(view, "types", name).some(({ declaration }) => holdsTests(view, declaration, seen.add(name)));
  return (
    type.children.some((child) => (isType(child) ? holdsTests(view, child, seen) : isTestMethod(child))) ||
    type.supertypes.map(lastSegment).some(inherits)
  );
}

/** Whether it starts a container, which finds annotated classes without anyone naming them. */
export function startsContainer(view: Sources, type: Declaration, seen = new Set<string>()): boolean {
  const related = [...type.supertypes, ...type.annotations].map(lastSegment).filter((name) => !seen.has(name));
  return (
    type.annotations.some((name) => /\wTest$|ContextConfiguration$|SpringJUnit\w*Config$|EnableAutoWeld$/.test(name)) ||
    related.some((name) =>
      declaredNamed(view, "types", name).some((each) => startsContainer(view, each.declaration, seen.add(name))),
    )
  );
}
