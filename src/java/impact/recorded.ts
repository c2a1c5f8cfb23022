import { join } from "node:path";
import type { ClassFile } from "../../run/context/code.js";
import { typeAndBlock } from "../../run/jvm/fingerprints.js";
import type { Recorded } from "../../run/tests/history.js";
import type { Checked } from "../../run/tests/records.js";
import { unknownUse } from "../../run/tests/trace.js";
import { isInOtherLanguage } from "../symbols/other-code.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { isCallable, isType, lineage } from "../syntax/declaration.js";

/** The change that a test's record is compared with. */
export interface RecordQuery {
  root: string;
  declared: Declared[];
  /** By path, the one-based lines that changed. */
  lines: Map<string, Set<number>>;
  /** The changed files, and the Java files that can reach a change. */
  files: ReadonlySet<string>;
  /** The changed files that are not code. */
  others: string[];
}

function parameterCount(method: string): number {
  return (/\((.*)\)/.exec(method)![1]!.match(/\[*(L[^;]*;|\w)/g) ?? []).length;
}

/** The names that stand for a declaration in a trace: its class, or the blocks of its code on or beside these lines. */
function namesOf({ document, declaration }: Declared, now: Recorded["now"], lines: number[] = []): string[] {
  const { packageName } = outlineOf(document);
  const owner = lineage(declaration).find(isType)!;
  const type = [...packageName.split(".").filter(Boolean), owner.typeName!.replaceAll(".", "$")].join("/");
  const { kind, name, parameters = [] } = declaration;
  const isOwn = (method: string): boolean =>
    kind === "constructor"
      ? /^(<init>\(|lambda\$new\$)/.test(method)
      : method.startsWith(`lambda$${name}$`) ||
        (method.startsWith(`${name}(`) && parameterCount(method) === parameters.length);
  const blocks = isCallable(declaration)
    ? now.blocksOf(type).filter((each) => isOwn(each.method) && each.lines.length > 0)
    : [];
  if (blocks.length === 0) return [type];
  const within = (slack: number): typeof blocks =>
    blocks.filter((block) =>
      lines.some((line) => block.lines[0]! - slack <= line && line <= block.lines.at(-1)! + slack),
    );
  return [within(0), within(1), blocks].find((each) => each.length > 0)!.map((block) => block.name);
}

/** Says of a test class whether its record shows it to be affected. Undefined where the record cannot tell. */
export function recordMatcher(
  { root, declared, lines, files, others }: RecordQuery,
  { now }: Recorded,
  classes: ClassFile[],
): (record: Checked) => boolean | undefined {
  const code = new Set(declared.flatMap((each) => namesOf(each, now, [...(lines.get(each.document.path) ?? [])])));
  const sources = new Map(classes.map(({ name, source }) => [name.replaceAll(".", "/"), source]));
  const sourcesByPath = new Map(classes.map(({ path, source }) => [path, source]));
  const changed = new Set(others.map((path) => join(root, path)));
  // The members of a source in another language are not compared, so all of its code counts.
  const wholes = new Set([...others, ...declared.filter(isInOtherLanguage).map(({ document }) => document.path)]);
  const isFile = (name: string): boolean => /^\w+:/.test(name);
  const isChanged = (name: string): boolean =>
    code.has(name) ||
    wholes.has(sources.get(typeAndBlock(name)[0]) ?? "") ||
    (changed.size > 0 && isFile(name) && changed.has(now.sourceOf(name) ?? ""));
  /**
   * Whether a stale entry is stale because of this change. It may also be stale because of a change before the base.
   */
  const followsFromChanges = (name: string): boolean => {
    const source = isFile(name) ? sourcesByPath.get(name.replace(/^\w+:/, "")) : sources.get(typeAndBlock(name)[0]);
    if (source !== undefined || !isFile(name)) return files.has(source ?? "");
    if (name.startsWith("env:")) return false;
    return isChanged(name) || (now.sourceOf(name) === undefined && files.size > 0);
  };
  return ({ uses, stale, hasFailed }) => {
    if (stale.some(followsFromChanges) || (stale.length === 0 && uses.some(isChanged))) return true;
    // A failing test stops early, so its record may lack code that the change affects.
    return stale.length > 0 || hasFailed || uses.includes(unknownUse) ? undefined : false;
  };
}
