// Checks that a refactoring keeps the meaning of the code, which compiling alone does not show. The code that the
// change can affect (reach.ts) is read with its bindings, before and after the change, and the declarations of the two
// sides are paired (pairing.ts). Each pair is then compared (comparison.ts): names must refer to the same declarations,
// methods must override the same methods, and side effects must happen in the same order. Each difference is reported
// as a hazard.
import { isJava } from "../../../files/exclusions.js";
import type { Resolver } from "../../../session/resolver.js";
import { readCode, within, type Code, type Referent } from "../../flow/code.js";
import { Effects } from "../../flow/effects.js";
import type { FileStep } from "../engine/rewrite.js";
import { Comparison, type ComparisonResult, type Intent } from "./comparison.js";
import { Pairing } from "./pairing.js";
import { reachOf } from "./reach.js";

/** Binds what a step can reach as it was. The result does the same for the staged files, and compares the two. */
export async function meaningBefore(
  view: Resolver,
  all: FileStep[],
  intent: Intent,
): Promise<() => Promise<ComparisonResult>> {
  const steps = all.filter(({ from, to }) => isJava(from ?? to!));
  const { others, isRelevant, changesTypes } = reachOf(view, steps, intent.reshapes?.functionFiles ?? []);
  const read = (paths: (string | undefined)[]): Promise<Code[]> => {
    const compiled = paths.filter((path) => path && view.covers(view.document(path))) as string[];
    return readCode(view, [...compiled, ...others], isRelevant, !changesTypes);
  };
  const before = await read(steps.map(({ from }) => from));
  return async () => {
    const moved = new Map(steps.map(({ from, to }) => [from, to]));
    const pairing = new Pairing(
      before,
      await read(steps.map(({ to }) => to)),
      (path) => moved.get(path),
      intent.changesReceiver ?? false,
    );
    // What a body reads and writes is looked up in the staged files, for both sides.
    const sides = new Set(before.flatMap((type) => within(type).flatMap(({ referent, called }) => [referent, called])));
    const identify = (referent: Referent): string =>
      pairing.identify(sides.has(referent) ? "before" : "after", referent);
    const effects = new Effects(view, identify);
    return effects.settle(
      () => new Comparison(pairing, effects, intent).findings(),
      ({ hazards }) => hazards.length === 0,
    );
  };
}
