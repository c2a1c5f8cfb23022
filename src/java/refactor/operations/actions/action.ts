import { Failure } from "../../../../base/errors.js";
import { some } from "../../../../base/words.js";
import type { Rewrite } from "../../engine/rewrite.js";
import type { Proposal } from "../../steps/step.js";

/** What the caller may add to an action's name. */
export interface ActionInput {
  newName?: string | undefined;
  members?: string[] | undefined;
  to?: string | undefined;
}

/** A code action at a place. A later call finds it again by its name, since jdtls's ids do not last. */
export interface Action {
  name: string;
  /** The heading under which it is listed. */
  group: string;
  run(rewrite: Rewrite, input: ActionInput): Promise<Proposal>;
}

/** The items that `members` names, as `name` or `name(int, String)`, or else the default ones. */
export function chosen<T extends { name: string; parameters?: string[] }>(
  all: T[],
  members: string[] | undefined,
  byDefault = all,
): T[] {
  const spelled = ({ name, parameters }: T): string => (parameters ? `${name}(${parameters.join(", ")})` : name);
  const tight = (text: string): string => text.replace(/\s/g, "");
  const refuse = (cause: string): never => {
    throw new Failure("invalid_arguments", `members: ${cause}. Choose from: ${some(all.map(spelled), 60) || "none"}.`);
  };
  if (!members) return byDefault.length === 0 && all.length > 0 ? refuse("required") : byDefault;
  const found = members.flatMap((member) => {
    const matches = all.filter((item) => item.name === member || tight(spelled(item)) === tight(member));
    return matches.length > 0 ? matches : refuse(`there is no ${member}`);
  });
  return [...new Set(found)];
}
