import { posix } from "node:path";
import iconv from "iconv-lite";
import { isJava } from "../../workspace/mirror/exclusions.js";
import { changedSinceHead, contentAtHead } from "../../workspace/git.js";
import type { View } from "../../workspace/view.js";
import { memberName } from "../symbols/naming.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { isType, type Declaration, type Outline } from "../syntax/declaration.js";
import { parseOutline } from "../syntax/parser.js";
import { tokenize } from "../syntax/tokens.js";

/** Where the search for tests starts. */
export interface Seeds {
  declared: Declared[];
  /** The names of types that no longer exist. */
  goneTypes: string[];
  /** Changed build files and resources. No reference leads from them to a test. */
  opaque: string[];
  /** Every changed file that can matter. */
  files: string[];
}

const buildInput =
  /(^|\/)(pom\.xml|[^/]*\.gradle(\.kts)?|gradle\.properties|[^/]*\.toml|[^/]*\.jar|(\.mvn|src|buildSrc)\/.*)$/;

/** The declarations whose code differs from git's HEAD. Comments and layout do not count. */
export async function uncommittedSeeds(view: View): Promise<Seeds> {
  const seeds: Seeds = { declared: [], goneTypes: [], opaque: [], files: [] };
  for (const path of await changedSinceHead(view.root)) {
    if (view.files.get(path)?.generated) continue;
    const isCode = isJava(path) && !posix.basename(path).endsWith("-info.java");
    if (isCode && view.files.has(path) && view.project.sourceRootOf(path) === undefined) continue;
    if (isCode) await addChanges(view, path, seeds);
    else if (buildInput.test(path) || view.project.sourceRootOf(path) !== undefined) seeds.opaque.push(path);
    else continue;
    seeds.files.push(path);
  }
  return seeds;
}

async function addChanges(view: View, path: string, seeds: Seeds): Promise<void> {
  const oldText = iconv.decode(
    (await contentAtHead(view.root, path)) ?? Buffer.alloc(0),
    view.project.encodingOf(path),
  );
  const oldOutline = parseOutline(oldText, posix.basename(path, ".java"));
  const before = fingerprints(oldText, oldOutline);
  const document = view.files.has(path) ? view.document(path) : undefined;
  const after = document ? fingerprints(document.text, outlineOf(document)) : new Map<string, Fingerprint>();
  for (const [key, { declaration }] of before) {
    if (after.has(key)) continue;
    if (isType(declaration)) seeds.goneTypes.push(declaration.name);
    // Calls of a removed member may now reach an overload or an inherited method.
    const owner = declaration.parent && after.get(keyOf(declaration.parent));
    if (owner && document) seeds.declared.push({ document, declaration: owner.declaration });
  }
  // An import that is only added or dropped changes nothing by itself, but one that is swapped for another does.
  const imports = (outline: Outline): Set<string> => new Set(outline.imports.map(({ name }) => name));
  const [oldImports, newImports] = [imports(oldOutline), imports(document ? outlineOf(document) : oldOutline)];
  const swapped = [...oldImports, ...newImports].filter((name) => oldImports.has(name) !== newImports.has(name));
  const names = swapped.map((name) => name.slice(name.lastIndexOf(".") + 1));
  for (const [key, { declaration, code }] of after) {
    const isRebound = names.some((name) => name === "*" || code.includes(name));
    if (isRebound || code.join(" ") !== before.get(key)?.code.join(" "))
      seeds.declared.push({ document: document!, declaration });
  }
}

interface Fingerprint {
  declaration: Declaration;
  code: string[];
}

function keyOf(declaration: Declaration): string {
  const { typeName, parent, kind } = declaration;
  const place =
    kind === "initializer" ? parent?.children.filter((each) => each.kind === kind).indexOf(declaration) : "";
  return typeName ?? `${parent?.typeName}#${memberName(declaration)}${place}`;
}

/** A member's tokens; for a type, those of its header and the order of its fields, in which they are initialized. */
function fingerprints(text: string, { types }: Outline): Map<string, Fingerprint> {
  const found = new Map<string, Fingerprint>();
  const visit = (declaration: Declaration): void => {
    const { start, headerEnd, end, children } = declaration;
    const own = tokenize(text.slice(start, isType(declaration) ? headerEnd : end)).texts;
    const members = isType(declaration) ? children : [];
    const order = members.filter(({ kind }) => kind === "field" || kind === "enumConstant").map(({ name }) => name);
    found.set(keyOf(declaration), { declaration, code: [...own, ...order] });
    members.forEach(visit);
  };
  types.forEach(visit);
  return found;
}
