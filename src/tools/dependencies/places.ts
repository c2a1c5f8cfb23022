import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as z from "zod";
import { groupBy } from "../../base/collections.js";
import { count } from "../../base/words.js";
import type { Place } from "../../java/dependencies/uses.js";
import { locatedData, type locatedShape } from "../kit/shapes.js";

export function placeData(root: string, { path, at, length }: Place): z.input<typeof locatedShape> {
  const end = { line: at.line, character: at.character + length };
  return locatedData({ path, uri: pathToFileURL(join(root, path)).href, range: { start: at, end } });
}

/** `src/p/A.java:3,7 B.java:2`, in about `room` bytes. A file in the folder of the one before goes by its name. */
export function placesText(places: Place[], room: number): string {
  const files = [...groupBy(places, ({ path }) => path)];
  const parts: string[] = [];
  let [left, folder] = [room, ""];
  for (const [path, own] of files) {
    const name = path.slice(path.lastIndexOf("/") + 1);
    const part = `${path === folder + name ? name : path}:${[...new Set(own.map(({ at }) => at.line + 1))].join()}`;
    if ((left -= part.length + 1) < 0 && parts.length > 0) break;
    parts.push(part);
    folder = path.slice(0, -name.length);
  }
  const rest = files.length - parts.length;
  return [...parts, ...(rest > 0 ? [`and ${count(rest, "more file")}`] : [])].join(" ");
}
