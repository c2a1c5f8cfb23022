// Decides when the delegate is made. Moved fields that have their values in their declarations need nothing but a field
// with `new`. Final fields that constructors set become the delegate's constructor parameters where that keeps the
// order of evaluation, and else stop being final.
import { listAt } from "../../../conventions/annotations.js";
import { tokenIndex, tokensOf } from "../../../symbols/identifiers.js";
import type { Declaration } from "../../../syntax/declaration.js";
import { isStaticBinding, type Name, type Split } from "./split.js";

/** A statement `this.field = value;` in a constructor. */
export interface Store {
  field: Declaration;
  start: number;
  end: number;
  value: string;
}

export interface Construction {
  /** The fields that the delegate's constructor takes. */
  parameters: Declaration[];
  /** For each constructor, the statements that give way to the creation of the delegate. */
  stores: Store[][];
  /** The final fields that are set through the delegate. */
  thawed: Declaration[];
  /** The member before which the delegate is declared. */
  anchor: Declaration;
  hazards: string[];
}

export function hasValue({ document }: Split, { kind, headerEnd, end }: Declaration): boolean {
  return kind === "initializer" || (kind === "field" && document.text.slice(headerEnd, end).includes("="));
}

/** Whether code may run the object's methods, and so use the delegate. */
function callsBack(split: Split, start: number, end: number): boolean {
  const isCall = (name: Name | undefined): boolean => name?.binding.kind === "method";
  return (
    split.usesIn(start, end).some((name) => isCall(name) && split.isOnImplicitThis(name)) ||
    split.selvesIn(start, end).some(({ next }) => !next || isCall(next)) ||
    split.selvesIn(start, end, "super").length > 0
  );
}

/**
 * Whether it makes no difference when a value is worked out: it holds only constants and new, plain objects of the JDK.
 */
function isTimeless(split: Split, { kind, headerEnd, end }: Declaration): boolean {
  const finalFlag = 16;
  const isPlain = ({ binding, member }: Name): boolean => {
    if (binding.kind === "type" || binding.kind === "variable" || (split.isMoved(member) && member!.kind === "field"))
      return true;
    if (binding.kind === "field") return isStaticBinding(binding) && (binding.modifiers & finalFlag) !== 0;
    const creates = binding.kind === "constructor" || isStaticBinding(binding);
    return creates && /^java\.(util\.|math\.|lang\.(Object|StringBuilder)$)/.test(binding.type ?? "");
  };
  return kind === "field" && split.usesIn(headerEnd, end).every(isPlain);
}

/** The statements that set the fields in a constructor, if the delegate can be made in their place. */
function storesIn(split: Split, constructor: Declaration, fields: Declaration[]): Store[] | undefined {
  const { document } = split;
  const { texts, starts } = tokensOf(document);
  const indexAt = (offset: number): number => tokenIndex({ document, start: offset, end: offset });
  const open = indexAt(constructor.headerEnd - 1) + 1;
  const stores: (Store & { isPlain: boolean; from: number; to: number })[] = [];
  for (let from = open + 1, at = from; at < indexAt(constructor.end - 1); at++) {
    if ("([{".includes(texts[at]!)) at = listAt(texts, at).close;
    if (texts[at] !== ";") continue;
    const target = texts[from] === "this" ? from + 2 : from;
    const field = split.names.find(({ start }) => start === starts[target])?.member;
    if (field && fields.includes(field) && texts[target + 1] === "=") {
      const value = document.text.slice(starts[target + 2], starts[at]).trim();
      const isUnwritten = !split
        .usesIn(constructor.headerEnd, constructor.end)
        .some(({ binding, writes }) => writes && binding.kind === "variable");
      const isPlain = at === target + 3 && isUnwritten && constructor.parameters!.some(({ name }) => name === value);
      stores.push({ field, start: starts[from]!, end: starts[at]! + 1, value, isPlain, from, to: at });
    }
    from = at + 1;
  }
  if (stores.length !== fields.length) return undefined;
  const arePlain = stores.every(({ isPlain }) => isPlain);
  const areInOrder = stores.every(
    ({ field, from }, index) => field === fields[index] && (index === 0 || from === stores[index - 1]!.to + 1),
  );
  const made = stores.at(arePlain ? 0 : -1)!.end;
  const isEarlyUse = ({ member, start }: Name): boolean =>
    split.isMoved(member) &&
    !stores.some(
      (store) =>
        store.field === member &&
        start < store.start + document.text.slice(store.start).indexOf("=") &&
        start >= store.start,
    );
  const isUsedEarly =
    split.usesIn(constructor.headerEnd, made).some(isEarlyUse) || callsBack(split, constructor.headerEnd, made);
  return (arePlain || areInOrder) && !isUsedEarly ? stores : undefined;
}

export function constructionOf(split: Split): Construction {
  const { type, moved } = split;
  const own = type.children.filter(
    ({ kind, modifiers }) => ["field", "initializer"].includes(kind) && !modifiers.includes("static"),
  );
  const valued = own.filter((each) => hasValue(split, each));
  const [leaving, staying] = [
    valued.filter((each) => split.isMoved(each)),
    valued.filter((each) => !moved.includes(each)),
  ];
  const timed = leaving.filter((each) => !isTimeless(split, each));
  const blanks = moved.filter(
    (each) => each.kind === "field" && each.modifiers.includes("final") && !hasValue(split, each),
  );
  const anchor =
    timed[0] ??
    own[0] ??
    type.children.find(
      ({ kind, modifiers }) => kind !== "field" && !(kind === "initializer" && modifiers.includes("static")),
    )!;
  const touches = ({ headerEnd, end }: Declaration): boolean =>
    callsBack(split, headerEnd, end) || split.usesIn(headerEnd, end).some(({ member }) => split.isMoved(member));
  if (blanks.length > 0 && timed.length === 0 && !staying.some(touches)) {
    const stores = type.children
      .filter(
        ({ kind, headerEnd }) =>
          kind === "constructor" && `${split.tokenAt(headerEnd - 1, 2)}${split.tokenAt(headerEnd - 1, 3)}` !== "this(",
      )
      .map((constructor) => storesIn(split, constructor, blanks));
    if (stores.every((each) => each !== undefined))
      return { parameters: blanks, stores, thawed: [], anchor, hazards: [] };
  }
  const hazards = staying.flatMap((each) => {
    const what =
      each.kind === "field"
        ? `The initial value of ${split.label(each)}`
        : `An initializer block of ${split.label(type)}`;
    const later = leaving.find(({ start }) => start > each.start);
    if (later && callsBack(split, each.headerEnd, each.end))
      return `${what} calls methods before ${later.name} is set, and would find it in another state.`;
    const overtaking =
      each.start > anchor.start && !isTimeless(split, each) && timed.find(({ start }) => start > each.start);
    return overtaking ? `${what} would be worked out after that of ${overtaking.name}, and no longer before it.` : [];
  });
  return { parameters: [], stores: [], thawed: blanks, anchor, hazards };
}
