import { Failure } from "../../base/errors.js";
import { groupBy } from "../../base/collections.js";
import type { Document } from "../../files/document.js";
import type { AskedLines } from "../../run/context/lines.js";
import type { ClassesView } from "../../session/view.js";
import { changedLines, changesSince } from "../impact/changes.js";
import { lookUp } from "../symbols/lookup.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { isType, lineage } from "../syntax/declaration.js";
import { askedLines } from "./asked-lines.js";

export interface MutationTargets {
  lines: AskedLines;
  /** The declarations that the caller named, with all that they hold. Absent for the changes since a revision. */
  named?: Declared[];
}

function linesOf(document: Document, start: number, end: number): number[] {
  const [first, last] = [document.positionAt(start).line, document.positionAt(end).line];
  return Array.from({ length: last - first + 1 }, (_, index) => first + index + 1);
}

/** The lines of main code that differ from `base`. A member that was only moved or commented does not count. */
export async function changedTargets(view: ClassesView, base: string): Promise<MutationTargets> {
  const changes = await changesSince(view, base);
  const changed = changedLines(changes);
  const members = changes.members.flatMap(({ after }) => after ?? []);
  const lines: AskedLines = new Map();
  for (const [path, own] of groupBy(members, ({ document }) => document.path)) {
    if (view.project.isTest(path)) continue;
    const { document } = own[0]!;
    const inMembers = own.flatMap(({ declaration }) =>
      linesOf(document, declaration.start, isType(declaration) ? declaration.headerEnd : declaration.end),
    );
    lines.set(path, askedLines(document, new Set(inMembers.filter((line) => changed.get(path)!.has(line)))));
  }
  return { lines };
}

/** Each name is a Java file or a symbol. */
export async function namedTargets(view: ClassesView, names: string[]): Promise<MutationTargets> {
  const named: Declared[] = [];
  for (const name of names) {
    const symbol = /\.java$|[\\/]/.test(name) ? undefined : await lookUp(view, name);
    const document = symbol?.document ?? view.javaFile(name);
    if (document.library !== undefined || view.project.isTest(document.path))
      throw new Failure("invalid_arguments", `${name} is not main code of the project, and only that is mutated.`);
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
