import { posix } from "node:path";
import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import { guardPath } from "../../../files/path-guard.js";
import type { Draft } from "../../../session/draft.js";
import { requirePackageName } from "../../symbols/identifiers.js";
import { nameSpan, outlineOf, type Declared } from "../../symbols/source.js";
import { lastSegment, qualifierOf } from "../../symbols/symbol-name.js";
import { dropImportsOfEmptied, importFormerNeighbours } from "../engine/imports.js";
import { packagesOf } from "../engine/packages.js";
import { ask, indentLike, selection } from "../engine/requests.js";
import type { Rewrite } from "../engine/rewrite.js";

/** Moves a type with its file, and gives its new package. A nested type first gets a file of its own. */
export async function moveType(rewrite: Rewrite, type: Declared, to: string): Promise<string> {
  const { draft } = rewrite;
  const { name, parent } = type.declaration;
  const { packageName: home, types } = outlineOf(type.document);
  const { packageName, folder } = destinationOf(draft, type, to);
  let { path } = type.document;
  if (parent) {
    await indentLike(draft, type.document);
    const params = { moveKind: "moveTypeToNewFile", params: selection(nameSpan(type)) };
    rewrite.take((await ask(draft, "move", params, `jdtls cannot move ${name}.`)).edit);
    await rewrite.stage();
    path = posix.join(posix.dirname(path), `${name}.java`);
  } else if (folder === posix.dirname(path)) {
    throw new Failure("refused", `${name} is already in ${packageName}.`);
  } else if (types.length > 1) {
    const others = types.map((each) => each.name).filter((other) => other !== name);
    draft.warn("side_effect", `${some(others)} will move too, being in the same file.`);
  }
  const destination = posix.join(folder, posix.basename(path));
  if (destination !== path) {
    if (draft.bytes(destination)) throw new Failure("refused", `${destination} already exists.`);
    // jdtls moves only into a folder that exists.
    const placeholder = posix.join(folder, "java-lsp-mcp.placeholder");
    await draft.stageForJdtls(new Map([[placeholder, Buffer.alloc(0)]]));
    const uris = { sourceUris: [draft.uriOf(path)], destination: draft.uriOf(folder) };
    const params = { moveKind: "moveResource", ...uris, updateReferences: true };
    rewrite.take((await ask(draft, "move", params, `jdtls cannot move ${name}.`)).edit);
    await draft.stageForJdtls(new Map([[placeholder, null]]));
    if (packageName !== home) {
      dropImportsOfEmptied(rewrite, home, path);
      await importFormerNeighbours(rewrite, destination, home);
    }
  }
  return packageName;
}

/**
 * If `to` is a package, the type stays in its source root. If it is a folder, it may be in another root, such as
 * another module's.
 */
function destinationOf(draft: Draft, type: Declared, to: string): { packageName: string; folder: string } {
  const { project } = draft;
  if (/[\\/]/.test(to)) {
    const folder = guardPath(draft.root, to);
    const root = project.sourceRootOf(`${folder}/${type.declaration.name}.java`);
    if (root === undefined) throw new Failure("invalid_arguments", `to: ${to} is outside every source root.`);
    const packageName = posix
      .relative(posix.join(draft.root, root), posix.join(draft.root, folder))
      .replaceAll("/", ".");
    requirePackageName("to", packageName);
    return { packageName, folder };
  }
  const packageName = lastSegment(to) === type.declaration.name ? qualifierOf(to) : to;
  requirePackageName("to", packageName);
  if (/^\p{Lu}/u.test(lastSegment(packageName)) && !packagesOf(draft).has(packageName)) {
    throw new Failure(
      "symbol_not_found",
      `${to} is no type of this project. For a new package, use a lower-case name.`,
    );
  }
  const inTree = posix.join(draft.root, project.sourceRootOf(type.document.path)!, packageName.replaceAll(".", "/"));
  guardPath(draft.root, inTree);
  return { packageName, folder: posix.relative(draft.root, inTree) };
}
