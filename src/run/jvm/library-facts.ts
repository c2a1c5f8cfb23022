/** What our programs that compare jars are asked and what they answer. src/jvm/apis and src/jvm/linkage are the other side. */
import type { MemberFacts } from "../../compile/facts.js";

/** Two class paths, as lists of jars. */
interface ClassPaths {
  before: string[];
  after: string[];
}

export interface ApiRequest extends ClassPaths {
  /** The classes to compare, by binary name. */
  type: string[];
  /** If a member of one of these names is gone, its namesakes in the `arriving` jars are listed. */
  name: string[];
  arriving: string[];
}

/** A type or member in one version. */
export interface ApiSide {
  modifiers: string;
  isDeprecated: boolean;
  /** A method's result, or a field's type. */
  result?: string;
  thrown?: string[];
}

export interface ComparedMember extends MemberFacts {
  /** japicmp's names for the differences, such as METHOD_NOW_FINAL. */
  changes: string[];
  before?: ApiSide;
  after?: ApiSide;
}

export interface ApiFacts {
  /** Each class, and all members of those that remain. */
  members: ComparedMember[];
  namesakes: (MemberFacts & { result: string })[];
}

export interface LinkageRequest extends ClassPaths {
  /** The folders of the project's classes. */
  own: string[];
  /** The jars whose Java level is wanted. */
  moving: string[];
}

export interface BrokenLink {
  jar: string;
  caller: MemberFacts;
  member: MemberFacts;
  /** The jar that held the member's class, or else the one that holds it now. */
  holder?: string;
  /** A class of the project from which the caller can be reached. */
  origin?: string;
}

export interface LinkageFacts {
  /** By jar, how many of its classes need each version of Java. */
  levels: Record<string, Record<number, number>>;
  links: BrokenLink[];
}
