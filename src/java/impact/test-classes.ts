import type { View } from "../../workspace/view.js";
import { declaredIn, declaredNamed } from "../symbols/declared-names.js";
import { isTestMethod } from "../symbols/roles.js";
import type { Declared } from "../symbols/source.js";
import { lastSegment } from "../symbols/symbol-name.js";
import { isType, type Declaration } from "../syntax/declaration.js";

/** The top-level classes that a test runner would run. */
export function testClasses(view: View): Declared[] {
  return view.remember("test classes", () => {
    // A plain folder need not keep its tests apart.
    const hasTestRoots = view.sources.some((path) => view.project.isTest(path));
    return view.sources
      .filter((path) => view.project.isTest(path) || !hasTestRoots)
      .flatMap((path) => declaredIn(view, path))
      .filter(
        ({ declaration: { parent, kind, modifiers } }) =>
          !parent && kind === "class" && !modifiers.includes("abstract"),
      )
      .filter(({ declaration }) => holdsTests(view, declaration));
  });
}

/** In itself, in a nested class, or by inheritance. */
export function holdsTests(view: View, type: Declaration, seen = new Set<string>()): boolean {
  const inherits = (name: string): boolean =>
    !seen.has(name) &&
    declaredNamed(view, "types", name).some(({ declaration }) => holdsTests(view, declaration, seen.add(name)));
  return (
    type.children.some((child) => (isType(child) ? holdsTests(view, child, seen) : isTestMethod(child))) ||
    type.supertypes.map(lastSegment).some(inherits)
  );
}

/** Whether it starts a container, which finds annotated classes without anyone naming them. */
export function startsContainer(view: View, type: Declaration, seen = new Set<string>()): boolean {
  const related = [...type.supertypes, ...type.annotations].map(lastSegment).filter((name) => !seen.has(name));
  return (
    type.annotations.some((name) => /\wTest$|ContextConfiguration$|SpringJUnit\w*Config$|EnableAutoWeld$/.test(name)) ||
    related.some((name) =>
      declaredNamed(view, "types", name).some((each) => startsContainer(view, each.declaration, seen.add(name))),
    )
  );
}
