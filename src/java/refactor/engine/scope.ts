import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import type { Problem } from "../../../compile/problem.js";
import type { Document } from "../../../files/document.js";
import { isJava } from "../../../files/exclusions.js";
import { changedSinceHead } from "../../../files/git.js";
import type { Resolver } from "../../../session/resolver.js";

/** The sources of a file or folder, or else those that differ from git's HEAD. None has syntax errors. */
export async function sourcesInScope(view: Resolver, given: string | undefined): Promise<Document[]> {
  const scope = given === undefined ? undefined : view.existingPath(given);
  let paths: string[];
  if (scope !== undefined && isJava(scope)) {
    const document = view.javaFile(scope);
    view.requireCovered(document);
    if (document.generated) throw new Failure("refused", `${scope} is generated.`);
    paths = [scope];
  } else {
    const changed = new Set(scope === undefined ? await changedSinceHead(view.root) : []);
    const isWanted = (path: string): boolean =>
      scope === undefined ? changed.has(path) : path.startsWith(scope && `${scope}/`) && !path.startsWith("../");
    paths = view.sources.filter((path) => isWanted(path) && !view.files.get(path)!.generated);
  }
  if (paths.length === 0 && given !== undefined)
    throw new Failure("invalid_arguments", `${given} holds no Java source.`);
  if (paths.length === 0)
    throw new Failure("refused", "No Java source differs from git's HEAD. Name a file or folder.");
  const broken = await filesWithSyntaxErrors(view);
  const left = paths.filter((path) => broken.has(path));
  if (left.length === paths.length) throw new Failure("refused", `Fix the syntax errors in ${some(left)} first.`);
  if (left.length > 0) view.warn("code_has_errors", `Left out for their syntax errors: ${some(left)}.`);
  return paths.filter((path) => !broken.has(path)).map((path) => view.document(path));
}

/** The bit that JDT sets in the id of a syntax problem. */
const syntaxProblem = 0x40000000;

export async function filesWithSyntaxErrors(view: Resolver): Promise<Set<string>> {
  const isSyntaxError = ({ severity, code }: Problem): boolean =>
    severity === "error" && !!(Number(code) & syntaxProblem);
  return new Set((await view.problems()).filter(isSyntaxError).map(({ path }) => path));
}

export function scopeText(documents: Document[]): string {
  return documents.length === 1 ? documents[0]!.path : `${documents.length} files`;
}
