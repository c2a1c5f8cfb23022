import { groupBy } from "../../base/collections.js";
import { some } from "../../base/words.js";
import type { Documents } from "../documents.js";
import { isJava } from "../exclusions.js";
import type { Mirror } from "../mirror.js";
import type { Problem } from "../problems.js";
import { otherLanguages } from "./faults.js";
import type { Project } from "./project.js";
import { isUnder } from "./source-roots.js";

const unresolved = /^(?:The type )?([\p{L}\w$.]+) cannot be resolved|refers to the missing type ([\p{L}\w$]+)/u;

/** What a class gets when one of its supertypes is unknown. */
const inherited =
  /^The hierarchy of the type|must override or implement a supertype method|^The method .* is undefined for the type/;

/** Marks the errors that follow from a fault of the import. An error that may be the code's own stays unmarked. */
export function withCauses(problems: Problem[], project: Project, mirror: Mirror, documents: Documents): Problem[] {
  const causes = project.faults.flatMap(({ cause }) => cause ?? []);
  if (causes.length === 0 && project.foreign.length === 0) return problems;
  const packages = new Set([...mirror.files.values()].map(({ packageName }) => packageName));
  const byName = foreignNames(project.foreign, documents);
  const byPackage = new Map<string, string>();
  const marked = new Map<Problem, string>();
  const errors = problems.filter(({ path, severity }) => severity === "error" && isJava(path));
  for (const problem of errors.filter(({ message }) => /^The import \S+ cannot be resolved/.test(message))) {
    const [, name = "", last = ""] = /import\s+(?:static\s+)?(\S+)\.([^\s.;]+)/.exec(problem.lineText) ?? [];
    const isOwn = /^java\./.test(name) || packages.has(name.replace(/\.\p{Lu}.*/u, ""));
    const module = project.moduleOf(problem.path);
    const folders = [
      problem.path,
      ...project.modules.filter((other) => module?.dependsOn.includes(other.name)).map(({ folder }) => folder),
    ];
    const titles = causes
      .filter(({ folder }) => folders.some((path) => isUnder(folder, path)))
      .map(({ title }) => title);
    const cause = byName.get(last) ?? (isOwn ? undefined : likeliest([...new Set(titles)], name));
    if (!cause) continue;
    marked.set(problem, cause);
    if (last === "*") byPackage.set(problem.path, cause);
    else byName.set(last, cause);
  }
  for (const [path, inFile] of groupBy(errors, (problem) => problem.path)) {
    let viaSupertype: string | undefined;
    for (const problem of inFile) {
      const found = unresolved.exec(problem.message);
      const name =
        (found?.[1] ?? found?.[2] ?? /^The method (\S+?)\(.* is undefined/.exec(problem.message)?.[1])
          ?.split(".")
          .at(-1) ?? "";
      const cause = byName.get(name) ?? (found && /^\p{Lu}/u.test(name) ? byPackage.get(path) : undefined);
      if (cause && /\b(extends|implements)\b/.test(problem.lineText)) viaSupertype = cause;
      const verdict = cause ?? (inherited.test(problem.message) ? viaSupertype : undefined);
      if (verdict) marked.set(problem, verdict);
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
function foreignNames(paths: string[], documents: Documents): Map<string, string> {
  return new Map(
    paths.flatMap((path) => {
      const [, file = "", extension = ""] = /([^/]+)\.(\w+)$/.exec(path)!;
      const declared = documents.text(path).matchAll(/\b(?:class|interface|object|trait|enum)\s+(\p{Lu}[\p{L}\w]*)/gu);
      const names = [`${file}Kt`, ...[...declared].map(([, name]) => name!)];
      return names.map((name) => [name, `declared in ${otherLanguages[extension]}, which cannot be read`] as const);
    }),
  );
}
