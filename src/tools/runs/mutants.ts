import * as z from "zod";
import { groupBy } from "../../base/collections.js";
import { some } from "../../base/words.js";
import { mutantsWith, type Mutant, type Verdict } from "../../run/context/mutants.js";
import { symbolOfTest } from "../../run/context/run.js";
import { ranges } from "./coverage.js";

const mostTests = 20;
const mostFiles = 30;

const mutantShape = z.object({
  path: z.string(),
  line: z.number(),
  code: z.string(),
  change: z.string(),
  /** PIT's name for the kind of change. */
  mutator: z.string(),
  /** The first of the tests that ran over it, and how many there are. */
  tests: z.array(z.string()),
  testCount: z.number(),
});

export const mutantsShape = z.object({
  killed: z.number(),
  notReached: z.number(),
  survived: z.array(mutantShape),
  /** The lines of the mutants that no test reaches. */
  notReachedLines: z.array(z.object({ path: z.string(), lines: z.array(z.number()) })),
  /** Their tests also failed without them, when run again. */
  undecided: z.array(mutantShape).optional(),
  /** The run is not over, or was ended early. */
  untried: z.number().optional(),
});

function mutantData({ path, line, code, change, mutator, tests }: Mutant): z.input<typeof mutantShape> {
  return {
    path,
    line,
    code,
    change,
    mutator,
    tests: tests.slice(0, mostTests).map(symbolOfTest),
    testCount: tests.length,
  };
}

function linesByFile(mutants: Mutant[]): { path: string; lines: number[] }[] {
  const byPath = [...groupBy(mutants, ({ path }) => path)];
  return byPath.map(([path, own]) => ({ path, lines: [...new Set(own.map(({ line }) => line))] }));
}

export function mutantsData(mutants: Mutant[]): z.input<typeof mutantsShape> {
  const [notReached, undecided] = [mutantsWith(mutants, "notReached"), mutantsWith(mutants, "undecided")];
  return {
    killed: mutantsWith(mutants, "killed").length,
    notReached: notReached.length,
    survived: mutantsWith(mutants, "survived").map(mutantData),
    notReachedLines: linesByFile(notReached),
    undecided: undecided.length > 0 ? undecided.map(mutantData) : undefined,
    untried: mutantsWith(mutants, "untried").length || undefined,
  };
}

/** `7 killed, 1 survived, 2 not reached`. */
export function mutantCounts(mutants: Mutant[]): string {
  const words: [Verdict, string][] = [
    ["killed", "killed"],
    ["survived", "survived"],
    ["notReached", "not reached"],
    ["undecided", "undecided"],
    ["untried", "not tried"],
  ];
  const counts = words.map(([verdict, word]) => [mutantsWith(mutants, verdict).length, word] as const);
  return counts.flatMap(([n, word], index) => (n > 0 || index < 2 ? `${n} ${word}` : [])).join(", ");
}

/** A block for each line with a survivor or an undecided mutant. */
export function mutantBlocks(mutants: Mutant[]): string[] {
  const open = [...mutantsWith(mutants, "survived"), ...mutantsWith(mutants, "undecided")];
  return [...groupBy(open, ({ path, line, verdict }) => `${verdict} ${path}:${line}`).values()].map((own) => {
    const { path, line, code, verdict } = own[0]!;
    const testsOf = ({ tests }: Mutant): string =>
      some([...new Set(tests.map((test) => symbolOfTest(test).replace(/^(\p{Ll}[^.#]*\.)+|\(.*/gsu, "")))], 3);
    const lead = verdict === "survived" ? "ran over it:" : "undecided, since tests also fail at times without it:";
    const details = [...groupBy(own, testsOf)].flatMap(([tests, alike]) => [
      ...alike.map(({ change }) => `  ${change}`),
      `    ${lead} ${tests}`,
    ]);
    return [`${path}:${line} ${code}`, ...details].join("\n");
  });
}

export function notReachedLines(mutants: Mutant[]): string[] {
  const files = linesByFile(mutantsWith(mutants, "notReached"));
  if (files.length === 0) return [];
  const more = files.length > mostFiles ? [`  and ${files.length - mostFiles} more`] : [];
  const shown = files.slice(0, mostFiles).map(({ path, lines }) => `  ${path} ${ranges(lines)}`);
  return ["No test reaches the mutants in:", ...shown, ...more];
}
