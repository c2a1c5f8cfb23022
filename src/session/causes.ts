import { posix } from "node:path";
import { groupBy } from "../base/collections.js";
import { some } from "../base/words.js";
import type { Project } from "../build/project/project.js";
import type { Problem } from "../compile/problem.js";
import type { Documents } from "../files/documents.js";
import { isJava } from "../files/exclusions.js";
import { languageOf } from "../files/languages.js";
import { isUnder } from "../files/source-roots.js";
import type { FileState } from "./text-view.js";

/** The errors that javac reports in a class when one of its supertypes is unknown. */
const inherited = /^compiler\.err\.(method\.does\.not\.override|cant\.resolve)/;

/** Marks javac's errors that follow from a fault of the model. An error that may be the code's own stays unmarked. */
export function withCauses(problems: Problem[], project: Project, { files, documents }: FileState): Problem[] {
  const errors = problems.filter(({ path, severity, cause }) => severity === "error" && isJava(path) && !cause);
  if (!errors.some(({ subject }) => subject)) return problems;
  const causes = project.faults.flatMap(({ cause }) => cause ?? []);
  const packages = new Set([...files.values()].map(({ packageName }) => packageName));
  // A source that the build is known not to compile declares nothing there either.
  const isUnknown = project.faults.some(
    ({ code, affectsOnlyJdtls }) => code === "other_languages" && !affectsOnlyJdtls,
  );
  const byName = new Map([
    ...foreignNames(isUnknown ? project.foreign : [], documents),
    ...unclaimedNames(project, files),
  ]);
  const marked = new Map<Problem, string>();
  for (const [path, inFile] of groupBy(errors, (problem) => problem.path)) {
    const module = project.moduleOf(path);
    const folders = [
      path,
      ...project.modules.filter(({ name }) => module?.dependsOn.includes(name)).map(({ folder }) => folder),
    ];
    const near = causes.filter(({ folder }) => folders.some((each) => isUnder(folder, each)));
    const forAnyName = near.find(({ hidesAnyName }) => hidesAnyName)?.title;
    const imported = new Map<string, string>();
    let viaSupertype: string | undefined;
    for (const problem of inFile) {
      const { subject, code, lineText } = problem;
      const [, owner, last = ""] = /^import\s+(?:static\s+)?(\S+)\.([^\s.;]+)/.exec(lineText) ?? [];
      const isOwn = (name: string): boolean => /^java\./.test(name) || packages.has(name.replace(/\.\p{Lu}.*/u, ""));
      const absent = owner ?? (code === "compiler.err.doesnt.exist" && subject?.includes(".") ? subject : undefined);
      const byPackage =
        absent === undefined || isOwn(absent)
          ? undefined
          : likeliest([...new Set(near.map(({ title }) => title))], absent);
      const name = subject?.replace(/\..*/, "") ?? "";
      const byImport = imported.get(name) ?? (/^\p{Lu}/u.test(name) ? imported.get("*") : undefined);
      const cause =
        subject === undefined ? undefined : (byName.get(owner ? last : name) ?? byPackage ?? byImport ?? forAnyName);
      if (cause && owner) imported.set(last, cause);
      if (cause && /\b(extends|implements)\b/.test(lineText)) viaSupertype = cause;
      const likelyCause = cause ?? (inherited.test(code) ? viaSupertype : undefined);
      if (likelyCause) marked.set(problem, likelyCause);
    }
  }
  return problems.map((problem) => (marked.has(problem) ? { ...problem, cause: marked.get(problem)! } : problem));
}

/** Of several missing dependencies, those whose coordinates share the most words with the package. */
function likeliest(titles: string[], packageName: string): string | undefined {
  const words = packageName.split(".").filter((word) => !/^(com|org|net|io)$/.test(word));
  const score = (title: string): number => words.filter((word) => title.includes(word)).length;
  const best = Math.max(...titles.map(score));
  return (
    some(
      titles.filter((title) => score(title) === best),
      3,
    ) || undefined
  );
}

/** The types that sources in other languages declare, each with the title for errors about it. */
function foreignNames(paths: string[], documents: Documents): [string, string][] {
  return paths.flatMap((path) => {
    const file = posix.parse(path).name;
    const declared = documents.text(path).matchAll(/\b(?:class|interface|object|trait|enum)\s+(\p{Lu}[\p{L}\w]*)/gu);
    const names = [`${file}Kt`, ...[...declared].map(([, name]) => name!)];
    return names.map((name): [string, string] => [
      name,
      `declared in ${languageOf(path)}, which no known step of the build compiles`,
    ]);
  });
}

/** The types in generated sources that the user's own build left behind, and that belong to no source set of ours. */
function unclaimedNames(project: Project, files: FileState["files"]): [string, string][] {
  const { sets } = project.plan.model;
  const isUnclaimed = (path: string): boolean =>
    project.setsAround(path).length === 0 && !sets.some(({ generatedSources }) => isUnder(generatedSources, path));
  return [...files]
    .filter(([path, { generated }]) => generated && isUnclaimed(path))
    .map(([path]) => [
      posix.basename(path, ".java"),
      "declared in generated sources that the build was not seen to compile",
    ]);
}
