// Checks that a refactoring keeps the meaning of the code, which compiling alone does not show. The code that the
// change can affect (reach.ts) is read with its bindings, before and after the change, and the two sides are compared
// (comparison.ts). Each difference is reported as a hazard, and so is code that the comparison cannot follow.
import { isJava } from "../../../files/exclusions.js";
import type { Resolver } from "../../../session/resolver.js";
import { readCode, type Code } from "../../flow/code.js";
import { workspaceCode } from "../../flow/declarations.js";
import { filesMentioning } from "../../symbols/words.js";
import type { FileStep } from "../engine/rewrite.js";
import { compareCode, type ComparisonResult, type Intent } from "./comparison.js";
import { enumConstantHazards } from "./enum-constants.js";
import { reachOf } from "./reach.js";

/** Binds what a step can reach as it was. The result does the same for the staged files, and compares the two. */
export async function meaningBefore(
  view: Resolver,
  all: FileStep[],
  intent: Intent,
): Promise<() => Promise<ComparisonResult>> {
  const steps = all.filter(({ from, to }) => isJava(from ?? to!));
  const { others, isRelevant, changesTypes } = reachOf(
    view,
    steps,
    intent.reshapes?.functionFiles ?? [],
    intent.retires,
  );
  const read = (paths: (string | undefined)[]): Promise<Code[]> => {
    const compiled = paths.filter((path) => path && view.covers(view.document(path))) as string[];
    return readCode(view, [...compiled, ...others], isRelevant, !changesTypes);
  };
  const before = await read(steps.map(({ from }) => from));
  return async () => {
    const moved = new Map(steps.map(({ from, to }) => [from, to]));
    const change = {
      before,
      after: await read(steps.map(({ to }) => to)),
      pathAfter: (path: string) => moved.get(path),
      source: workspaceCode(view),
      textsWith: (name: string) => filesMentioning(view, name).map((path) => view.text(path)),
    };
    const result = await compareCode(change, intent);
    return { ...result, hazards: [...result.hazards, ...(await enumConstantHazards(view, before, change.after))] };
  };
}
