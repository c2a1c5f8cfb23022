import iconv from "iconv-lite";
import { LRUCache } from "lru-cache";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Failure } from "../base/errors.js";
import { limits } from "../base/limits.js";
import { Document, type DocumentInfo } from "./document.js";
import { isJava } from "./exclusions.js";
import type { Mirror, MirrorFiles } from "./mirror.js";
import { isTooDeep, tooDeep } from "./nesting.js";

const cachedCharacters = 12_000_000;

/** `uri` reads `jdt://contents/<jar or module>/<package>/<Type>.java?<handle>`. */
export function libraryInfo(uri: string): DocumentInfo {
  const [, library = "", ...rest] = new URL(uri).pathname.split("/").map(decodeURIComponent);
  const file = rest.pop()!.replace(/\.class$/, ".java");
  const path = [library, ...rest.flatMap((name) => name.split(".")).filter(Boolean), file].join("/");
  return { uri, path, library, publicUri: `java-source:${encodeURI(path)}` };
}

/** Reads source texts as jdtls sees them, and keeps the recent ones. */
export class Documents {
  constructor(
    private readonly root: string,
    private readonly mirror: Mirror,
    private readonly encodingOf: (path: string) => string,
    private readonly source: MirrorFiles = mirror,
    private readonly cache = new LRUCache<string, Document>({
      maxSize: cachedCharacters,
      sizeCalculation: (document) => document.text.length + 1,
    }),
  ) {}

  /** The documents of another state of the files. The two share those that have the same content. */
  of(source: MirrorFiles): Documents {
    return new Documents(this.root, this.mirror, this.encodingOf, source, this.cache);
  }

  /** Reads without keeping, for passes over every file. */
  text(path: string): string {
    const known = this.cache.peek(this.keyOf(path));
    return known?.text ?? iconv.decode(readFileSync(this.source.absolute(path)), this.encodingOf(path));
  }

  file(path: string): Document {
    const known = this.source.files.get(path);
    const cached = this.cache.get(this.keyOf(path));
    if (cached) return cached;
    const [copy, original] = [this.source.absolute(path), join(this.root, path)];
    // Annotation processors write into the mirror alone, and a file that is left out exists in the tree alone.
    const inMirror = known !== undefined || existsSync(copy);
    if (!inMirror && statSync(original).size > limits.javaFileBytes) {
      throw new Failure("limit_exceeded", `${path} is over the limit of ${limits.javaFileBytes / 2 ** 20} MB.`);
    }
    const info = { uri: this.mirror.uriOf(path), path, publicUri: pathToFileURL(original).href };
    const bytes = readFileSync(inMirror ? copy : original);
    if (isJava(path) && isTooDeep(bytes)) throw new Failure("limit_exceeded", `${path} ${tooDeep}.`);
    const text = iconv.decode(bytes, this.encodingOf(path));
    const document = new Document({ ...info, generated: known?.generated ?? inMirror }, text);
    if (known) this.cache.set(this.keyOf(path), document);
    return document;
  }

  async library(uri: string, fetchText: () => Promise<string>): Promise<Document> {
    const cached = this.cache.get(uri);
    if (cached) return cached;
    const document = new Document(libraryInfo(uri), await fetchText());
    this.cache.set(uri, document);
    return document;
  }

  forgetLibraries(): void {
    for (const [key, { library }] of [...this.cache.entries()]) if (library !== undefined) this.cache.delete(key);
  }

  private keyOf(path: string): string {
    return `${this.source.files.get(path)?.hash} ${path}`;
  }
}
