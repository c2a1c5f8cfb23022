import { compareText, groupBy, uniqueBy } from "../../base/collections.js";
import { isUnder } from "../../files/source-roots.js";
import type { ClassFile } from "../context/code.js";
import type { FileCoverage, Run } from "../context/run.js";
import type { LineFacts } from "../jvm/facts.js";

function isMain({ set, source }: ClassFile): boolean {
  return set.roots.some(({ folder, test }) => !test && isUnder(folder, source));
}

/** What the tests reached of the main code: of these lines, or of all. `read` gives JaCoCo's facts for class files. */
export async function coverageOf(
  launches: { classes: ClassFile[] }[],
  lines: Map<string, Set<number>> | undefined,
  read: (paths: string[]) => Promise<LineFacts[]>,
): Promise<NonNullable<Run["coverage"]>> {
  const all = uniqueBy(
    launches.flatMap(({ classes }) => classes),
    ({ path }) => path,
  );
  const classes = all.filter((each) => isMain(each) && (!lines || lines.has(each.source)));
  const facts = await read(classes.map(({ path }) => path));
  const files = [...groupBy(classes.keys(), (index) => classes[index]!.source)].map(([path, indexes]): FileCoverage => {
    const [covered, partly, missed] = (["covered", "partly", "missed"] as const).map(
      (kind) =>
        new Set(indexes.flatMap((index) => facts[index]![kind]).filter((line) => lines?.get(path)!.has(line) ?? true)),
    ) as [Set<number>, Set<number>, Set<number>];
    // One line may hold code of several classes.
    const code = [...new Set([...covered, ...partly, ...missed])].sort((a, b) => a - b);
    return {
      path,
      lines: code.length,
      missed: code.filter((line) => !covered.has(line) && !partly.has(line)),
      partly: code.filter((line) => partly.has(line) || (covered.has(line) && missed.has(line))),
    };
  });
  return {
    isOfChanges: lines !== undefined,
    files: files
      .filter((file) => file.lines > 0)
      .sort((a, b) => b.missed.length - a.missed.length || compareText(a.path, b.path)),
  };
}
