import { some } from "../../../base/words.js";
import { symbolOf } from "../../symbols/naming.js";
import { isPublicApi } from "../../symbols/roles.js";
import type { Declared } from "../../symbols/source.js";
import { isType, type Declaration } from "../../syntax/declaration.js";
import { ownDeclarations, type Sides } from "./sides.js";

const visibilities = ["private", "package-private", "protected", "public"];

function rankOf({ modifiers, parent, kind }: Declaration): number {
  const isImplied =
    kind === "enumConstant" ||
    kind === "recordComponent" ||
    parent?.kind === "interface" ||
    parent?.kind === "annotation";
  const written = visibilities.findIndex((word) => modifiers.includes(word));
  return written >= 0 ? written : isImplied ? 3 : 1;
}

function signatureKey({ declaration: { kind, name, parameters } }: Declared): string {
  return kind === "constructor"
    ? `(${parameters?.length}`
    : `${name} ${parameters?.map(({ type }) => type.replace(/.*\.(?=\w)/, "")).join()}`;
}

/** Each declaration from before a change, with what it has become. A moved one is found by its signature. */
function successors({ types }: Sides): [Declared, Declared | undefined][] {
  const left = (own: Declared | undefined, other: Declared | undefined): Declared[] => {
    const keys = new Set(ownDeclarations(other).slice(1).map(signatureKey));
    return ownDeclarations(own)
      .slice(1)
      .filter((each) => !keys.has(signatureKey(each)));
  };
  const arrivals = types.flatMap(({ before, after }) => left(after, before));
  return types.flatMap(({ before, after }) => {
    const [gone, come] = [left(before, after), left(after, before)];
    const ofKind = (all: Declared[], { declaration }: Declared): Declared[] =>
      all.filter((each) => each.declaration.kind === declaration.kind);
    return ownDeclarations(before).map((old): [Declared, Declared | undefined] => {
      if (isType(old.declaration)) return [old, after];
      const isSame = (each: Declared): boolean => signatureKey(each) === signatureKey(old);
      if (!gone.some(isSame)) return [old, ownDeclarations(after).slice(1).find(isSame)];
      const isReplaced = ofKind(gone, old).length === ofKind(come, old).length;
      return [old, isReplaced ? ofKind(come, old)[ofKind(gone, old).findIndex(isSame)] : arrivals.find(isSame)];
    });
  });
}

/** Names what a change does to the API in passing, which is easy to miss in a diff. */
export function warnOfApiChanges(sides: Sides): void {
  const { view } = sides.before;
  const all = successors(sides).filter(([{ declaration }]) => declaration.name !== "");
  const widened = all.flatMap(([old, now]) => {
    const isWider =
      now && old.declaration.kind === now.declaration.kind && rankOf(now.declaration) > rankOf(old.declaration);
    return isWider
      ? `${symbolOf(now)} from ${visibilities[rankOf(old.declaration)]} to ${visibilities[rankOf(now.declaration)]}`
      : [];
  });
  if (widened.length > 0) view.warn("side_effect", `Visibility is widened: ${some(widened, 8)}.`);
  const isApi = ({ document, declaration }: Declared): boolean =>
    isPublicApi(declaration) && !view.project.isTest(document.path);
  // A record declares its constructor and accessors without writing them, and callers of an override get the inherited
  // method.
  const isStillThere = ({ declaration: { kind, name, annotations, parent } }: Declared): boolean => {
    const owner = sides.types.find(({ before }) => before?.declaration === parent)?.after?.declaration;
    const isImplied =
      kind === "constructor" || (kind === "method" && owner?.parameters?.some((each) => each.name === name));
    return annotations.includes("Override") || (owner?.kind === "record" && parent?.kind !== "record" && !!isImplied);
  };
  const removed = all.flatMap(([old, now]) => (isApi(old) && (now ? !isApi(now) : !isStillThere(old)) ? old : []));
  const outermost = removed.filter(
    ({ declaration }) => !removed.some((other) => other.declaration === declaration.parent),
  );
  if (outermost.length > 0)
    view.warn(
      "side_effect",
      `This removes public API, which code outside the project may use: ${some(outermost.map(symbolOf), 8)}.`,
    );
}
