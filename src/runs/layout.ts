import type { Stats } from "node:fs";

export interface FileItem {
  kind: "file";
  source: string;
  stamp: string;
  /** It changed so lately that another edit could leave the same stamp. */
  isYoung: boolean;
  /** What the build does to it on the way, with a key that changes when that does. `base` is the copy's folder. */
  rewrite?: { key: string; apply: (content: Buffer, base: string) => Buffer };
}

export type Item = FileItem | { kind: "folder" } | { kind: "link"; target: string };

/** What a run's copy holds, by relative path with forward slashes. A folder comes before what is in it. */
export type Layout = Map<string, Item>;

export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.mode}` : "";
}

export function fileItem(source: string, stats: Stats): FileItem {
  const tickMs = stats.ctimeMs % 10 === 0 ? 2500 : 20;
  return { kind: "file", source, stamp: stampOf(stats), isYoung: Date.now() - stats.ctimeMs < tickMs };
}

/** Adds the folders above it too. */
export function place(layout: Layout, path: string, item: Item): void {
  const folder = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
  if (folder && layout.get(folder)?.kind !== "folder") place(layout, folder, { kind: "folder" });
  layout.set(path, item);
}
