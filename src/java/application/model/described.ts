// Keeps the compiler's description of every source file, and brings it up to date. A file is described again when its
// text changes, or when it holds a name whose meaning has changed: a type, a constant or a signature. That repeats until
// nothing changes any more, since one constant may be made of another.
import { remembered } from "../../../base/collections.js";
import { statOrNothing } from "../../../files/stamp.js";
import type { CallFact, MemberFact, TypeFact } from "../../../jdtls/declaration-facts.js";
import { withIndex, type Binder } from "../../../session/resolver.js";
import type { Sources } from "../../../session/sources.js";
import { Snapshot } from "../../store/snapshots.js";
import { bindFiles } from "../../symbols/bindings.js";
import { outlineOf } from "../../symbols/source.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import { filesWithWords } from "../../symbols/words.js";
import { enclosing, isCallable } from "../../syntax/declaration.js";
import { callPattern, roleOf, watchedNames, type CallRole } from "./calls.js";

export interface Type extends TypeFact {
  /** Absent for a library's type. */
  path?: string;
  members: Member[];
}

export interface Member extends MemberFact {
  owner: Type;
}

export interface Call extends CallFact {
  role: CallRole;
  path: string;
}

export interface FileDescription {
  hash: string;
  types: Type[];
  calls: Call[];
  /** A declaration names something that the compiler cannot find, so facts may be missing. */
  isBroken: boolean;
}

/** It is never modified, so a change that is tried out cannot disturb a question. */
export interface Description {
  files: ReadonlyMap<string, FileDescription>;
  libraries: ReadonlyMap<string, Type>;
  /** Room for other results that last as long as the class path does. */
  ofClassPath: Map<string, unknown>;
}

/** The latest description of each root, with all but the sources that it depends on. */
const latest = new Map<string, Description & { setting: string }>();

/** Files per request, which lets other calls in between. */
const batchSize = 500;

function settingOf(view: Sources): string {
  const { plan, modules } = view.project;
  const jars = [...new Set(modules.flatMap(({ libraries }) => libraries))].map((jar) => statOrNothing(jar)?.mtimeMs);
  // The class files are those of the project's other languages.
  const others = [...view.files].flatMap(([path, { hash }]) => (/(lombok\.config|\.class)$/.test(path) ? hash : []));
  return [plan.fingerprint, ...jars, ...others].join();
}

const snapshotOf = (view: Binder): Snapshot<Description> => new Snapshot(view, "description");

/** Keeps the description of the present sources on disk, so that a start on the same ones needs no jdtls for it. */
export async function storeDescription(view: Binder): Promise<void> {
  const snapshot = snapshotOf(view);
  if (!snapshot.isMissing) return;
  const { files, libraries } = await describeSources(withIndex(view));
  if (view.store!.mayWrite) snapshot.write({ files, libraries, ofClassPath: new Map() });
}

export async function describeSources(view: Binder): Promise<Description> {
  const setting = settingOf(view);
  const before = latest.get(view.root)?.setting === setting ? latest.get(view.root) : snapshotOf(view).read();
  const [files, libraries] = [new Map(before?.files), new Map(before?.libraries)];
  const sources = new Set(view.sources);
  const changed = new Set<string>();
  for (const [path, file] of files) {
    if (sources.has(path)) continue;
    for (const name of meaningsIn(file).keys()) changed.add(name);
    files.delete(path);
  }
  // The compiler reads all files as they are now, so none has to be described twice.
  const fresh = new Set<string>();
  let due = view.sources.filter((path) => files.get(path)?.hash !== view.files.get(path)!.hash);
  do {
    for (let from = 0; from < due.length; from += batchSize) {
      for (const [path, file] of await described(view, due.slice(from, from + batchSize), libraries)) {
        const [old, now] = before ? [meaningsIn(files.get(path)), meaningsIn(file)] : [];
        for (const name of [...(old?.keys() ?? []), ...(now?.keys() ?? [])])
          if (old!.get(name) !== now!.get(name)) changed.add(name);
        files.set(path, file);
        fresh.add(path);
      }
    }
    due = filesWithWords(view, [...changed]).filter((path) => !fresh.has(path));
    changed.clear();
  } while (due.length > 0);
  const description = { files, libraries, ofClassPath: before?.ofClassPath ?? new Map<string, unknown>(), setting };
  latest.set(view.root, description);
  return description;
}

/** What other files can see of each name that a file declares. */
function meaningsIn(file: FileDescription | undefined): Map<string, string> {
  const meanings = new Map<string, string>();
  const add = (name: string, ...facts: unknown[]): void =>
    void meanings.set(name, (meanings.get(name) ?? "") + JSON.stringify(facts));
  for (const { name, kind, modifiers, supertypes, members } of file?.types ?? []) {
    add(lastSegment(name), name, kind, modifiers, supertypes);
    for (const each of members) {
      if (each.modifiers & accessFlags.private || each.kind === "constructor") continue;
      add(
        each.name,
        name,
        each.modifiers,
        each.type,
        each.constant,
        each.parameters?.map(({ type }) => type),
      );
    }
  }
  return meanings;
}

export const accessFlags = { public: 1, private: 2, static: 8, final: 0x10, transient: 0x80, abstract: 0x400 };

async function described(
  view: Binder,
  paths: string[],
  libraries: Map<string, Type>,
): Promise<Map<string, FileDescription>> {
  view.call.progress("reading the application's declarations");
  const patterns = new Map<string, RegExp>();
  const { facts, errors } = await bindFiles(view, "declarations", { call: watchedNames }, paths, (body, _, document) =>
    remembered(patterns, document.path, () => callPattern(document.text)).test(body),
  );
  const files = new Map<string, FileDescription>(
    paths.map((path) => [path, { hash: view.files.get(path)!.hash, types: [], calls: [], isBroken: false }]),
  );
  for (const { type, library, call, document } of facts) {
    const { path, text } = document;
    const role = call && roleOf(call, text);
    if (type) files.get(path)!.types.push(linked(type, path));
    else if (library) libraries.set(library.name, linked(library));
    else if (role) files.get(path)!.calls.push({ ...call, role, path });
  }
  for (const { path, start, message } of errors) {
    const around = enclosing(outlineOf(view.document(path)), start);
    const isInBody = around && isCallable(around) && start >= around.headerEnd;
    if (!isInBody && /cannot be resolved|Syntax error|constant expression/.test(message))
      files.get(path)!.isBroken = true;
  }
  return files;
}

function linked(fact: TypeFact, path?: string): Type {
  const type = Object.assign(fact as Type, { path });
  for (const member of type.members) member.owner = type;
  return type;
}
