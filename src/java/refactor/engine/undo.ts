import iconv from "iconv-lite";
import { clip } from "../../../base/words.js";
import { compareProblems, type Problem } from "../../../compile/problem.js";
import { isJava } from "../../../files/exclusions.js";
import { inverse, type FileChange } from "../../../session/changes/transition.js";
import type { Draft } from "../../../session/draft.js";
import { Uncompilable } from "../../../session/staging.js";
import { buildErrorsOf } from "./errors.js";
import type { FileEdit } from "./rewrite.js";

export interface Undone {
  title: string;
  /** The undo's own id. */
  changeId: string;
  fileEdits: FileEdit[];
  newErrors: Problem[];
}

/** Undoes a change. New errors are reported and do not stop it, since undoing a fix must bring its error back. */
export async function undoChange(draft: Draft, id: string | undefined): Promise<Undone> {
  draft.requireWritable();
  const entry = draft.revertible(id);
  const { files } = inverse(entry);
  const newErrors = await errorsAddedBy(draft, files);
  const fileEdits = files.map(({ path, before, after }) => {
    const decode = (bytes: Buffer | null): string =>
      bytes && isCompiled(draft, { path, before, after }) ? iconv.decode(bytes, draft.project.encodingOf(path)) : "";
    const [from, to] = [before ? path : undefined, after ? path : undefined];
    return { from, to, bytes: before, oldText: decode(before), text: decode(after) };
  });
  const title = `Undo ${entry.id} (${clip(entry.title, 200)})`;
  return { title, fileEdits, newErrors, changeId: draft.revert(entry, title) };
}

/** A source, or a build file that an upgrade edited. */
function isCompiled(draft: Draft, { path, before, after }: FileChange): boolean {
  return isJava(path) || (before !== null && after !== null && draft.isBuildInput(path));
}

async function errorsAddedBy(draft: Draft, files: FileChange[]): Promise<Problem[]> {
  const before = await buildErrorsOf(draft);
  try {
    await draft.stage(new Map(files.filter((file) => isCompiled(draft, file)).map(({ path, after }) => [path, after])));
  } catch (error) {
    if (!(error instanceof Uncompilable)) throw error;
    draft.warn("not_compiled", error.message);
    return [];
  }
  return compareProblems(before, await buildErrorsOf(draft)).added;
}
