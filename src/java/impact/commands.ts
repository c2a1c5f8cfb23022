import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { groupBy } from "../../base/collections.js";
import { shell } from "../../base/shell.js";
import type { Sources } from "../../session/sources.js";
import { qualifierOf } from "../symbols/symbol-name.js";
import { isType, type Declaration } from "../syntax/declaration.js";
import type { TestClass } from "./test-classes.js";

/** Past this many, Gradle is given packages and Maven whole modules, which keeps a command short enough for a page and for any shell. */
const mostNames = 80;

/** One shell command for each Maven or Gradle build that holds some of the tests, to be run from the root. */
export function testCommands(view: Sources, tests: TestClass[]): string[] {
  const builds = groupBy(tests, ({ declared }) => view.project.moduleOf(declared.document.path)?.buildFolder);
  return [...builds].flatMap(([folder = ".", inBuild]) => {
    const { kind } = view.project.moduleOf(inBuild[0]!.declared.document.path) ?? {};
    if (kind !== "maven" && kind !== "gradle") return [];
    const [wrapper, installed] = kind === "maven" ? (["mvnw", "mvn"] as const) : (["gradlew", "gradle"] as const);
    const program = existsSync(join(view.root, folder, wrapper)) ? shell.wrapper(wrapper) : installed;
    const words = kind === "maven" ? mavenWords(view, folder, inBuild) : gradleWords(view, inBuild);
    const command = shell.line([program, ...words]);
    return folder === "." ? command : shell.inFolder(folder, command);
  });
}

function patterns(tests: TestClass[], total: number): string[] {
  if (total > mostNames) return [...new Set(tests.map((test) => `${qualifierOf(test.name)}.*`.replace(/^\./, "")))];
  // Some runners take a class's name to mean that class without its nested ones.
  return tests.flatMap((test) => [
    test.name,
    ...(test.declared.declaration.children.some(isNestedTest) ? [`${test.name}$*`] : []),
  ]);
}

function isNestedTest(declaration: Declaration): boolean {
  return isType(declaration) && declaration.annotations.some((name) => name.endsWith("Nested"));
}

function mavenWords(view: Sources, buildFolder: string, tests: TestClass[]): string[] {
  // -Dtest overrides the build's includes, so a whole package would bring its integration tests along.
  const names = tests.length > mostNames ? [] : patterns(tests, tests.length);
  const filter = names.length > 0 ? [`-Dtest=${[...new Set(names)].join(",")}`] : [];
  if (view.project.modules.filter((module) => module.buildFolder === buildFolder).length === 1)
    return ["test", ...filter];
  const folders = tests.map(({ declared: { document } }) =>
    posix.relative(`/${buildFolder}`, `/${view.project.moduleOf(document.path)!.folder}`),
  );
  const modules = [...new Set(folders)].map((folder) => (/^\w/.test(folder) ? folder : `./${folder}`)).join(",");
  // `-am` also builds the modules that these depend on. Those hold none of the tests, which must not fail the build.
  return [
    "test",
    "-pl",
    modules,
    "-am",
    "-fae",
    ...filter,
    "-Dsurefire.failIfNoSpecifiedTests=false",
    "-DfailIfNoTests=false",
  ];
}

function gradleWords(view: Sources, tests: TestClass[]): string[] {
  const taskOf = ({ declared, launch }: TestClass): string =>
    launch?.tests!.task ?? `${view.project.moduleOf(declared.document.path)!.gradlePath?.replace(/:$/, "") ?? ""}:test`;
  const tasks = [...groupBy(tests, taskOf)];
  const words = tasks.flatMap(([task, inTask]) => [
    task,
    ...patterns(inTask, tests.length).flatMap((name) => ["--tests", name]),
  ]);
  return [...words, ...(tasks.length > 1 ? ["--continue"] : [])];
}
