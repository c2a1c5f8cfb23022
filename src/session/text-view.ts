import type { LRUCache } from "lru-cache";
import { existsSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { Failure } from "../base/errors.js";
import { nearNames } from "../base/near-names.js";
import { Warnings, type Warning, type WarningCode } from "../base/warnings.js";
import { some } from "../base/words.js";
import type { OtherCode } from "../compile/other-code.js";
import type { Document } from "../files/document.js";
import type { Documents } from "../files/documents.js";
import { isJava } from "../files/exclusions.js";
import type { Mirror, MirrorFile } from "../files/mirror.js";
import { guardPath } from "../files/path-guard.js";
import type { Call } from "./state/call.js";
import type { DeclarationIndex } from "./state/declarations.js";

/** One state of the project's files, with what has been worked out from it. */
export interface FileState {
  readonly files: ReadonlyMap<string, Readonly<MirrorFile>>;
  readonly documents: Documents;
  readonly answers: LRUCache<string, object>;
}

export interface TextParts {
  config: { root: string };
  mirror: Mirror;
  declarations: DeclarationIndex;
}

/** An index that derives one short entry from each source, so that searches need not parse every file. */
export interface FileIndex {
  derive: (text: string) => string;
  /** The name of an index that is stored on disk, and so outlives the daemon. */
  storedAs?: string;
}

/**
 * How long a search may spend on adding sources to its index. After that it first checks the text for the clue, which
 * costs a twentieth as much.
 */
const indexingMs = 20;

const derived = new WeakMap<MirrorFile, Map<unknown, unknown>>();

/** The project's files as text, which is all that our own parser needs. Paths are relative to the root. */
export abstract class TextView {
  constructor(
    protected readonly parts: TextParts,
    readonly call: Call,
  ) {}

  /** The Java files that are compiled, sorted. */
  abstract get sources(): string[];

  /** Whether some generated sources may not exist yet. */
  abstract get lacksGenerated(): boolean;

  /** Whether jdtls compiles this document. For any other document, jdtls answers with empty lists. */
  abstract covers(document: Document): boolean;

  protected abstract get state(): FileState;

  /** The key of a file's text in the declaration index, if it has one. */
  protected abstract storeKeyOf(path: string): string | undefined;

  get root(): string {
    return this.parts.config.root;
  }

  /** Every mirrored file. */
  get files(): ReadonlyMap<string, Readonly<MirrorFile>> {
    return this.state.files;
  }

  /** The sources in Kotlin, Groovy and Scala, whether or not the build compiles them. */
  abstract get otherSources(): string[];

  /** What their compilers make of those, which may take a compile. Undefined if the build compiles none. */
  abstract otherCode(): Promise<OtherCode | undefined>;

  warn(code: WarningCode, message: string): void {
    this.call.warnings.add(code, message);
  }

  /** Keeps an answer, with its warnings, until any file changes. The answer must not be modified. */
  async cached<T>(key: string, compute: () => Promise<T>): Promise<T> {
    const { answers } = this.state;
    const known = answers.get(key) as { value: T; warnings: Warning[] } | undefined;
    if (known) {
      this.call.warnings.addAll(known.warnings);
      return known.value;
    }
    const before = new Warnings(this.call.warnings);
    const value = await compute();
    answers.set(key, { value, warnings: [...this.call.warnings].filter((each) => !before.has(each)) });
    return value;
  }

  /** Like `cached`, for a value that is computed synchronously. */
  remember<T extends object>(key: string, compute: () => T): T {
    const value = (this.state.answers.get(key) as T | undefined) ?? compute();
    this.state.answers.set(key, value);
    return value;
  }

  /** Keeps something small that `derive` works out from a mirrored file's text, until that file changes. */
  perFile<T>(path: string, derive: (text: string) => T): T {
    const file = this.files.get(path)!;
    const values = derived.get(file) ?? new Map<unknown, unknown>();
    if (!values.has(derive)) derived.set(file, values.set(derive, derive(this.text(path))));
    return values.get(derive) as T;
  }

  entryOf(index: FileIndex, path: string): string {
    const known = this.knownEntry(index, path);
    if (known !== undefined) return known;
    const [entry, key] = [this.perFile(path, index.derive), this.keyIn(index, path)];
    if (key !== undefined) this.parts.declarations.set(key, entry);
    return entry;
  }

  /**
   * The sources whose index entries satisfy `passes`. A source without an entry may be skipped if neither its text nor
   * its path matches `clue`.
   */
  sourcesWhere(index: FileIndex, clue: RegExp | undefined, passes: (entry: string, path: string) => boolean): string[] {
    let spentMs = 0;
    return this.sources.filter((path) => {
      const known = this.knownEntry(index, path);
      if (known !== undefined) return passes(known, path);
      if (clue && spentMs > indexingMs && !clue.test(path) && !clue.test(this.text(path))) return false;
      const began = performance.now();
      const entry = this.entryOf(index, path);
      spentMs += performance.now() - began;
      return passes(entry, path);
    });
  }

  private keyIn({ storedAs }: FileIndex, path: string): string | undefined {
    const key = storedAs && this.storeKeyOf(path);
    return key && `${storedAs} ${key}`;
  }

  private knownEntry(index: FileIndex, path: string): string | undefined {
    const file = this.files.get(path)!;
    const own = derived.get(file)?.get(index.derive) as string | undefined;
    const key = own === undefined ? this.keyIn(index, path) : undefined;
    const stored = key === undefined ? undefined : this.parts.declarations.get(key);
    if (stored !== undefined)
      derived.set(file, (derived.get(file) ?? new Map<unknown, unknown>()).set(index.derive, stored));
    return own ?? stored;
  }

  /** A mirrored file's text, without keeping it. */
  text(path: string): string {
    return this.state.documents.text(path);
  }

  document(path: string): Document {
    return this.state.documents.file(path);
  }

  uriOf(path: string): string {
    return this.parts.mirror.uriOf(path);
  }

  /** Undefined for a library's URI. */
  pathOf(uri: string): string | undefined {
    return uri.startsWith("file:") ? this.parts.mirror.pathOf(uri) : undefined;
  }

  /** Rewrites the mirror's paths in jdtls's text to the user's. */
  translate(text: string): string {
    return this.parts.mirror.translate(text);
  }

  /** Checks a caller's path to an existing file or folder, and makes it relative to the root, which is "". */
  existingPath(given: string): string {
    const path = guardPath(this.root, given);
    if (existsSync(join(this.root, path)) || existsSync(this.parts.mirror.absolute(path))) return path;
    const paths = [...this.files.keys()];
    const [name] = nearNames(
      posix.basename(path),
      paths.map((other) => posix.basename(other)),
    );
    const near = paths.filter((other) => posix.basename(other) === name).sort();
    throw new Failure("file_not_found", `${given} does not exist.${near.length ? ` Did you mean ${some(near)}?` : ""}`);
  }

  /** Checks the path of the Java file that a caller names, and reads the file. */
  javaFile(given: string): Document {
    const path = this.existingPath(given);
    if (!isJava(path) || statSync(join(this.root, path), { throwIfNoEntry: false })?.isFile() === false) {
      throw new Failure("invalid_arguments", `${given} is not a .java file.`);
    }
    return this.document(path);
  }

  requireCovered(document: Document): void {
    if (this.covers(document) || this.otherSources.includes(document.path)) return;
    const message = `${document.path} is outside every source root, so it is not compiled. java_status lists the roots.`;
    throw new Failure("file_not_covered", message);
  }
}
