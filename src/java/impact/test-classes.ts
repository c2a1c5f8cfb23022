import { admitsClass, type Launch } from "../../workspace/build/launch.js";
import type { Sources } from "../../workspace/sources.js";
import { declaredIn, declaredNamed } from "../symbols/declared-names.js";
import { symbolOf } from "../symbols/naming.js";
import { frameworkAnnotation, isTestMethod } from "../symbols/roles.js";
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
export function testClasses(view: Sources): TestClass[] {
  return view.remember("test classes", () => {
    const { launches } = view.project.plan.model.runtime;
    const isPlain = (path: string): boolean => view.project.setsAround(path).every(({ kind }) => kind === "plain");
    const launchesOf = (path: string): Launch[] =>
      launches.filter(({ tests, own }) => tests && view.project.setsAround(path).some(({ id }) => own.includes(id)));
    // A plain folder need not keep its tests apart.
    const hasTestRoots = view.sources.some((path) => view.project.isTest(path));
    return view.sources
      .filter((path) => view.project.isTest(path) || (isPlain(path) ? !hasTestRoots : launchesOf(path).length > 0))
      .flatMap((path) => declaredIn(view, path))
      .filter(({ declaration }) => !declaration.parent && mayHoldTests(view, declaration))
      .flatMap((declared): TestClass[] => {
        const [name, all] = [symbolOf(declared), launchesOf(declared.document.path)];
        // Patterns against "$" are meant for nested classes.
        const names = [
          name.replaceAll("$", "_"),
          ...declared.declaration.children.filter(isType).map((each) => `${name}$${each.name}`),
        ];
        const admitting = all.filter(({ tests }) => names.some((each) => admitsClass(tests!, each)));
        const usual = admitting.filter(({ tests }) => !tests!.isOnlyNamed);
        const chosen = all.length === 0 ? [undefined] : usual.length > 0 ? usual : admitting.slice(0, 1);
        return chosen.map((launch) => ({ name, declared, launch, isBounded: true }));
      });
  });
}

/** A runner, a suite or an annotation of the project's own shows no test method, so the name and a hint are enough. */
function mayHoldTests(view: Sources, type: Declaration): boolean {
  const { kind, name, modifiers, supertypes, children } = type;
  if (kind !== "class" && kind !== "record") return false;
  if (modifiers.includes("abstract")) return children.some((child) => isType(child) && mayHoldTests(view, child));
  const extendsLibrary = supertypes.some((each) => declaredNamed(view, "types", lastSegment(each)).length === 0);
  const hasHint = (each: Declaration): boolean => frameworkAnnotation(each) !== undefined || each.name === "suite";
  return (
    holdsTests(view, type) ||
    [type, ...children].some(({ annotations }) =>
      annotations.some((each) => /(^|\.)(RunWith|Suite|ArchTest)$/.test(each)),
    ) ||
    (/(Tests?|TestCase|Suite|IT)$|^Test/.test(name) &&
      (extendsLibrary || hasHint(type) || children.some(hasHint) || inheritsHint(view, type)))
  );
}

function inheritsHint(view: Sources, { supertypes }: Declaration): boolean {
  return supertypes.some((name) =>
    declaredNamed(view, "types", lastSegment(name)).some(({ document }) => view.project.isTest(document.path)),
  );
}

/** In itself, in a nested class, or by inheritance. */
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
