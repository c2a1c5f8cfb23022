import type { View } from "../workspace/view.js";
import { bind } from "./bindings.js";
import { filesMentioning, mentionsIn } from "./mentions.js";
import { erasedParameters, symbolOf } from "./naming.js";
import type { UsePlace } from "./references.js";
import { isInImport, type Declared } from "./source.js";
import { allSupertypes } from "./supertypes.js";
import { lastSegment } from "./symbol-name.js";
import { isType } from "./syntax/declaration.js";

/**
 * The workspace's uses of a symbol, found by resolving each mention of its name. For a library's symbol, jdtls's own
 * search would read the whole JDK, which takes from 20 s to minutes.
 */
export async function resolvedUsePlaces(view: View, wanted: Declared): Promise<UsePlace[]> {
  const { name, kind } = wanted.declaration;
  const candidates = filesMentioning(view, name)
    .flatMap((path) => mentionsIn(view.document(path), name))
    .filter((mention) => kind !== "method" || mention.isCall || isInImport(mention));
  const verdicts = new Map<string, boolean>();
  const found: UsePlace[] = [];
  for (const [place, declared] of await bind(view, candidates, kind === "constructor")) {
    if (!declared) continue;
    const symbol = symbolOf(declared);
    if (!verdicts.has(symbol)) {
      // As in jdtls's search, a method of the workspace is also reached through the one that it overrides.
      const isOwnMethod = kind === "method" && wanted.document.library === undefined;
      const counts =
        (await standsFor(view, declared, wanted)) || (isOwnMethod && (await standsFor(view, wanted, declared)));
      verdicts.set(symbol, counts);
    }
    const via = kind === "method" && symbol !== symbolOf(wanted) ? symbol : undefined;
    if (verdicts.get(symbol)) found.push({ ...place, via });
  }
  return found;
}

/** Whether a use of `found` counts as one of `wanted`: it is the same, its constructor, or an override of it. */
async function standsFor(view: View, found: Declared, wanted: Declared): Promise<boolean> {
  const ownerOf = ({ document, declaration }: Declared): Declared => ({ document, declaration: declaration.parent! });
  if (symbolOf(found) === symbolOf(wanted)) return true;
  const { kind } = found.declaration;
  if (isType(wanted.declaration)) return kind === "constructor" && symbolOf(ownerOf(found)) === symbolOf(wanted);
  if (kind !== "method" || wanted.declaration.kind !== "method" || found.declaration.modifiers.includes("static")) {
    return false;
  }
  const [theirs, ours] = [erasedParameters(found.declaration), erasedParameters(wanted.declaration)];
  const isVariable = (index: number): boolean => ours[index] !== wanted.declaration.parameters![index]!.type;
  const fits = (type: string, index: number): boolean =>
    isVariable(index) || lastSegment(type) === lastSegment(ours[index]!);
  if (theirs.length !== ours.length || !theirs.every(fits)) return false;
  return (await allSupertypes(view, ownerOf(found))).some((type) => symbolOf(type) === symbolOf(ownerOf(wanted)));
}
