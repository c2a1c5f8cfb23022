import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { compareText, groupBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { clip } from "../../base/words.js";
import type { Built } from "../context/built.js";
import type { ClassFile } from "../context/code.js";
import type { AskedLines } from "../context/lines.js";
import type { Mutant } from "../context/mutants.js";
import type { MutantFacts, MutantRequest } from "../jvm/facts.js";
import { changeOf } from "./wording.js";

/** A mutant with the files that it takes to try it. */
export interface MadeMutant {
  mutant: Mutant;
  /** Its number in the run, which is also that of its site in a trace. */
  number: number;
  facts: MutantFacts;
  type: ClassFile;
  /** Class files. The guarded ones call the runner's `LoopGuard`. */
  files: Record<"original" | "mutated" | "guardedOriginal" | "guardedMutated", string>;
}

/** A source file to mutate, with copies of its classes. */
export interface Target {
  request: MutantRequest;
  classes: ClassFile[];
  text: string[];
}

/** Copies the classes of these lines to a folder, after which the compiler may move on. */
export function targetsOf(built: Built, lines: AskedLines, folder: string): Target[] {
  const { code } = built;
  const wanted = [...lines].flatMap(([path, own]) => (own.length > 0 ? code.classesIn(path) : []));
  const groups = [...groupBy(wanted, ({ source, set }) => `${source} ${set.id}`)].sort(([a], [b]) => compareText(a, b));
  const outputOf = (id: string): string => built.outputOf(id)?.classes ?? "";
  return groups.map(([, classes], index) => {
    const { source, set } = classes[0]!;
    if (!built.isCompiled([set.id])) throw new Failure("does_not_compile", `javac made no classes for ${source}.`);
    const own = join(folder, String(index));
    const copies = classes.map(({ name }) => {
      const path = `${name.replaceAll(".", "/")}.class`;
      const copy = join(own, "classes", path);
      mkdirSync(dirname(copy), { recursive: true });
      writeFileSync(copy, readFileSync(join(outputOf(set.id), path)));
      return copy;
    });
    const libraries = set.classPath.map((entry) => ("set" in entry ? outputOf(entry.set) : entry.file));
    const request = {
      folder: own,
      class: copies,
      classPath: [join(own, "classes"), ...[set.id, ...set.patches].map(outputOf), ...libraries].filter(Boolean),
      line: lines.get(source)!.map(({ line, others }) => [line, ...others].join(" ")),
    };
    return { request, classes, text: code.documentOf(classes[0]!).text.split(/\r\n?|\n/) };
  });
}

/** `first` is the number for the first of them. They are sorted by line. */
export function mutantsOf({ request, classes, text }: Target, made: MutantFacts[], first: number): MadeMutant[] {
  return [...made.entries()]
    .sort(([, a], [, b]) => a.line - b.line || a.places[0]! - b.places[0]!)
    .map(([index, facts], place) => {
      const { line, mutator, classIndex } = facts;
      const [type, code] = [classes[classIndex]!, (text[line - 1] ?? "").trim()];
      const words = { code: clip(code, limits.codeLineLength), change: changeOf(facts, code) };
      return {
        mutant: { path: type.source, line, ...words, mutator, verdict: "untried", tests: [] },
        number: first + place,
        facts,
        type,
        files: {
          original: request.class[classIndex]!,
          mutated: join(request.folder, `${index}.class`),
          guardedOriginal: join(request.folder, `original-${classIndex}.guarded`),
          guardedMutated: join(request.folder, `${index}.guarded`),
        },
      };
    });
}

/** The mutant's instructions, as the runner's `Sites` takes them. */
export function sitesOf({ number, type, facts: { places, methodSize, method } }: MadeMutant): string[] {
  return places.map((place) => `${number} ${place} ${methodSize} ${type.name.replaceAll(".", "/")}.${method}`);
}
