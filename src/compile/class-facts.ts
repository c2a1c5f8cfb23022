/** What a class file of another language holds. src/jvm/languages/ClassFacts.java is the other side. Names are binary. */
import type { ClassApi } from "./facts.js";

export interface ClassFacts {
  name: string;
  /** The name of its source, without the folder. */
  sourceFile?: string;
  /** The bits of its access flags. */
  access: number;
  /** The class around it. */
  outer?: string;
  /** It is anonymous, or declared inside a member. */
  isLocal: boolean;
  supertypes: string[];
  members: MemberFacts[];
  uses: MemberUse[];
  /** Every class that it refers to. */
  types: string[];
  /** Absent for a local class. */
  api?: ClassApi;
  /** A digest of what Kotlin's compiler has noted in it for itself, such as which types can be null. */
  metadata?: string;
}

export interface MemberFacts {
  name: string;
  access: number;
  /** Absent for a field. */
  parameters?: string[];
  /** The first and the last line of its code, counted from 1. */
  lines?: [number, number];
  /** The name that a Spock feature has in its source. */
  title?: string;
}

export interface MemberUse {
  /** "lambda" is a function that implements this method. */
  kind: "call" | "new" | "reference" | "read" | "write" | "lambda";
  /** The class on which the member is used, which may have inherited it. */
  owner: string;
  name: string;
  parameters?: string[];
  /** Counted from 1. */
  line: number;
  /** Where the class has a source map: a class of the file in which this line lies. Inlined code comes from another. */
  fileOf?: string;
}

export const accessFlags = {
  public: 0x1,
  private: 0x2,
  protected: 0x4,
  static: 0x8,
  final: 0x10,
  bridge: 0x40,
  interface: 0x200,
  abstract: 0x400,
  synthetic: 0x1000,
  annotation: 0x2000,
  enum: 0x4000,
} as const;
