import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { quote } from "shell-quote";
import { groupBy } from "../../base/collections.js";
import type { View } from "../../workspace/view.js";
import { symbolOf } from "../symbols/naming.js";
import type { Declared } from "../symbols/source.js";
import { qualifierOf } from "../symbols/symbol-name.js";
import { isType } from "../syntax/declaration.js";

/** Past this many, classes are named by package, which keeps a command short enough for a page and for any shell. */
const mostNames = 80;

/** One POSIX shell command for each Maven or Gradle build that holds some of the tests, to be run from the root. */
export function testCommands(view: View, tests: Declared[]): string[] {
  const builds = groupBy(tests, ({ document }) => view.project.moduleOf(document.path)?.buildFolder);
  return [...builds].flatMap(([folder = ".", inBuild]) => {
    const { kind } = view.project.moduleOf(inBuild[0]!.document.path) ?? {};
    if (kind !== "maven" && kind !== "gradle") return [];
    const [wrapper, installed] = kind === "maven" ? ["mvnw", "mvn"] : ["gradlew", "gradle"];
    const program = existsSync(join(view.root, folder, wrapper)) ? `./${wrapper}` : installed;
    const command = [
      program,
      ...(kind === "maven" ? mavenWords(view, folder, inBuild) : gradleWords(view, inBuild)),
    ].join(" ");
    return folder === "." ? command : `(cd ${word(`./${folder}`)} && ${command})`;
  });
}

function word(text: string): string {
  return /^[\w.,:/=-]+$/.test(text) ? text : quote([text]);
}

function patterns(tests: Declared[], total: number): string[] {
  if (total > mostNames)
    return [...new Set(tests.map((test) => `${qualifierOf(symbolOf(test))}.*`.replace(/^\./, "")))];
  // Some runners take a class's name to mean that class without its nested ones.
  return tests.flatMap((test) => [
    symbolOf(test),
    ...(test.declaration.children.some(isNestedTest) ? [`${symbolOf(test)}$*`] : []),
  ]);
}

function isNestedTest(declaration: Declared["declaration"]): boolean {
  return isType(declaration) && declaration.annotations.some((name) => name.endsWith("Nested"));
}

function mavenWords(view: View, buildFolder: string, tests: Declared[]): string[] {
  const filter = `-Dtest=${word(patterns(tests, tests.length).join(","))}`;
  if (view.project.modules.filter((module) => module.buildFolder === buildFolder).length === 1) return ["test", filter];
  const folders = tests.map(({ document }) =>
    posix.relative(`/${buildFolder}`, `/${view.project.moduleOf(document.path)!.folder}`),
  );
  const modules = [...new Set(folders)].map((folder) => (/^\w/.test(folder) ? folder : `./${folder}`)).join(",");
  // The modules that these depend on are built too, and hold none of the tests.
  return [
    "test",
    "-pl",
    word(modules),
    "-am",
    "-fae",
    filter,
    "-Dsurefire.failIfNoSpecifiedTests=false",
    "-DfailIfNoTests=false",
  ];
}

function gradleWords(view: View, tests: Declared[]): string[] {
  const taskOf = ({ document: { path } }: Declared): string => {
    // By convention a source set such as integrationTest has a task of its name.
    const sourceSet = /(?:^|\/)src\/(\w+Test)\/java$/.exec(view.project.sourceRootOf(path) ?? "")?.[1] ?? "test";
    return `${view.project.moduleOf(path)!.gradlePath?.replace(/:$/, "") ?? ""}:${sourceSet}`;
  };
  const tasks = [...groupBy(tests, taskOf)];
  const words = tasks.flatMap(([task, inTask]) => [
    task,
    ...patterns(inTask, tests.length).flatMap((name) => ["--tests", name]),
  ]);
  return [...words.map(word), ...(tasks.length > 1 ? ["--continue"] : [])];
}
