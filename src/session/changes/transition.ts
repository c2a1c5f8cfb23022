import * as fs from "node:fs";
import { dirname, join, posix, sep } from "node:path";
import { compareText } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import { patiently } from "../../base/files.js";
import { statOrNothing } from "../../files/stamp.js";

/** One file's bytes on both sides of a change. Null means that it does not exist. */
export interface FileChange {
  /** Relative to the root. */
  path: string;
  before: Buffer | null;
  after: Buffer | null;
  /** The permissions for a file that has to be created. An existing file keeps its own. */
  mode?: number | undefined;
}

export interface FolderChange {
  path: string;
  mode?: number | undefined;
}

/** A step from one state of the user's tree to another. */
export interface Transition {
  files: FileChange[];
  /** Made if they are missing. */
  make: FolderChange[];
  /** Removed if they end up empty. */
  prune: FolderChange[];
}

export function inverse({ files, make, prune }: Transition): Transition {
  return {
    files: files.map((file) => ({ ...file, before: file.after, after: file.before })),
    make: prune,
    prune: make,
  };
}

export function isSame(a: Buffer | null, b: Buffer | null): boolean {
  return a && b ? a.equals(b) : a === b;
}

/** Whether a path exists only because the file system ignores case. */
function isMiscased(root: string, path: string): boolean {
  const real = fs.realpathSync.native(join(root, path)).split(sep).reverse();
  const given = path.split("/").reverse();
  const index = given.findIndex((name, at) => name !== real[at]);
  return index >= 0 && given[index]!.toLowerCase() === real[index]?.toLowerCase();
}

/** A file's bytes. Null if it does not exist, or exists only under a name that differs in case. */
export function contentAt(root: string, path: string): Buffer | null {
  const absolute = join(root, path);
  return statOrNothing(absolute)?.isFile() && !isMiscased(root, path) ? fs.readFileSync(absolute) : null;
}

export function modeAt(root: string, path: string): number | undefined {
  const mode = statOrNothing(join(root, path))?.mode;
  return mode === undefined ? undefined : mode & 0o7777;
}

/** Adds the folders that the files need, and those that they may leave empty, up to but not including `kept`. */
export function withFolders(root: string, files: FileChange[], kept: readonly string[]): Transition {
  const above = (path: string): string[] => {
    const folder = posix.dirname(path);
    return folder === "." || kept.includes(folder) ? [] : [folder, ...above(folder)];
  };
  const foldersOf = (some: FileChange[]): FolderChange[] =>
    [...new Set(some.flatMap(({ path }) => above(path)))].map((path) => ({ path, mode: modeAt(root, path) }));
  const gone = files.filter(({ after }) => !after);
  const make = foldersOf(files.filter(({ before }) => !before)).filter(
    ({ path, mode }) => mode === undefined || isMiscased(root, path),
  );
  for (const { path, mode } of make) if (mode !== undefined) requireVacated(root, path, gone);
  return { files, make, prune: foldersOf(gone) };
}

/** A folder's name can change case only if all the files in it are moved too. */
function requireVacated(root: string, folder: string, gone: FileChange[]): void {
  const leaving = new Set(gone.map(({ path }) => join(root, path).toLowerCase()));
  const staying = fs.readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).find((name) => {
    const path = join(root, folder, name);
    return !statOrNothing(path)?.isDirectory() && !leaving.has(path.toLowerCase());
  });
  if (staying === undefined) return;
  const cause = `This file system cannot tell ${folder} from the folder that holds ${staying} and differs only in case.`;
  throw new Failure("refused", `${cause} Nothing was written.`);
}

/** The name is fixed, so that recovery finds what a kill has left. */
export function temporaryOf(root: string, path: string): string {
  return join(root, posix.dirname(path), ".java-lsp-mcp.tmp");
}

/** Someone else edited a file just as we were about to replace it. The file keeps their edit. */
export class Overtaken extends Error {
  constructor(readonly path: string) {
    super(`${path} was edited meanwhile`);
  }
}

/** Called before each step: a deletion, or the move of a finished temporary file into place. */
export type StepListener = (path: string, replacement?: string) => void;

/** The only code that writes to the user's tree. Each file is replaced in one step, so none is ever half written. */
export function perform(root: string, { files, make, prune }: Transition, onStep?: StepListener): void {
  const outermostFirst = (folders: FolderChange[]): FolderChange[] =>
    folders.toSorted((a, b) => compareText(a.path, b.path));
  // Deletions go first, for a new name that differs from the old one only in case.
  for (const file of files.filter(({ after }) => !after)) {
    onStep?.(file.path);
    patiently(() => unlessEdited(root, file, () => fs.rmSync(join(root, file.path), { force: true })));
  }
  for (const { path, mode } of outermostFirst(make)) {
    const folder = join(root, path);
    const isNew = fs.mkdirSync(folder, { recursive: true }) !== undefined;
    if (isNew && mode !== undefined) fs.chmodSync(folder, mode);
    if (!isNew && isMiscased(root, path)) patiently(() => fs.renameSync(fs.realpathSync.native(folder), folder));
  }
  for (const file of files.filter(({ after }) => after)) {
    const temporary = prepare(root, file.path, file.after!, modeAt(root, file.path) ?? file.mode);
    onStep?.(file.path, temporary);
    patiently(() => unlessEdited(root, file, () => fs.renameSync(temporary, join(root, file.path))));
  }
  for (const { path } of outermostFirst(prune).reverse()) {
    const folder = join(root, path);
    if (statOrNothing(folder)?.isDirectory() && fs.readdirSync(folder).length === 0)
      patiently(() => fs.rmdirSync(folder));
  }
}

/**
 * Takes a step only if the file holds exactly the expected bytes. The old file is kept open during the step, so that an
 * edit that lands in it meanwhile is noticed and put back.
 */
function unlessEdited(root: string, { path, before }: FileChange, step: () => void): void {
  const mode = modeAt(root, path);
  // Windows does not replace a file that is open.
  const old = before && mode !== undefined && process.platform !== "win32" ? fs.openSync(join(root, path), "r") : null;
  try {
    if (!isSame(contentAt(root, path), before)) throw new Overtaken(path);
    step();
    const last = old === null ? before : fs.readFileSync(old);
    if (isSame(last, before)) return;
    fs.renameSync(prepare(root, path, last!, mode), join(root, path));
    throw new Overtaken(path);
  } finally {
    if (old !== null) fs.closeSync(old);
  }
}

/** Writes a file's next content beside it, and returns where. */
function prepare(root: string, path: string, content: Buffer, mode: number | undefined): string {
  const [absolute, temporary] = [join(root, path), temporaryOf(root, path)];
  fs.mkdirSync(dirname(absolute), { recursive: true });
  fs.writeFileSync(temporary, content, { flag: "wx", flush: true, mode });
  if (process.getuid?.() === 0) {
    // In a container, root often works on the files of the host's user.
    const { uid, gid } = statOrNothing(absolute) ?? fs.statSync(dirname(absolute));
    fs.chownSync(temporary, uid, gid);
  }
  if (mode !== undefined) fs.chmodSync(temporary, mode);
  return temporary;
}
