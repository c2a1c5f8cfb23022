import { join } from "node:path";
import { typeAndMethod } from "../../runs/fingerprints.js";
import type { Checked } from "../../runs/records.js";
import { unknownUse } from "../../runs/trace.js";
import type { ClassFile } from "../../workspace/runs/built.js";
import type { Recorded } from "../../workspace/runs/history.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { isType, lineage } from "../syntax/declaration.js";

/** What a record is held against. */
export interface Question {
  root: string;
  declared: Declared[];
  /** The changed files, and the Java files that can reach a change. */
  files: ReadonlySet<string>;
  /** The changed files that are not code. */
  others: string[];
}

/** Whether a name of a trace stands for a declaration, or for a lambda in it. */
function matcherOf({ document, declaration }: Declared): {
  type: string;
  matches: (method: string | undefined) => boolean;
} {
  const { packageName } = outlineOf(document);
  const owner = lineage(declaration).find(isType)!;
  const type = [...packageName.split(".").filter(Boolean), owner.typeName!.replaceAll(".", "$")].join("/");
  const { kind, name, parameters = [], modifiers, headerEnd, end } = declaration;
  const hasCode = document.text.slice(headerEnd, end).includes("{") && !modifiers.includes("abstract");
  if (kind === "constructor") return { type, matches: (method) => method?.startsWith("<init>") ?? false };
  if (kind !== "method" || !hasCode) return { type, matches: () => true };
  const count = (method: string): number => (/\((.*)\)/.exec(method)![1]!.match(/\[*(L[^;]*;|\w)/g) ?? []).length;
  return {
    type,
    matches: (method) =>
      method !== undefined &&
      (method.startsWith(`lambda$${name}$`) || (method.startsWith(`${name}(`) && count(method) === parameters.length)),
  };
}

/** Says of a test class whether its record shows it to be affected. Undefined where the record cannot tell. */
export function recordJudge(
  { root, declared, files, others }: Question,
  { now }: Recorded,
  classes: ClassFile[],
): (record: Checked) => boolean | undefined {
  const matchers = declared.map(matcherOf);
  const sources = new Map(classes.map(({ name, source }) => [name.replaceAll(".", "/"), source]));
  const changed = new Set(others.map((path) => join(root, path)));
  const known = new Map<string, boolean>();
  const isFile = (name: string): boolean => /^\w+:/.test(name);
  const isChanged = (name: string): boolean => {
    if (!known.has(name)) {
      const [type, method] = typeAndMethod(name);
      const isCopy = isFile(name) && changed.has(now.sourceOf(name) ?? "");
      known.set(name, isCopy || matchers.some((each) => each.type === type && each.matches(method)));
    }
    return known.get(name)!;
  };
  /** A record may be out of date for what happened before the base, too. */
  const followsFromChanges = (name: string): boolean => {
    if (!isFile(name)) return files.has(sources.get(typeAndMethod(name)[0]) ?? "");
    return isChanged(name) || (now.sourceOf(name) === undefined && files.size > 0);
  };
  return ({ uses, stale, hasFailed }) => {
    if (stale.some(followsFromChanges) || (stale.length === 0 && uses.some(isChanged))) return true;
    // A failing test stops early, so its record may be short of what the change means to it.
    return stale.length > 0 || hasFailed || uses.includes(unknownUse) ? undefined : false;
  };
}
