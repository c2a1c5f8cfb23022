/** A line of source that coverage or mutation testing is asked about. Lines count from 1. */
export interface AskedLine {
  line: number;
  /**
   * Other lines of its statement. Class files have no entry for a line that only continues a statement, so such a line
   * goes by the first of these that has one.
   */
  others: number[];
  /** It is part of a field's initial value. If that has no code, it is a constant, which javac copies to its uses. */
  isOfField: boolean;
}

/** By path. */
export type AskedLines = Map<string, AskedLine[]>;
