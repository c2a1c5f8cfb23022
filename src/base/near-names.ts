import { distance } from "fastest-levenshtein";
import { Failure } from "./errors.js";
import { clip } from "./words.js";
import { compareText } from "./collections.js";

/** The names most like `wanted`, best first. */
export function nearNames(wanted: string, names: Iterable<string>, most = 5): string[] {
  const lower = wanted.toLowerCase();
  const tolerance = Math.max(2, Math.floor(lower.length / 3));
  const score = (name: string): number => {
    const edits = distance(lower, name.toLowerCase());
    return lower.length > 2 && name.toLowerCase().includes(lower) ? Math.min(edits, tolerance) : edits;
  };
  return [...new Set(names)]
    .map((name) => ({ name, edits: score(name) }))
    .filter(({ edits }) => edits <= tolerance)
    .sort((a, b) => a.edits - b.edits || compareText(a.name, b.name))
    .slice(0, most)
    .map(({ name }) => name);
}

export function unknownTool(name: string, names: string[]): Failure {
  const near = [name, `java_${name}`].map((each) => nearNames(clip(each, 80), names, 3)).find(({ length }) => length);
  const hint = near ? `Did you mean ${near.join(" or ")}?` : `The tools are ${names.join(", ")}.`;
  return new Failure("invalid_arguments", `There is no tool ${clip(name, 80)}. ${hint}`);
}
