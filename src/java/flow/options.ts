import type { Code, Identify, Referent } from "./code.js";
import type { Effects } from "./effects.js";
import type { Values } from "./values.js";

/** Where a parameter's value stands in the list that both sides of a change are compared by. */
export type Slot =
  | number
  /** The other side lacks it. */
  | "none"
  /** It takes the place of an inner class's enclosing instance. */
  | "enclosing"
  /** It is an object whose fields hold what the other side passes one by one. */
  | { field: Referent; slot: number }[];

/** How one side of a change is read, so that equal behaviour gives equal traces on both. */
export interface TraceOptions {
  values: Values;
  effects: Effects;
  identify: Identify;
  identifyType: (name: string | undefined) => string;
  /** The name under which both sides know what a call runs. */
  calleeOf: (method: Referent, isDispatched: boolean) => string;
  /** The spelling that a name had before the change, for one that the compiler cannot resolve. */
  oldSpelling: (name: string) => string;
  /** The method or constant to look through, because the other side has its code in place of the name. */
  expansionOf: (referent: Referent, isDispatched: boolean) => Code | undefined;
  /** A class that only this side has. It is looked through too. */
  newClassOf: (type: Referent) => Code | undefined;
  /**
   * What a field that only this side has stands for: a `temporary` holds a value between two places as a local would, a
   * `part` belongs to a new class, and `enclosing` holds what was an inner class's enclosing instance.
   */
  roleOfField: (field: Referent) => "temporary" | "part" | "enclosing" | undefined;
  /** The field is final on either side. */
  isFinal: (id: string) => boolean;
  /** For a method whose parameters change. */
  slotsOf: (method: Referent | undefined) => Slot[] | undefined;
  /** The constructor's class is no longer an inner class, and does without its enclosing instance. */
  losesEnclosing: (constructor: Referent) => boolean;
  /** The new arguments are the caller's wish, and have nothing to be compared with. */
  skipsNewArguments: boolean;
  /** False for a change that is meant to change types: a number is then the same in every type. */
  tellsTypes: boolean;
  /** The code compares objects with `==`, so that two equal boxes or strings are not the same. */
  tellsObjects: boolean;
  /** An enhanced `for` over a list is read as a loop with an index, as the other side has it. */
  indexesLists: boolean;
  /** A stream or an optional may do anything, as it must on the side whose functions are not written out in it. */
  distrustsPipelines: boolean;
  /** A local string builder that only this side has. It is read as the text in it. */
  isNewBuilder: (variable: Referent) => boolean;
  /** The classes that have been initialized by the time that the member runs. */
  initialized: string[];
  /** What is taken to hold. The comparison uses it to look at one case after the other. */
  assumption: string;
}
