import { diffLines } from "diff";
import iconv from "iconv-lite";
import { posix } from "node:path";
import { pathToFileURL } from "node:url";
import { Document } from "../../files/document.js";
import { isJava } from "../../files/exclusions.js";
import { changedSince, type ChangedFile } from "../../files/revisions.js";
import { isUnder } from "../../files/source-roots.js";
import type { Sources } from "../../session/sources.js";
import { memberName } from "../symbols/naming.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { isType, type Declaration } from "../syntax/declaration.js";
import { tokenize } from "../syntax/tokens.js";

/** A declaration whose code differs from the base. Comments and layout do not count. */
export interface MemberChange {
  /** Absent for a declaration that was added. */
  before?: Declared;
  /** Absent for a declaration that was removed. */
  after?: Declared;
  /** For a removed declaration: the type that it was in, if that type still exists. */
  owner?: Declared;
  /** For an added or changed declaration: the enclosing type as it was at the base, if it existed. */
  oldOwner?: Declared;
}

export interface Changes {
  members: MemberChange[];
  /** The changed Java files, as they were and as they are. */
  sources: { path: string; before: Document; after: Document | undefined }[];
  /** Every other changed file. */
  others: string[];
}

export async function changesSince(view: Sources, base: string | undefined): Promise<Changes> {
  return changesIn(view, await changedSince(view.root, base));
}

/** Tells whether a path is build output. Not every project has git ignore what its build writes. */
export function outputMatcher(view: Sources): (path: string) => boolean {
  const outputs = view.project.plan.model.runtime.buildDirs.flatMap(
    (folder) => view.pathOf(pathToFileURL(folder).href) ?? [],
  );
  return (path) =>
    Boolean(view.files.get(path)?.generated) ||
    outputs.some((folder) => isUnder(folder, path)) ||
    /(^|\/)\.gradle\//.test(path) ||
    /^(?!.*resources\/).*\.class$/.test(path);
}

/** Whether a path is a Java file in a source folder that declares types. */
export function declaresTypes(view: Sources, path: string): boolean {
  return isJava(path) && !posix.basename(path).endsWith("-info.java") && view.project.sourceRootOf(path) !== undefined;
}

export async function changesIn(view: Sources, files: ChangedFile[]): Promise<Changes> {
  const changes: Changes = { members: [], sources: [], others: [] };
  const isOutput = outputMatcher(view);
  for (const { path, before: content } of files) {
    if (isOutput(path)) continue;
    if (!declaresTypes(view, path)) {
      changes.others.push(path);
      continue;
    }
    const text = iconv.decode((await content()) ?? Buffer.alloc(0), view.project.encodingOf(path));
    const after = view.files.has(path) ? view.document(path) : undefined;
    const before = new Document({ path, uri: "", publicUri: after?.publicUri ?? "" }, text);
    changes.sources.push({ path, before, after });
    changes.members.push(...membersBetween(before, after));
  }
  return changes;
}

/** By path, the one-based lines that are new or changed. */
export function changedLines({ sources }: Pick<Changes, "sources">): Map<string, Set<number>> {
  const linesOf = (before: string, after: string): Set<number> => {
    const lines = new Set<number>();
    let line = 1;
    for (const { added, removed, count } of diffLines(before, after, { ignoreWhitespace: true })) {
      for (let index = 0; added && index < count; index++) lines.add(line + index);
      if (!removed) line += count;
    }
    return lines;
  };
  return new Map(
    sources.flatMap(({ path, before, after }) => (after ? [[path, linesOf(before.text, after.text)]] : [])),
  );
}

function membersBetween(old: Document, now: Document | undefined): MemberChange[] {
  const [before, after] = [fingerprints(old), now ? fingerprints(now) : new Map<string, Fingerprint>()];
  const removed = [...before]
    .filter(([key]) => !after.has(key))
    .map(([, { declared }]) => {
      const { parent } = declared.declaration;
      return { before: declared, owner: parent && after.get(keyOf(parent))?.declared };
    });
  // An import that is only added or dropped changes nothing by itself, but one that is swapped for another does.
  const imports = (document: Document): Set<string> => new Set(outlineOf(document).imports.map(({ name }) => name));
  const [oldImports, newImports] = [imports(old), imports(now ?? old)];
  const swapped = [...oldImports, ...newImports].filter((name) => oldImports.has(name) !== newImports.has(name));
  const names = swapped.map((name) => name.slice(name.lastIndexOf(".") + 1));
  const changed = [...after].filter(([key, { code }]) => {
    const isRebound = names.some((name) => name === "*" || code.includes(name));
    return isRebound || code.join(" ") !== before.get(key)?.code.join(" ");
  });
  const present = changed.map(([key, { declared }]) => {
    const { parent } = declared.declaration;
    return {
      before: before.get(key)?.declared,
      after: declared,
      oldOwner: parent && before.get(keyOf(parent))?.declared,
    };
  });
  return [...removed, ...present];
}

interface Fingerprint {
  declared: Declared;
  code: string[];
}

function keyOf(declaration: Declaration): string {
  const { typeName, parent, kind } = declaration;
  const place =
    kind === "initializer" ? parent?.children.filter((each) => each.kind === kind).indexOf(declaration) : "";
  return typeName ?? `${parent?.typeName}#${memberName(declaration)}${place}`;
}

/** A member's tokens. For a type: its package, its header, and the order of what is run to initialize it. */
function fingerprints(document: Document): Map<string, Fingerprint> {
  const found = new Map<string, Fingerprint>();
  const { packageName, types } = outlineOf(document);
  const visit = (declaration: Declaration): void => {
    const { start, headerEnd, end, children } = declaration;
    const own = tokenize(document.text.slice(start, isType(declaration) ? headerEnd : end)).texts;
    const members = isType(declaration) ? children : [];
    const order = members.filter(({ kind }) => ["field", "enumConstant", "initializer"].includes(kind));
    const code = isType(declaration) ? [packageName, ...own, ...order.map(({ name }) => `#${name}`)] : own;
    found.set(keyOf(declaration), { declared: { document, declaration }, code });
    members.forEach(visit);
  };
  types.forEach(visit);
  return found;
}
