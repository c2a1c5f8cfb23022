import { LRUCache } from "lru-cache";
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { join, posix } from "node:path";
import { remembered } from "../base/collections.js";
import { lastingStampOf, statOrNothing } from "../files/stamp.js";
import { filesOn, setsOn, type SourceSet } from "./source-set.js";

export const servicesFolder = "META-INF/services";
const processorService = `${servicesFolder}/javax.annotation.processing.Processor`;

/** Lombok changes the classes that it is in, and other processors write files. */
export type ProcessorKind = "lombok" | "generator" | "none";

const known = new LRUCache<string, ProcessorKind>({ max: 10_000 });

/** The kind of processor that a jar or folder offers, according to its META-INF/services entry. */
export function processorKindOf(path: string): ProcessorKind {
  const stats = statOrNothing(path);
  if (!stats?.isFile()) return existsSync(join(path, processorService)) ? "generator" : "none";
  return remembered(known, `${lastingStampOf(stats)} ${path}`, () => {
    const names = directoryOf(path, stats.size);
    return !names.includes(processorService) ? "none" : names.includes("lombok/launch/") ? "lombok" : "generator";
  });
}

/**
 * The source sets of the same build whose code takes part in the annotation processing of this one. All on a processor
 * path do. On a class path it is those that offer a processor, or a service to a processor from a jar.
 */
export function ownProcessorsOf(files: ReadonlyMap<string, unknown>, user: SourceSet, sets: SourceSet[]): string[] {
  const { options, processorPath, classPath } = user;
  const named = options.includes("-proc:none") ? [] : setsOn(processorPath);
  if (processorPath !== classPath) return named;
  return named.filter((id) => {
    const folders = sets.find((set) => set.id === id)!.resources;
    const services = (): string[] =>
      [...files.keys()]
        .filter((path) => folders.some((folder) => path.startsWith(`${folder}/${servicesFolder}/`)))
        .map((path) => posix.basename(path));
    return folders.some((folder) => files.has(`${folder}/${processorService}`)) || servesProcessor(user, services);
  });
}

/**
 * Whether one of the services plugs into a processor from a jar, as a naming strategy does into MapStruct. Its interface
 * may lie in another jar than the processor, so the first two names of the packages are compared.
 */
export function servesProcessor({ processorPath }: SourceSet, services: () => string[]): boolean {
  const generators = filesOn(processorPath).filter((jar) => processorKindOf(jar) === "generator");
  if (generators.length === 0) return false;
  const prefixes = services().map((service) => `${service.split(".", 2).join("/")}/`);
  return (prefixes.length === 0 ? [] : generators).some((jar) => {
    const stats = statOrNothing(jar);
    const names = stats?.isFile() ? directoryOf(jar, stats.size) : Buffer.alloc(0);
    return prefixes.some((prefix) => names.includes(prefix));
  });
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
