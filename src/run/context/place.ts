/** Where a watch or a breakpoint is. Lines count from 1. */
export type Place = { at: string } & (
  | { kind: "line"; path: string; line: number }
  /** `offset` is that of its name. */
  | { kind: "method"; path: string; line: number; lines: [number, number]; offset: number; type: string; name: string }
  /** Without `parameters`, every overload. */
  | { kind: "library"; type: string; name: string; parameters: string[] | undefined }
  /** `declared` is absent for a library's field. */
  | { kind: "field"; type: string; name: string; declared?: FieldDeclaration }
  | { kind: "exception"; type: string }
);

export type CodePlace = Extract<Place, { path: string }>;

export interface FieldDeclaration {
  path: string;
  isStatic: boolean;
  /** The offset of the brace that ends its class. */
  classEnd: number;
  /** The names of all fields of its class. */
  siblings: string[];
}

export type FieldPlace = Required<Extract<Place, { kind: "field" }>>;

export interface Watch {
  place: CodePlace | FieldPlace;
  /** Each as the caller gave it, and as code on one line. */
  expressions: { given: string; code: string }[];
  when: string | undefined;
  limit: number;
}

export interface Breakpoint {
  place: Place;
  when: string | undefined;
  access: ("read" | "write")[];
}
