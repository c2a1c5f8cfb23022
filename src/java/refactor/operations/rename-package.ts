import { posix } from "node:path";
import { Failure } from "../../../base/errors.js";
import type { Sources } from "../../../session/sources.js";
import { declaredNamed } from "../../symbols/declared-names.js";
import { requirePackageName, sourcesHolding } from "../../symbols/identifiers.js";
import { identifiersPointedAt, type Pointer } from "../../symbols/locate.js";
import { lastSegment, qualifierOf } from "../../symbols/symbol-name.js";
import { findMentions } from "../../uses/mentions.js";
import { capturedBy, dottedNames, isWithin, packageIn, packagesOf, packageUses } from "../engine/packages.js";
import type { Rewrite } from "../engine/rewrite.js";
import type { Proposal } from "../steps/step.js";

/** The package that a caller means, by its name or by a segment of it in the code. */
export function packagePointedAt(view: Sources, { symbol, file, line, character, name }: Pointer): string | undefined {
  const isPackage = (dotted: string): boolean => [...packagesOf(view).keys()].some((each) => isWithin(dotted, each));
  if (symbol !== undefined) {
    const isOnly = [file, line, character, name].every((given) => given === undefined);
    if (!isOnly || !isPackage(symbol)) return undefined;
    const rivals = [...declaredNamed(view, "types", symbol), ...declaredNamed(view, "members", symbol)];
    if (rivals.length > 0)
      view.warn("assumed", `${symbol} is taken as the package. Name a member like Type#${symbol}.`);
    return symbol;
  }
  if (file === undefined || line === undefined || (character ?? name) === undefined) return undefined;
  const document = view.javaFile(file);
  const words = identifiersPointedAt(document, line, character, name?.split(".").at(-1));
  const meant = dottedNames(document).flatMap((dotted) => {
    const index = dotted.segments.findIndex(({ start }) => words.some((word) => word.start === start));
    const prefix = dotted.segments.slice(0, index + 1).map(({ text }) => text);
    return index >= 0 && isWithin(prefix.join("."), packageIn(view, document, dotted) ?? "") ? prefix.join(".") : [];
  });
  return meant[0];
}

/**
 * jdtls renames a package in one source root and without those below it, so this is done here: for every source root,
 * with the packages below it and the resources that lie in their folders.
 */
export function renamePackage(rewrite: Rewrite, oldName: string, given: string): Proposal {
  const { draft } = rewrite;
  requirePackageName("newName", given);
  const parent = qualifierOf(oldName);
  const newName = given.includes(".") || !parent ? given : `${parent}.${given}`;
  if (newName === oldName) throw new Failure("refused", `The package ${oldName} already has that name.`);
  const hazards = [...packagesOf(draft).keys()].flatMap((from) => {
    const into = newName + from.slice(oldName.length);
    if (!isWithin(oldName, from) || isWithin(oldName, into) || !packagesOf(draft).has(into)) return [];
    draft.warn("side_effect", `The package ${into} exists, so ${from} is merged into it.`);
    return [...capturedByMerge(draft, from, into), ...capturedByMerge(draft, into, from)];
  });
  for (const document of sourcesHolding(draft, lastSegment(oldName))) {
    const edits = packageUses(draft, document, oldName).map((use) => ({ ...use, text: newName }));
    rewrite.edit(document.path, edits);
  }
  const [oldFolder, newFolder] = [oldName, newName].map((name) => name.replaceAll(".", "/")) as [string, string];
  const roots = draft.project.sourceRoots.flatMap((root) => [root, root.replace(/(?<=^|\/)java$/, "resources")]);
  const moves = [...new Set(roots)].flatMap((root) => {
    const [from, to] = [posix.join(root, oldFolder), posix.join(root, newFolder)];
    return draft.filesBelow(from).map((path) => ({ path, to: to + path.slice(from.length) }));
  });
  // When a package moves into or out of its own folder, a file must be gone before another takes its path.
  const direction = newFolder.length > oldFolder.length ? -1 : 1;
  for (const { path, to } of moves.sort((a, b) => direction * (a.path.length - b.path.length))) rewrite.move(path, to);
  const isCurrent = (text: string): boolean =>
    newName.startsWith(`${oldName}.`) && (text.startsWith(newName) || text.startsWith(newFolder));
  return {
    title: `Rename package ${oldName} to ${newName}`,
    names: [oldName, newName],
    hazards: () => hazards,
    mentions: () => findMentions(draft, [oldName, oldFolder], isCurrent),
  };
}

function capturedByMerge(view: Sources, packageName: string, other: string): string[] {
  return packagesOf(view)
    .get(packageName)!
    .flatMap((path) => capturedBy(view, view.document(path), other));
}
