import { Failure } from "../../base/errors.js";
import { groupBy } from "../../base/collections.js";
import { some } from "../../base/words.js";
import type { Document } from "../../files/document.js";
import { linesAddedIn } from "../../files/line-diff.js";
import type { AskedLines } from "../../run/context/lines.js";
import type { ClassesView } from "../../session/view.js";
import { changesSince } from "../impact/changes.js";
import { lookUp } from "../symbols/lookup.js";
import { isInOtherLanguage } from "../symbols/other-code.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { isType, lineage } from "../syntax/declaration.js";
import { askedLines } from "./asked-lines.js";

/** The code that coverage or mutation testing is about. */
export interface LinesToTest {
  lines: AskedLines;
  /** The declarations that the caller named, with all that they hold. Absent for the changes since a revision. */
  named?: Declared[];
}

function linesOf(document: Document, start: number, end: number): number[] {
  const [first, last] = [document.positionAt(start).line, document.positionAt(end).line];
  return Array.from({ length: last - first + 1 }, (_, index) => first + index + 1);
}

/** The lines of main code that differ from `base`. A member that was only moved or commented does not count. */
export async function changedCode(view: ClassesView, base: string | undefined): Promise<LinesToTest> {
  const { sources, members, others } = await changesSince(view, base);
  const unmeasured = others.filter((path) => view.otherSources.includes(path) && !view.project.isTest(path));
  if (unmeasured.length > 0)
    view.warn("partial_answer", `Only changed Java lines are measured, and not those of ${some(unmeasured, 3)}.`);
  const byPath = groupBy(
    members.flatMap(({ after }) => after ?? []),
    ({ document }) => document.path,
  );
  const files = sources.filter(({ path }) => byPath.has(path) && !view.project.isTest(path));
  const pairs = files.map(({ before, after }) => ({ before: before.text, after: after!.text }));
  const added = await linesAddedIn(pairs, view.runs.scratchFolder);
  const lines = files.map(({ path, after }, index) => {
    const inMembers = new Set(
      byPath
        .get(path)!
        .flatMap(({ declaration }) =>
          linesOf(after!, declaration.start, isType(declaration) ? declaration.headerEnd : declaration.end),
        ),
    );
    return [
      path,
      askedLines(
        after!,
        added[index]!.filter((line) => inMembers.has(line)),
      ),
    ] as const;
  });
  return { lines: new Map(lines.filter(([, own]) => own.length > 0)) };
}

/** Each name is a Java file or a symbol. */
export async function namedCode(view: ClassesView, names: string[]): Promise<LinesToTest> {
  const named: Declared[] = [];
  for (const name of names) {
    const symbol = /\.java$|[\\/]/.test(name) ? undefined : await lookUp(view, name);
    const document = symbol?.document ?? view.javaFile(name);
    if (document.library !== undefined || view.project.isTest(document.path))
      throw new Failure("invalid_arguments", `${name} is not main code of the project, and only that is mutated.`);
    if (isInOtherLanguage({ document }))
      throw new Failure("invalid_arguments", `${name} is not Java, and only that is mutated.`);
    view.requireCovered(document);
    const within = outlineOf(document).all.filter((each) => !symbol || lineage(each).includes(symbol.declaration));
    named.push(...within.map((declaration) => ({ document, declaration })));
  }
  const lines = [...groupBy(named, ({ document }) => document.path)].map(([path, own]) => {
    const all = own.flatMap(({ document, declaration }) => linesOf(document, declaration.start, declaration.end));
    return [path, askedLines(own[0]!.document, new Set(all))] as const;
  });
  return { lines: new Map(lines), named };
}
