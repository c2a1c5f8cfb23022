import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareText, groupBy, uniqueBy } from "../../base/collections.js";
import { isUnder } from "../../files/source-roots.js";
import { requestLine } from "../../jdtls/facts.js";
import type { ClassFile } from "../context/code.js";
import { jacocoIncludes, type Prepared } from "../context/commands.js";
import type { AskedLine, AskedLines } from "../context/lines.js";
import type { RunContext } from "../context/observer.js";
import type { FileCoverage, Run } from "../context/run.js";
import type { LineFacts } from "../jvm/facts.js";
import { jacocoJars } from "../jvm/programs.js";

function isMain({ set, source }: ClassFile): boolean {
  return set.roots.some(({ folder, test }) => !test && isUnder(folder, source));
}

/** Measures what the tests reach of the main code: of some lines, or of all. */
export class Coverage {
  private readonly classes: ClassFile[];
  /** Where JaCoCo's agent and ours write. */
  private readonly data: [string, string];

  constructor(
    private readonly context: RunContext,
    prepared: Prepared[],
    private readonly lines: AskedLines | undefined,
  ) {
    const all = uniqueBy(
      prepared.flatMap(({ classes }) => classes),
      ({ path }) => path,
    );
    this.classes = all.filter((each) => isMain(each) && (!lines || lines.has(each.source)));
    this.data = [join(context.runFolder.work, "jacoco.exec"), join(context.runFolder.work, "entered.txt")];
    for (const file of this.data) writeFileSync(file, "");
  }

  /** JaCoCo's agent comes first, since it knows a class by the checksum of its file. */
  async jvmArgsFor(prepared: Prepared): Promise<string[]> {
    const { programs, runFolder } = this.context;
    const [agent] = await prepared.fetch(jacocoJars);
    const own = join(runFolder.work, "covered.txt");
    writeFileSync(own, this.classes.map(({ name }) => name.replaceAll(".", "/")).join("\n"));
    const ours = requestLine({ entered: this.data[1], own, tool: await programs.bytecode() });
    return [
      `-javaagent:${agent}=destfile=${this.data[0]},${jacocoIncludes(prepared)}`,
      `-javaagent:${await programs.runner()}=${ours}`,
    ];
  }

  /** Call it when the JVMs have ended. */
  async read(prepared: Prepared): Promise<NonNullable<Run["coverage"]>> {
    const [{ programs, runFolder }, { classes, lines }] = [this.context, this];
    const [, ...jars] = await prepared.fetch(jacocoJars);
    const paths = classes.map(({ path }) => join(runFolder.copy.base, path));
    const facts = await programs.lines(jars, this.data, paths);
    const files = [...groupBy(classes.keys(), (index) => classes[index]!.source)].map(([path, indexes]) =>
      fileCoverage(
        path,
        indexes.map((index) => facts[index]!),
        lines?.get(path),
      ),
    );
    return {
      isOfChanges: lines !== undefined,
      files: files
        .filter((file) => file.lines > 0 || file.constants)
        .sort((a, b) => b.missed.length - a.missed.length || compareText(a.path, b.path)),
    };
  }
}

/** `facts` are those of the file's classes. Without `asked`, every line that has code counts. */
export function fileCoverage(path: string, facts: LineFacts[], asked: AskedLine[] | undefined): FileCoverage {
  const kinds = new Map<number, keyof LineFacts>();
  // One line may hold code of several methods and classes.
  for (const kind of ["covered", "partly", "missed"] as const)
    for (const line of facts.flatMap((each) => each[kind]))
      kinds.set(line, (kinds.get(line) ?? kind) === kind ? kind : "partly");
  const wanted =
    asked ?? [...kinds.keys()].sort((a, b) => a - b).map((line) => ({ line, others: [], isOfField: false }));
  const found = wanted.map((each) => ({
    ...each,
    kind: [each.line, ...each.others].map((line) => kinds.get(line)).find(Boolean),
  }));
  const linesOf = (kind: keyof LineFacts): number[] => found.flatMap((each) => (each.kind === kind ? each.line : []));
  const constants = found.flatMap(({ line, kind, isOfField }) => (isOfField && !kind ? line : []));
  return {
    path,
    lines: found.filter(({ kind }) => kind).length,
    missed: linesOf("missed"),
    partly: linesOf("partly"),
    constants: constants.length > 0 ? constants : undefined,
  };
}
