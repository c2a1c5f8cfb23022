import { count, some } from "../../base/words.js";
import type { Due } from "./due.js";
import { distinct, type Affected, type AffectedTest } from "./index.js";

const wordings: Record<Due["addedFor"], string> = {
  failure: "that failed in the last run",
  inputs: "with inputs that changed since the last pass",
  setup: "with another JDK, library or test setting than at the last pass",
  commits: "that commits affect and that never ran here",
};

/** Says why classes were added to those that git's changes affect. It is empty if none were. */
export function additionsText(tests: AffectedTest[]): string {
  const parts = Object.entries(wordings).flatMap(([reason, wording]) => {
    const { length } = tests.filter(({ addedFor }) => addedFor === reason);
    return length > 0 ? `${count(length, "class", "classes")} ${wording}` : [];
  });
  return parts.join(", ");
}

/** The sentence in which java_test explains its default choice. */
export function selectionText({ tests, total, integration }: Affected, base: string): string {
  const chosen = distinct(tests);
  const reached = chosen.filter(({ addedFor }) => !addedFor);
  const byRecord = reached.filter(({ chosenBy }) => chosenBy === "record").length;
  const how = reached.length > 0 ? ` (${byRecord} by record, ${reached.length - byRecord} by static analysis)` : "";
  const additions = additionsText(chosen);
  const unnamed = integration.map(({ name }) => name);
  return [
    `Changes since ${base} affect ${reached.length} of ${count(total, "test class", "test classes")}${how}.`,
    ...(additions ? [`Also run: ${additions}.`] : []),
    ...(unnamed.length > 0 ? [`Run only when named: ${some(unnamed, 3)}.`] : []),
  ].join(" ");
}
