import type { AutoConfigurationsQuestion, DeclarationsQuestion } from "./declaration-facts.js";
import type { EditQuestions } from "./edit-facts.js";
import type { TreeFact } from "./tree-facts.js";

/** What our bundle in jdtls answers. Numbers are offsets, or indexes into a list. src/jvm/bundle is the other side. */
export interface Facts<Fact> {
  facts: (Fact & { file: number; start: number; end: number })[];
  bindings: Binding[];
  /** What does not compile in the parts of the files that were bound. */
  errors?: { file: number; start: number; end: number; message: string }[];
  /** Why a pattern does not parse, and where. */
  malformed?: string;
  offset?: number;
}

/** A declaration as the compiler knows it. */
export interface Binding {
  kind: "type" | "method" | "constructor" | "field" | "variable";
  name: string;
  /** Of the file or class file that declares it. */
  uri?: string;
  /** The qualified name of the type that it is or lies in. What is local has `start`, the offset of its name, instead. */
  type?: string;
  start?: number;
  /** Erased and qualified. */
  parameters?: string[];
  /** For a library's method, its parameter types as a symbol lists them, such as `int, E`. */
  written?: string;
  overrides?: number[];
  /** The bits of a class file's access flags. */
  modifiers: number;
  result?: string;
  isVarargs?: boolean;
  isInterface?: boolean;
  /** The method of a functional interface, for which a lambda can stand. */
  isFunction?: boolean;
}

export const useKinds = [
  "call",
  "new",
  "reference",
  "implicit",
  "read",
  "write",
  "type",
  "extends",
  "cast",
  "instanceof",
  "annotation",
  "import",
  "override",
] as const;

export type UseKind = (typeof useKinds)[number];

export interface NameFact {
  binding: number;
  kind: UseKind | "declaration" | "javadoc";
  reads?: boolean;
  writes?: boolean;
  /** The type on which a member is used, then its supertypes. */
  receiver?: string[];
  /** A call through `super`, which runs exactly the method that it names. */
  isDirect?: boolean;
  /** For `this(...)` and `super(...)`, of which the fact covers the whole statement. */
  keyword?: string;
}

export interface ImplementerFact {
  kind: "class" | "method" | "lambda";
  /** What is implemented. */
  binding: number;
  /** For a class, the method that does it. */
  method?: number;
  /** For a class, that no other type lies between the two. */
  isDirect?: boolean;
}

/** `binding` directly extends or implements `supertype`. The fact lies on the name of that type, or of one below it. */
export interface SupertypeFact {
  binding: number;
  supertype: number;
}

/** The questions whose answers are stored (java/store). */
export type StoredVerb = "names" | "implementers" | "supertypes";

export interface EverythingFact {
  /** The facts for all names and types, each with the `key` that picks it. */
  answers: Record<StoredVerb, { start: number; end: number; key?: string }[]>;
  /** The simple names of the top-level types that the file's expressions lead to. */
  reached: string[];
}

/** The bundle's questions, each with the facts that answer it. */
export interface Questions extends EditQuestions {
  /** `isBrief` leaves out all but the binding and the kind. */
  names: { fields: { name: string | string[]; isBrief?: string }; fact: NameFact };
  implementers: { fields: { type: string; method?: string }; fact: ImplementerFact };
  declarations: DeclarationsQuestion;
  autoConfigurations: AutoConfigurationsQuestion;
  supertypes: { fields: object; fact: SupertypeFact };
  everything: { fields: object; fact: EverythingFact };
  /** `isBrief` leaves out the methods whose bodies are skipped. */
  trees: { fields: { isBrief?: "yes" }; fact: { tree: TreeFact } };
}

/** The form in which our Java programs take a request: a URL's query, in which a name may repeat. */
export function requestLine(fields: object): string {
  const pairs = Object.entries(fields).flatMap(([name, value]: [string, string | string[] | undefined]) =>
    [value ?? []].flat().map((each): [string, string] => [name, each]),
  );
  return new URLSearchParams(pairs).toString();
}
