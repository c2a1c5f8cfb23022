// What our bundle tells the refactorings. src/jvm/bundle is the other side.

interface Stretch {
  start: number;
  end: number;
}

/**
 * `rank` is the precedence of the matched code, and `slot` the precedence that its place requires. Code whose rank is
 * below its slot needs parentheses, or braces if it is a statement.
 */
export interface MatchFact {
  rank: number;
  slot: number;
  /** The parentheses around the match, if any. `slot` then describes their place. */
  parentheses?: Stretch;
  /** A call without a qualifier. */
  isBareCall: boolean;
  /** The type arguments that the matched calls and creations spell out, outside the holes. A creation has no name. */
  typeArguments: (Stretch & { name: string })[];
  /** `acts` is set where evaluating the hole's code calls or writes something. An empty list has an empty range. */
  holes: (Stretch & { name: string; rank: number; acts: boolean })[];
}

/**
 * `rank` is the replacement's own for `whole`, and the slot for a hole. `call` covers the name of a method without type
 * arguments, `head` that of the first in the outermost chain, and `diamond` is empty and lies within a `<>`.
 */
export interface ReplacementFact {
  kind: "whole" | "hole" | "declaration" | "call" | "head" | "diamond";
  rank: number;
}

/**
 * What a simple name would mean here: the wanted declaration already ("visible"), another one ("taken"), nothing
 * ("free"), or one from the same package or a star import, until it is imported ("shadowed").
 */
export type Standing = "visible" | "taken" | "free" | "shadowed";

export interface Importable {
  name: string;
  isStatic: boolean;
}

/**
 * `used` and `unused` cover an import, `unresolved` a simple name, and `qualified` a type's name with its package.
 * `surplus` covers type arguments that their call does not take, and what goes with them.
 */
export interface ImportFact {
  kind: "used" | "unused" | "unresolved" | "qualified" | "surplus";
  /** The simple names that come through the import. */
  brings?: string[];
  candidates?: Importable[];
  name?: string;
  standing?: Standing;
  /** The static member that follows the type's name. */
  member?: Stretch & { standing: Standing };
}

export interface RestructureFields {
  action: "pullUp" | "pushDown" | "encapsulate" | "moveMethod" | "moveStatic" | "inline" | "parameterObject";
  /** The offsets of the members' names. */
  at: string[];
  to?: string | undefined;
  name?: string | undefined;
  /** With "false", a pull up gives its facts alone. */
  edits?: string;
  hasHeirs?: string;
  variable?: string;
  parameter?: string[];
}

/** Facts about a member have its file's `uri`, the `start` of its `name`, and no other position. */
export interface RestructureFact {
  kind:
    | (
        | "fatal"
        | "error"
        | "warning" // JDT's objection, as `text`
      )
    | (
        | "edited"
        | "created" // a file's whole new `text`
      )
    | "failed" // the kind of exception that JDT ended with, as `text`
    | "blind" // JDT's type hierarchy lacks subtypes that exist
    | "choice" // the `names` that `to` must choose from
    | "destination"
    | "moved"
    | "along" // a member that the moved ones need
    | "merged" // a member of another subclass that gives way to the moved one
    | "redirected" // in the class `names[0]`, a call changes between the moved method and that of the type `text`
    | "nullable"; // the method works today with null in the variable `name`
  uri?: string;
  name?: string;
  text?: string;
  names?: string[];
  isCopy?: boolean;
  isStatic?: boolean;
  usesSuper?: boolean;
  locksClass?: boolean;
  /** A field whose initial value may depend on when it is evaluated. */
  isComputed?: boolean;
  /** A static field that is no constant. */
  isShared?: boolean;
}

type Code = { as: "statements" | "expression" };

export interface EditQuestions {
  search: { fields: Code & { pattern: string; list: string[]; hole: string[]; type: string[] }; fact: MatchFact };
  replacement: { fields: Code & { replacement: string }; fact: ReplacementFact };
  /** `within` has, for each file, the starts and ends of the ranges whose names are to be imported. */
  imports: { fields: { within?: string[] }; fact: ImportFact };
  restructure: { fields: RestructureFields; fact: RestructureFact };
  /** Replaces the texts that a request with `isStaged` binds in place of the files. */
  stage: { fields: { text?: string[] }; fact: object };
  style: { fields: { key: string[]; value: string[] }; fact: object };
}
