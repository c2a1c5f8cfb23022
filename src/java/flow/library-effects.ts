import { is, type Referent } from "./code.js";

/** The state that running some code may read and write: fields by their identity, and the places below. */
export interface Footprint {
  reads: Set<string>;
  writes: Set<string>;
  /** It may throw where its operands are not as it needs them. */
  canFail: boolean;
  /** Two runs give objects that can be told apart. */
  creates: boolean;
}

export const places = {
  anything: "*",
  /** Of arrays, and of the JDK's collections and builders. */
  contents: "contents",
  output: "output",
  /** What is thrown on purpose. */
  outcome: "outcome",
};

/** Whether code can read back what is written there. */
export function isState(place: string): boolean {
  return place !== places.outcome && place !== places.output;
}

export function footprint(reads: string[] = [], writes: string[] = [], canFail = true, creates = false): Footprint {
  return { reads: new Set(reads), writes: new Set(writes), canFail, creates };
}

export function unknownFootprint(): Footprint {
  return footprint([places.anything], [places.anything]);
}

const immutable =
  /^(java\.lang\.(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Number|Math|StrictMath|Class|Enum)|java\.math\..*|java\.time\.(?!Clock|InstantSource).*|java\.util\.(UUID|Locale|regex\.Pattern|concurrent\.TimeUnit)|java\.nio\.charset\.Charset|java\.lang\.reflect\.(Modifier|\w*Type|TypeVariable)|[a-z]+)$/;
const container =
  /^java\.(lang\.(String(Builder|Buffer)|AbstractStringBuilder|CharSequence|Iterable|Throwable|\w+(Exception|Error))|io\.\w*Exception|util\.(concurrent\.(atomic\.)?)?(\w*(List|Map|Set|Collection|Deque|Queue|Iterator)|Atomic\w+|Map\.Entry|Vector|Stack|Optional\w*|Objects|Arrays|Collections|StringJoiner|regex\.Matcher))$/;
const looks =
  /^(get(?!And|Chars)\w*|is\w+|has\w+|contains\w*|size|length|capacity|charAt|codePoint\w*|(last)?[iI]ndexOf|sub(string|Sequence|List)|peek\w*|(first|last)(Key)?|keySet|values|entrySet|(list)?[iI]terator|stream|toArray|of\w*|copyOf\w*|asList|empty\w*|singleton\w*|unmodifiable\w+|nonNull|orElse|group\w*|start|end|hash|binarySearch|(deep)?([tT]oString|[eE]quals|[hH]ashCode)|compareTo)$/;
const copies = /^((list)?[iI]terator|stream|toArray|copyOf\w*|asList|split|toCharArray|getBytes|matcher)$/;
const varies = /^(now|random\w*|getDefault|setDefault|forName|newInstance|sleep|getChars|getResource\w*)$/;
const rejects = /^(parse\w*|decode|require\w+|check\w*|\w+Exact|floor(Div|Mod)|divide\w*)$/;
const contracts = /^(toString|hashCode|equals|compareTo)$/;

export function isImmutable(type: string | undefined): boolean {
  return immutable.test(type ?? "?");
}

export function isFunction(type = ""): boolean {
  return /^java\.(util\.(function\.|Comparator$|stream\.Collector$)|lang\.Runnable$)/.test(type);
}

export function isStream(type = ""): boolean {
  return /^java\.util\.stream\.\w*Stream$/.test(type);
}

/** A method that does nothing but read, and run the functions that it is given. */
export function isPipeline({ type = "", name, parameters = [], isFunction: isOwn }: Referent): boolean {
  if (isStream(type)) return name !== "close";
  if (/^java\.util\.(stream\.Collectors|Comparator)$/.test(type))
    return !isOwn && name !== "reversed" && !name.startsWith("then");
  return /^java\.(util\.Optional|lang\.Iterable$)/.test(type) && parameters.some(isFunction);
}

/**
 * A library's code is not read. What the JDK's values, collections and builders do is known by their contracts, which
 * overrides are trusted to keep. Any other call may do anything.
 */
export function libraryFootprint(method: Referent, given: (string | undefined)[]): Footprint {
  const { type = "", name, kind, parameters = [] } = method;
  const { anything, contents, outcome } = places;
  const isNew = kind === "constructor";
  if (parameters.some(isFunction)) return unknownFootprint();
  const seen = given.every(isImmutable) ? [] : [anything];
  if (isImmutable(type) && !varies.test(name)) {
    const isParsed = name === "valueOf" && parameters[0] === "java.lang.String";
    const isSafe = /Math$/.test(type) || /^(length|is\w+|equals\w*|hashCode|toString|ordinal|name)$/.test(name);
    const thrown = rejects.test(name) || isParsed ? [outcome] : [];
    return footprint(seen, thrown, !isSafe, copies.test(name) || (isNew && type.startsWith("java.lang.")));
  }
  if (type === "java.lang.Object" && (isNew || name === "getClass")) return footprint([], [], false, isNew);
  if (contracts.test(name) && !is("static", method)) return footprint([anything], [], false);
  if (type === "java.io.PrintStream" && !isNew) return footprint(seen, [places.output]);
  if (/Log(ger|Factory|Manager|gerFactory)$/.test(type) && /^getLog(ger)?$/.test(name)) return footprint([], [], false);
  if (type === "java.lang.System" && name === "arraycopy") return footprint([contents], [contents]);
  if (type === "java.lang.System" && name === "lineSeparator") return footprint([], [], false);
  if (!container.test(type)) return unknownFootprint();
  if (isNew) return footprint(seen, [], given.length > 0, true);
  if (rejects.test(name)) return footprint([], [outcome]);
  const isPlain = /^(size|length|isEmpty|empty\w*)$/.test(name);
  const isValue = /^(of\w*|empty\w*|singleton\w*|nonNull|isNull)$/.test(name);
  const reads = isValue ? [] : contracts.test(name) || /Objects$/.test(type) ? seen : [contents];
  if (contracts.test(name) || looks.test(name)) return footprint(reads, [], !isPlain, copies.test(name));
  return footprint([contents, ...(name === "append" ? seen : [])], [contents]);
}
