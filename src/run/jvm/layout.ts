import type { Stats } from "node:fs";
import { hashOf } from "../../base/hash.js";
import { versionOf, type FileVersion, type Stamp } from "../../files/stamp.js";

/** `source` is empty for a file that has `content`. */
export interface FileItem extends FileVersion {
  kind: "file";
  /** For one of the user's files under the root, its path from there. */
  path?: string;
  /** For a file that exists only in copies. */
  content?: Buffer;
  /**
   * The folder of the copy in which a build tool made the content. In another copy, that path is replaced in the
   * content.
   */
  madeIn?: string;
  /** Git ignores it. Such a file may be large, so all copies link to one. */
  isShared?: boolean;
  /** It may hold a secret, so it is removed when the run ends. */
  isTemporary?: boolean;
}

export type Item = FileItem | { kind: "folder" } | { kind: "link"; target: string };

/** What a run's copy holds, by relative path with forward slashes. A folder comes before what is in it. */
export type CopyLayout = Map<string, Item>;

export function fileItem(source: string, stats: Stats | Stamp): FileItem {
  return { kind: "file", ...versionOf(source, stats) };
}

/** The stamp is the same in whichever copy the content was made. */
export function contentItem(content: Buffer, madeIn?: string): FileItem {
  const neutral = madeIn === undefined ? content : relocated(content, madeIn, "");
  return { kind: "file", source: "", stamp: hashOf(neutral), isYoung: false, content, madeIn };
}

/**
 * Replaces one copy's folder by another's in a file's content. All copies have paths of the same length, so a binary
 * file stays valid.
 */
export function relocated(content: Buffer, from: string, to: string): Buffer {
  const bytesOf = (text: string | Buffer): string => Buffer.from(text).toString("latin1");
  return Buffer.from(
    bytesOf(content).replaceAll(bytesOf(from), () => bytesOf(to)),
    "latin1",
  );
}

/** Adds an item to the layout, with the folders above it. */
export function place(layout: CopyLayout, path: string, item: Item): void {
  const folder = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
  if (folder && layout.get(folder)?.kind !== "folder") place(layout, folder, { kind: "folder" });
  layout.set(path, item);
}
