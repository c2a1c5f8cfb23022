import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { statOrNothing } from "../mirror/stamp.js";
import { setsOn, type SourceSet } from "./source-set.js";

const processorService = "META-INF/services/javax.annotation.processing.Processor";

/** Lombok changes the classes that it is in, and other processors write files. */
export type ProcessorKind = "lombok" | "generator" | "none";

const known = new LRUCache<string, ProcessorKind>({ max: 10_000 });

/** What a jar or folder offers, by its service entry. */
export function processorKindOf(path: string): ProcessorKind {
  const stats = statOrNothing(path);
  if (!stats?.isFile()) return existsSync(join(path, processorService)) ? "generator" : "none";
  const key = `${stats.mtimeMs} ${stats.size} ${path}`;
  if (!known.has(key)) {
    const names = directoryOf(path, stats.size);
    known.set(
      key,
      !names.includes(processorService) ? "none" : names.includes("lombok/launch/") ? "lombok" : "generator",
    );
  }
  return known.get(key)!;
}

/** The source sets of the same build that offer a processor to this one. A processor may have written their entry. */
export function ownProcessorsOf(
  files: ReadonlyMap<string, unknown>,
  { options, processorPath, classPath }: SourceSet,
  sets: SourceSet[],
): string[] {
  const named = options.includes("-proc:none") ? [] : setsOn(processorPath);
  const offersOne = (id: string): boolean =>
    sets.find((set) => set.id === id)!.resources.some((folder) => files.has(`${folder}/${processorService}`));
  const offering = named.filter(offersOne);
  return offering.length > 0 || processorPath === classPath ? offering : named;
}

/** A zip file's list of its entries, which holds their names as plain text. The last record gives its length. */
function directoryOf(path: string, size: number): Buffer {
  const file = openSync(path, "r");
  const tail = (wanted: number): Buffer => {
    const bytes = Buffer.alloc(Math.min(wanted, size));
    readSync(file, bytes, 0, bytes.length, size - bytes.length);
    return bytes;
  };
  try {
    const end = tail(2 ** 16 + 22);
    const at = end.lastIndexOf("PK\x05\x06", -22, "latin1");
    return at < 0 ? Buffer.alloc(0) : tail(end.readUInt32LE(at + 12) + end.length);
  } finally {
    closeSync(file);
  }
}
