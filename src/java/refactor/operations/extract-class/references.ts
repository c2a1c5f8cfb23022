// The edits that keep each name's meaning when members move behind a delegate. Moved code reaches what stays through
// the field that leads back, and all other code reaches what moves through the delegate.
import { outlineOf } from "../../../symbols/source.js";
import { qualifierOf } from "../../../symbols/symbol-name.js";
import { lineage, type Declaration } from "../../../syntax/declaration.js";
import type { Edit } from "../../engine/edits.js";
import { isStaticBinding, type Name, type Split } from "./split.js";

export interface References {
  edits: Edit[];
  /** The offsets at which moved code needs the old object. */
  usesOfOwner: number[];
  /** The private members that stay and that moved code uses. */
  hidden: Declaration[];
  /** The moved members that are used through the delegate. */
  reached: Set<Declaration>;
  /** Whether moved code uses the delegate of another object. */
  readsDelegate: boolean;
}

/** The class around the code through which a static member or a nested type is in scope there. */
function qualifierFor(split: Split, { binding, receiver }: Name): string | undefined {
  const classes = lineage(split.type);
  const named = (name: string | undefined): string | undefined =>
    classes.find((each) => split.label(each) === name)?.typeName;
  if (binding.kind !== "type")
    return binding.kind !== "constructor" && isStaticBinding(binding) ? named(receiver?.[0]) : undefined;
  const holder = qualifierOf(binding.type ?? "");
  const isImported = outlineOf(split.document).imports.some(
    ({ name }) => name === binding.type || name === `${holder}.*`,
  );
  return named(holder) ?? (/(^|\.)\p{Lu}[^.]*$/u.test(holder) && !isImported ? split.type.typeName : undefined);
}

export function referencesOf(split: Split): References {
  const { moved, delegate, owner, newName, document } = split;
  const found: References = { edits: [], usesOfOwner: [], hidden: [], reached: new Set(), readsDelegate: false };
  const prefix = (start: number, text: string): void => void found.edits.push({ start, end: start, text });
  const isBeside = (member: Declaration | undefined): boolean => split.isMoved(member) && !split.isOverridden(member!);
  const onThis = new Set<Name | undefined>();
  for (const { start, end, next } of moved.flatMap((member) => split.selvesIn(member.start, member.end))) {
    onThis.add(next);
    const staysThis = isBeside(next?.member);
    if (!staysThis) found.usesOfOwner.push(start);
    found.edits.push({
      start,
      end,
      text: !staysThis ? owner : end - start > "this".length ? `${newName}.this` : "this",
    });
  }
  for (const name of split.names.filter(
    ({ kind, keyword }) => kind !== "declaration" && kind !== "implicit" && !keyword,
  )) {
    const { member, start } = name;
    const isInMoved = split.isInMoved(start);
    const isGone = split.isMoved(member) && !split.keepsMethod(member!);
    if (name.kind === "javadoc") {
      const isBare = /[\s{]#$/.test(document.text.slice(start - 2, start));
      if (isBare && (isInMoved ? !split.isMoved(member) : isGone))
        prefix(start - 1, isInMoved ? split.type.typeName! : newName);
      continue;
    }
    const isOnOwnObject = split.isOnImplicitThis(name) || onThis.has(name);
    if (isGone && !(isInMoved && isOnOwnObject)) {
      prefix(start, `${delegate}.`);
      found.reached.add(member!);
      found.readsDelegate ||= isInMoved;
    }
    if (!isInMoved) continue;
    if (split.isOnImplicitThis(name) && !isBeside(member)) {
      prefix(start, `${owner}.`);
      found.usesOfOwner.push(start);
    }
    const qualifier = split.isQualified(name) ? undefined : qualifierFor(split, name);
    if (qualifier) prefix(start, `${qualifier}.`);
    const needsAccess = split.isMoved(member)
      ? !isGone && !isOnOwnObject
      : member && !split.isInMoved(member.nameStart);
    const around = needsAccess ? lineage(member).filter(({ modifiers }) => modifiers.includes("private")) : [];
    found.hidden.push(...around.filter((each) => !found.hidden.includes(each)));
  }
  return found;
}
