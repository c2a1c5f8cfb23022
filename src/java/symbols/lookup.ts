import { uniqueBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import { nearNames } from "../../base/near-names.js";
import { count, some } from "../../base/words.js";
import type { Document, Span } from "../../files/document.js";
import { withIndex } from "../../session/resolver.js";
import type { TextView } from "../../session/text-view.js";
import { isCallable, isType } from "../syntax/declaration.js";
import { spellingsOfMember } from "../syntax/other-text.js";
import { allNames, declaredNamed, lookupName } from "./declared-names.js";
import { indexedTypesNamed, openType } from "./libraries.js";
import { firstUseOf, generatedMembers, type Generated } from "./lombok-members.js";
import { erasedParameters, parameterFit, symbolOf } from "./naming.js";
import { otherDeclaredNamed } from "./other-code.js";
import { outlineOf, type Declared } from "./source.js";
import { allSupertypes } from "./supertypes.js";
import { abbreviates, lastSegment, parseSymbolName, qualifierOf, type SymbolName } from "./symbol-name.js";

/**
 * The one declaration that a symbol names. `within` narrows the search to one file. For a member that Lombok generates,
 * `use` is where jdtls can be asked about it, or null if nothing uses it.
 */
export async function lookUp(
  view: TextView,
  symbol: string,
  within?: Document,
): Promise<Declared & { use?: Span | null }> {
  const search = new Search(view, within);
  const name = parseSymbolName(symbol);
  const found = await search.run(name);
  if (found.length === 1)
    return "signature" in found[0]! ? { ...found[0], use: await firstUseOf(withIndex(view), found[0]) } : found[0]!;
  throw found.length > 1 ? ambiguity(symbol, found) : search.miss(symbol, name);
}

export function ambiguity(symbol: string, found: (Declared | string)[]): Failure {
  const names = found.map((each) => (typeof each === "string" ? each : symbolOf(each)));
  const candidates = [...new Set(names)].sort();
  const hasTwins = candidates.length < names.length;
  const lines = found.map((each, index) =>
    hasTwins && typeof each !== "string" ? `${names[index]} in ${each.document.path}` : names[index]!,
  );
  const remedy = hasTwins ? "Give one of these, with its file" : "Give one of these";
  const shown = [...lines.sort().slice(0, 40), ...(lines.length > 40 ? [`and ${lines.length - 40} more`] : [])];
  const message = `${symbol} matches ${count(found.length, "symbol")}. ${remedy}:\n${shown.join("\n")}`;
  return new Failure("ambiguous_symbol", message, { candidates: candidates.slice(0, 200) });
}

class Search {
  /** The types that were found on the way, for the message if the symbol is not found. */
  private owners: Declared[] = [];
  private wanted = "";

  constructor(
    private readonly view: TextView,
    private readonly within: Document | undefined,
  ) {}

  async run({ path, member, parameters }: SymbolName): Promise<Declared[]> {
    if (member !== undefined) return this.members(path, member, parameters);
    const [owner, name] = [qualifierOf(path), lastSegment(path)];
    // The workspace is searched before libraries, whether the last segment is read as a type or as a member.
    const own = this.ownTypes(path);
    if (own.length > 0) return parameters ? this.members(path, name, parameters) : own;
    const generated = owner ? await this.generatedTypes(path) : [];
    if (generated.length > 0 && !parameters) return generated;
    const isOwnMember = owner ? this.ownTypes(owner).length > 0 : this.named("members", name).length > 0;
    if (!isOwnMember) {
      const indexed = await this.indexedTypes(path);
      if (indexed.length > 0) return parameters ? this.members(path, name, parameters) : indexed;
    }
    return this.members(owner, name, parameters);
  }

  miss(symbol: string, { path, member, parameters }: SymbolName): Failure {
    const { view, wanted, owners } = this;
    // Near names are of the kind that is missing. A lone name in capitals can be a type or a constant.
    const isTypeMissing = owners.length === 0 && (member === undefined || path !== "") && /^\p{Lu}/u.test(wanted);
    const mayBeMember = !isTypeMissing || (member === undefined && !/\p{Ll}/u.test(wanted));
    const groups = [...(isTypeMissing ? (["types"] as const) : []), ...(mayBeMember ? (["members"] as const) : [])];
    const fits = ({ declaration }: Declared): boolean =>
      !parameters || isTypeMissing || isCallable(declaration) || declaration.kind === "recordComponent";
    const members = owners.flatMap(membersOf).filter(fits);
    const names = owners.length
      ? members.map(({ declaration }) => declaration.name)
      : groups.flatMap((group) => [...allNames(view, group)]);
    const candidates = nearNames(wanted, names).flatMap((name) =>
      owners.length
        ? members.filter(({ declaration }) => declaration.name === name)
        : groups.flatMap((group) => this.named(group, name)).filter(fits),
    );
    const near = [...new Set(candidates.map(symbolOf))].slice(0, 12);
    const hints = [`${symbol} was not found${this.within ? ` in ${this.within.path}` : ""}.`];
    if (near.length > 0) hints.push(`Near names:\n${near.join("\n")}`);
    else if (owners[0]) hints.push(`${symbolOf(owners[0])} declares ${some([...new Set(names)], 30) || "nothing"}.`);
    for (const { document } of owners.filter((owner) => outlineOf(owner.document).damaged)) {
      view.warn("code_has_errors", `${document.path} has syntax errors, which may hide declarations.`);
    }
    return new Failure("symbol_not_found", hints.join(" "), { near });
  }

  private named(group: "types" | "members", name: string): Declared[] {
    const document = this.within;
    if (!document) return declaredNamed(this.view, group, name);
    return outlineOf(document)
      .all.filter((each) => lookupName(each) === name && isType(each) === (group === "types"))
      .map((declaration) => ({ document, declaration }));
  }

  /** A fully qualified match is preferred to a partial one, and a top-level type to a nested one. */
  private ownTypes(name: string): Declared[] {
    const found = [...new Set([name, name.replace(/\$(?=\D)/g, ".")])].flatMap((spelling) =>
      this.named("types", lastSegment(spelling)).filter((type) => abbreviates(spelling, symbolOf(type))),
    );
    const rank = (type: Declared): number =>
      name.includes(".") && symbolOf(type) === name ? 3 : type.declaration.parent ? 1 : 2;
    return best(found, rank);
  }

  /** Such as `Person.PersonBuilder`. */
  private async generatedTypes(name: string): Promise<Generated[]> {
    const members = await this.generatedIn(this.ownTypes(qualifierOf(name)), lastSegment(name));
    return members.filter(({ declaration }) => isType(declaration));
  }

  private async generatedIn(types: (Declared | Generated)[], name: string): Promise<Generated[]> {
    const members: Generated[] = [];
    for (const type of types)
      members.push(...("members" in type ? type.members : await generatedMembers(this.view, type)));
    return members.filter(({ declaration }) => declaration.name === name);
  }

  private async indexedTypes(name: string): Promise<Declared[]> {
    if (this.within) return [];
    const others = await otherDeclaredNamed(this.view, "types", [lastSegment(name)]);
    const meant = others.filter((type) => abbreviates(name, symbolOf(type)));
    if (meant.length > 0) return meant;
    const indexed = await indexedTypesNamed(withIndex(this.view), name.replace(/(?<=\w)\$(?=\D)/g, "."));
    if (indexed.length > 1) {
      throw ambiguity(
        name,
        indexed.map((type) => type.name),
      );
    }
    if (!indexed[0]) return [];
    const type = await openType(this.view, indexed[0]);
    if (type) return [type];
    throw new Failure("symbol_not_found", `${indexed[0].name} has no source, and could not be decompiled.`);
  }

  private async members(owner: string, name: string, parameters: string[] | undefined): Promise<Declared[]> {
    this.wanted = name;
    if (!owner) {
      const own = this.named("members", name);
      return fitting(
        own.length > 0 || this.within ? own : await otherDeclaredNamed(this.view, "members", spellingsOfMember(name)),
        parameters,
      );
    }
    const own = [...this.ownTypes(owner), ...(qualifierOf(owner) ? await this.generatedTypes(owner) : [])];
    this.owners = own.length > 0 ? own : await this.indexedTypes(owner);
    if (this.owners.length === 0 && /^\p{Lu}/u.test(lastSegment(owner))) this.wanted = lastSegment(owner);
    const inType = (type: Declared): Declared[] =>
      membersOf(type).filter(({ declaration }) => declaration.name === name);
    const declared = fitting(this.owners.flatMap(inType), parameters);
    if (declared.length > 0 || this.owners.length !== 1 || !this.view.covers(this.owners[0]!.document)) return declared;
    const generated = fitting(await this.generatedIn(this.owners, name), parameters);
    if (generated.length > 0 || "members" in this.owners[0]!) return generated;
    const supertypes = await allSupertypes(withIndex(this.view), this.owners[0]!);
    const inherited = [...supertypes.flatMap(inType), ...(await this.generatedIn(supertypes, name))].filter(
      ({ declaration }) => declaration.kind !== "constructor" && !declaration.modifiers.includes("private"),
    );
    // The nearest of the methods that override one another.
    return uniqueBy(fitting(inherited, parameters), ({ declaration }) =>
      erasedParameters(declaration).map(lastSegment).join(),
    );
  }
}

function membersOf({ document, declaration: type }: Declared): Declared[] {
  return type.children.filter(({ name }) => name !== "").map((declaration) => ({ document, declaration }));
}

function fitting(members: Declared[], parameters: string[] | undefined): Declared[] {
  if (parameters) {
    // A record's accessor is declared by its component.
    const isAccessor = ({ declaration }: Declared): boolean => declaration.kind === "recordComponent" && !parameters[0];
    const rank = (member: Declared): number => (isAccessor(member) ? 0.5 : parameterFit(member, parameters));
    return perType(members, rank);
  }
  // A field's symbol has no parentheses, so a name without them must mean the field and not a method of the same name.
  return perType(members, ({ declaration }) => (isCallable(declaration) ? 1 : 2));
}

function perType(members: Declared[], rank: (member: Declared) => number): Declared[] {
  const types = new Set(members.map(({ declaration }) => declaration.parent));
  return [...types].flatMap((type) =>
    best(
      members.filter(({ declaration }) => declaration.parent === type),
      rank,
    ),
  );
}

/** The items with the highest rank, if that is above zero. */
function best<T>(items: T[], rank: (item: T) => number): T[] {
  const top = Math.max(0, ...items.map(rank));
  return top > 0 ? items.filter((item) => rank(item) === top) : [];
}
