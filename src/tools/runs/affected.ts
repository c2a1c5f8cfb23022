import * as z from "zod";
import { count, some } from "../../base/words.js";
import { testCommands } from "../../java/impact/commands.js";
import { distinct, type Affected, type AffectedTest } from "../../java/impact/index.js";
import { additionsText } from "../../java/impact/reasons.js";
import { summaryOf } from "../../java/symbols/findings.js";
import { targetOf } from "../../java/symbols/locate.js";
import type { Sources } from "../../session/sources.js";
import { declarationData, declarationShape } from "../kit/shapes.js";

export const affectedShape = declarationShape.extend({ chosenBy: z.enum(["record", "static"]) });

export function affectedData({ declared, chosenBy }: AffectedTest): z.input<typeof affectedShape> {
  return { ...declarationData(summaryOf(targetOf(declared))), chosenBy };
}

/** What java_affected_tests and java_impact both say of the tests. */
export function describeAffected(
  view: Sources,
  { tests, total, integration, opaque, mayNarrow }: Affected,
): {
  tests: AffectedTest[];
  isAll: boolean;
  tally: string;
  notes: string[];
  command: string | null;
  integrationTests: string[];
} {
  const chosen = distinct(tests);
  const command = testCommands(view, tests).join(" && ") || null;
  const integrationTests = distinct(integration).map(({ name }) => name);
  const reached = chosen.filter(({ addedFor }) => !addedFor);
  const guessed = reached.filter(({ chosenBy }) => chosenBy === "static").length;
  const outlook = mayNarrow ? " A direct run of java_test leaves records that narrow this." : "";
  const basis =
    guessed === 0
      ? "Chosen by records of what each used when it ran."
      : guessed === reached.length
        ? `Chosen by static analysis, which takes too many.${outlook}`
        : "Those marked (record) used the code when they ran. Static analysis chose the others.";
  const additions = additionsText(chosen);
  const notes = [
    ...(command ? [`Run: ${command}`] : []),
    ...(reached.length > 0 ? [basis] : []),
    ...(additions ? [`Included whatever git says: ${additions}.`] : []),
    ...(opaque.length > 0 && guessed > 0 ? [`Whole modules are included for ${some(opaque, 3)}.`] : []),
    ...(integrationTests.length > 0 ? [`Also affected, and run only when named: ${some(integrationTests)}.`] : []),
  ];
  const isAll = total > 1 && chosen.length === total;
  const tally = `${isAll ? "all" : `${chosen.length} of`} ${count(total, "test class", "test classes")} affected`;
  return { tests: chosen, isAll, tally, notes, command, integrationTests };
}

export function affectedLine(all: AffectedTest[]): (test: AffectedTest) => string {
  const isMixed = new Set(all.map(({ chosenBy }) => chosenBy)).size > 1;
  return ({ name, chosenBy }) => (isMixed && chosenBy === "record" ? `${name} (record)` : name);
}
