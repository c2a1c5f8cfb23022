import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import { isJava } from "../../../files/exclusions.js";
import { guardPath } from "../../../files/path-guard.js";
import type { Rewrite } from "../engine/rewrite.js";

/**
 * Puts whole file texts into a change; null deletes a file. `seen` holds the sources that the texts were computed from.
 */
export function replaceFiles(
  rewrite: Rewrite,
  files: Record<string, string | null>,
  seen: ReadonlyMap<string, string>,
): void {
  const { draft } = rewrite;
  const edited = [...seen].flatMap(([path, text]) => (draft.bytes(path) && rewrite.text(path) === text ? [] : path));
  if (edited.length > 0) {
    const message = `${some(edited)} changed while the change was being worked out. Nothing was written.`;
    throw new Failure("conflict", message, { files: edited });
  }
  for (const [given, text] of Object.entries(files)) {
    const path = guardPath(draft.root, given);
    if (!isJava(path)) throw new Failure("refused", `${given} is not a .java file.`);
    if (text === null) rewrite.delete(draft.javaFile(given).path);
    else {
      if (!draft.bytes(path)) rewrite.create(path);
      rewrite.edit(path, [{ start: 0, end: rewrite.text(path).length, text }]);
    }
  }
}
