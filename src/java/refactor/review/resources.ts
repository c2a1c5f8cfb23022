// Checks that calls of `getResource` still find their files. A relative name is resolved against the package of the
// class that is asked, so a class that moves alone loses its resources. An absolute name loses a file that moves.
import { posix } from "node:path";
import { groupBy } from "../../../base/collections.js";
import { isJava } from "../../../files/exclusions.js";
import { isString } from "../../conventions/annotations.js";
import type { Clue, Codebase } from "../../conventions/codebase.js";
import { placeText, tokensOf } from "../../symbols/identifiers.js";
import { symbolOf } from "../../symbols/naming.js";
import { outlineOf, type Declared } from "../../symbols/source.js";
import { enclosing, isType, lineage } from "../../syntax/declaration.js";
import type { Sides } from "./sides.js";

interface ResourceLookup {
  path: string;
  place: string;
  /** Its path on the class path. For a name that is computed, the folder that it starts from, with a slash. */
  resource: string;
  /** The class whose package it starts from. */
  anchor?: Declared;
}

const readsResources: Clue = (text) => text.includes("getResource");

function lookupsIn(code: Codebase): ResourceLookup[] {
  return code.documentsWith(readsResources).flatMap((document) => {
    const { texts, starts } = tokensOf(document);
    return texts.flatMap((text, at): ResourceLookup[] => {
      if (!/^getResource(s|AsStream)?$/.test(text) || texts[at - 1] !== "." || texts[at + 1] !== "(") return [];
      const start = starts[at]!;
      const where = { path: document.path, place: placeText({ document, start, end: start }) };
      const given = isString(texts[at + 2]) ? texts[at + 2]!.slice(1, -1) : "";
      const name = given && texts[at + 3] === ")" ? given : given.replace(/[^/]*$/, "");
      const isOfOwnClass = texts[at - 4] === "getClass" && (texts[at - 5] !== "." || texts[at - 6] === "this");
      if (name.startsWith("/") || (texts[at - 2] !== "class" && !isOfOwnClass))
        return name ? [{ ...where, resource: name.replace(/^(classpath:)?\/?/, "") }] : [];
      const around = lineage(enclosing(outlineOf(document), start)).find(isType);
      const anchors = isOfOwnClass
        ? around
          ? code.withSubtypes({ document, declaration: around })
          : []
        : code.typesMeant(document, texts[at - 4]!);
      return anchors
        .filter(({ declaration }) => !isOfOwnClass || !declaration.modifiers.includes("abstract"))
        .map((anchor) => {
          const folder = outlineOf(anchor.document).packageName.replaceAll(".", "/");
          return { ...where, anchor, resource: posix.join("/", folder, name || "/").slice(1) };
        });
    });
  });
}

export function resourceHazards(
  { steps, before, after, types }: Sides,
  filesBelow: (folder: string) => string[],
): string[] {
  const moves = steps.filter(({ from, to }) => from && to && from !== to);
  if (moves.length === 0 && steps.every(({ from }) => from)) return [];
  const { project, files } = before.view;
  const isAt = (path: string, resource: string): boolean =>
    !isJava(path) &&
    (resource.endsWith("/") ? `/${path}`.includes(`/${resource}`) : `/${path}`.endsWith(`/${resource}`));
  /** A resource is known by the path that its file had, so one that moves along stays the same. */
  const identity = (resource: string, side: "from" | "to"): string =>
    moves.find((move) => isAt(move[side]!, resource))?.from ?? resource;
  const exists = (folder: string): boolean =>
    [...files.keys()].some((path) => isAt(path, folder)) ||
    project.sourceRoots
      .flatMap((root) => [root, root.replace(/(?<=^|\/)java$/, "resources")])
      .some((root) => filesBelow(posix.join(root, folder)).some((path) => !isJava(path)));
  const tally = (lookups: ResourceLookup[], side: "from" | "to"): Map<string, ResourceLookup[]> =>
    groupBy(lookups, ({ resource }) => identity(resource, side));
  const isDeleted = ({ path, anchor }: ResourceLookup): boolean =>
    steps.some(({ from, to }) => from === path && !to) ||
    types.some(({ before: old, after: now }) => !now && anchor && symbolOf(old!) === symbolOf(anchor));
  const kept = tally(lookupsIn(after), "to");
  const isMoved = ({ anchor }: ResourceLookup): boolean => moves.some(({ from }) => from === anchor?.document.path);
  return [
    ...tally(
      lookupsIn(before).filter((lookup) => !isDeleted(lookup)),
      "from",
    ),
  ].flatMap(([key, lookups]) => {
    const { place, resource } = lookups.find(isMoved) ?? lookups[0]!;
    const isFolder = resource.endsWith("/");
    if (lookups.length <= (kept.get(key)?.length ?? 0) || (isFolder && !exists(resource))) return [];
    return `getResource at ${place} would no longer find ${isFolder ? "the files in " : ""}${resource}.`;
  });
}
