/** The state that running some code may read and write: fields by their identity, and the places below. */
export interface Footprint {
  reads: Set<string>;
  writes: Set<string>;
  /** The final fields that it reads. They change only while their object or class is being initialized. */
  finals: Set<string>;
  /** It may throw where its operands are not as it needs them. */
  canFail: boolean;
  /** Two runs give objects that can be told apart. */
  creates: boolean;
}

export const places = {
  anything: "*",
  /** Of arrays and of the JDK's collections, which can be views of each other. */
  contents: "contents",
  /** Of string builders. */
  text: "text",
  /** How far iterators and matchers have come. */
  cursors: "cursors",
  output: "output",
  /** What is thrown on purpose. */
  outcome: "outcome",
};

/** Whether code can read back what is written there. */
export function isState(place: string): boolean {
  return place !== places.outcome && place !== places.output;
}

/** Whether it does more than work out a result or throw. */
export function hasEffects({ writes }: Footprint): boolean {
  return writes.size > (writes.has(places.outcome) ? 1 : 0);
}

export function footprint(reads: string[] = [], writes: string[] = [], canFail = false, creates = false): Footprint {
  return { reads: new Set(reads), writes: new Set(writes), finals: new Set(), canFail, creates };
}

export function unknownFootprint(): Footprint {
  return footprint([places.anything], [places.anything], true);
}

export function addTo(total: Footprint, part: Footprint): void {
  for (const kind of ["reads", "writes", "finals"] as const) for (const each of part[kind]) total[kind].add(each);
  total.canFail ||= part.canFail;
  total.creates ||= part.creates;
}
