import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { posix } from "node:path";
import { LRUCache } from "lru-cache";
import { groupBy } from "../base/collections.js";
import type { ClassFacts } from "./facts.js";
import { stampOf, type FileItem, type Layout } from "./layout.js";
import type { Programs } from "./programs.js";

/** The digest of a file that changed while it was looked at. It equals none, not even itself. */
export const unsteady = "unsteady";

export function shortHash(content: Buffer | string): string {
  return createHash("sha1").update(content).digest("base64url").slice(0, 12);
}

/** Digests of files and classes, kept while their stamps hold. */
export class Digests {
  private readonly hashes = new LRUCache<string, string>({ max: 200_000 });
  private readonly facts = new LRUCache<string, ClassFacts>({ max: 50_000 });

  constructor(private readonly programs: Pick<Programs, "digests">) {}

  /** `at` is where the item's content lies. */
  hashOf(item: FileItem, at = item.source): string {
    const key = `${item.stamp} ${item.rewrite?.key}`;
    const known = this.hashes.get(key);
    if (known) return known;
    const isIntact = (): boolean =>
      at !== item.source || stampOf(statSync(at, { throwIfNoEntry: false })) === item.stamp;
    if (!isIntact()) return unsteady;
    const content = readFileSync(at);
    const hash = shortHash(item.rewrite ? item.rewrite.apply(content, "") : content);
    if (!item.isYoung) this.hashes.set(key, hash);
    return isIntact() ? hash : unsteady;
  }

  /** For the class files at these paths of a layout. They are read in the copy at `base`, if there is one. */
  async of(layout: Layout, classFiles: string[], base?: string): Promise<Fingerprints> {
    const files = classFiles.flatMap((path) => {
      const item = layout.get(path);
      if (item?.kind !== "file") return [];
      const at = base === undefined ? item.source : posix.join(base, path);
      const hash = this.hashOf(item, at);
      return { path, at, hash, facts: this.facts.get(hash) };
    });
    const unknown = files.filter(({ facts }) => !facts);
    (await this.programs.digests(unknown.map(({ at }) => at))).forEach((facts, index) => {
      unknown[index]!.facts = facts;
      if (unknown[index]!.hash !== unsteady) this.facts.set(unknown[index]!.hash, facts);
    });
    return new Fingerprints(layout, new Map(files.map(({ path, facts }) => [path, facts!])), this);
  }
}

/** The state of all that tests can use, at one moment, by the names of a trace. */
export class Fingerprints {
  /** A multi-release jar has several classes of one name. */
  private readonly classes: Map<string, ClassFacts[]>;
  private children: Map<string, string[]> | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly byPath: Map<string, ClassFacts>,
    private readonly digests: Pick<Digests, "hashOf">,
  ) {
    this.classes = groupBy(byPath.values(), ({ name }) => name);
  }

  /** The classes that code or reflection reaches from a block or a class, without running any of theirs. */
  readonly implied = (name: string): string[] => {
    const [type, block] = typeAndBlock(name);
    const parts = (this.classes.get(type) ?? []).flatMap((facts) => (block ? facts.blocks[block] : facts.shape) ?? []);
    const named = [type, `${posix.dirname(type)}/package-info`, ...parts.flatMap(({ refs }) => refs)];
    return named.filter((each) => this.classes.has(each));
  };

  /** A class's blocks of code, by their names in a trace, with the method and the lines of each. */
  blocksOf(type: string): { name: string; method: string; lines: number[] }[] {
    const blocks = (this.classes.get(type) ?? []).flatMap((facts) => Object.entries(facts.blocks));
    return blocks.map(([key, { lines = [] }]) => ({ name: `${type}.${key}`, method: key, lines }));
  }

  digestOf(name: string): string {
    const [, kind, path = ""] = /^(file|stat|list|scan):(.*)$/s.exec(name) ?? [];
    if (!kind) {
      const [type, block] = typeAndBlock(name);
      return (this.classes.get(type) ?? []).map((facts) => (block ? facts.blocks[block] : facts.shape)?.digest).join();
    }
    if (kind === "scan" && this.byPath.has(path)) return this.byPath.get(path)!.shape.digest;
    const item = this.layout.get(this.real(path));
    if (item?.kind === "file" && kind !== "stat") return this.digests.hashOf(item);
    if (item?.kind !== "folder" || kind !== "list") return item?.kind ?? "none";
    this.children ??= groupBy(this.layout.keys(), (each) => posix.dirname(each));
    return shortHash((this.children.get(this.real(path)) ?? []).sort().join());
  }

  /** The file that a name's path is a copy of. */
  sourceOf(name: string): string | undefined {
    const item = this.layout.get(this.real(name.replace(/^\w+:/, "")));
    return item?.kind === "file" ? item.source : undefined;
  }

  /** The path with its links followed. The layout's links lead straight to what is no link. */
  private real(path: string): string {
    const folder = posix.dirname(path) === "." ? "." : this.real(posix.dirname(path));
    const within = posix.join(folder, posix.basename(path));
    const item = this.layout.get(within);
    return item?.kind === "link" ? posix.join(folder, item.target) : within;
  }
}

/** The parts of a trace's name for a class or a block. */
export function typeAndBlock(name: string): [string, string | undefined] {
  const dot = name.indexOf(".");
  return dot < 0 ? [name, undefined] : [name.slice(0, dot), name.slice(dot + 1)];
}
