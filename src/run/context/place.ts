/** Where a watch or a breakpoint is. Lines count from 1. */
export type Place = { at: string } & (
  | { kind: "line"; path: string; line: number }
  /** `offset` is that of its name. */
  | { kind: "method"; path: string; line: number; lines: [number, number]; offset: number; type: string; name: string }
  /** Without `parameters`, every overload. */
  | { kind: "library"; type: string; name: string; parameters: string[] | undefined }
  | { kind: "field"; type: string; name: string }
  | { kind: "exception"; type: string }
);

export type CodePlace = Extract<Place, { path: string }>;

export interface Watch {
  place: CodePlace;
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
