import { count } from "../../base/words.js";
import type { FileSummary } from "./diff.js";

/** The edits of each file, by folder, in about `room` bytes. If not all fit, those with the most edits are named. */
export function summaryText(files: FileSummary[], room: number): string {
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
  const entry = ({ path, edits, fate }: FileSummary): string =>
    `${path.slice(folderOf(path).length)} ${edits}${fate ? ` (${fate})` : ""}`;
  const [shown, folders] = [new Set<FileSummary>(), new Set<string>()];
  let left = room;
  for (const file of files.toSorted((a, b) => b.edits - a.edits)) {
    left -= Buffer.byteLength(entry(file) + (folders.has(folderOf(file.path)) ? "" : folderOf(file.path))) + 3;
    if (left < 0) break;
    shown.add(file);
    folders.add(folderOf(file.path));
  }
  const lines = [...folders].sort().map((folder) => {
    const within = files.filter((file) => shown.has(file) && folderOf(file.path) === folder);
    return `${folder || "./"}: ${within.map(entry).join(", ")}`;
  });
  const rest = files.filter((file) => !shown.has(file));
  const edits = rest.reduce((sum, file) => sum + file.edits, 0);
  const more = rest.length > 0 ? [`and ${count(edits, "edit")} in ${count(rest.length, "more file")}`] : [];
  return ["Edits by file:", ...lines, ...more].join("\n");
}
