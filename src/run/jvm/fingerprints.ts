import { LRUCache } from "lru-cache";
import { statSync } from "node:fs";
import { posix } from "node:path";
import { groupBy, remembered } from "../../base/collections.js";
import { hashOf } from "../../base/hash.js";
import { hashOfVersion } from "../../files/stamp.js";
import type { ClassFacts, Part } from "./facts.js";
import type { CopyLayout, FileItem } from "./layout.js";
import type { Programs } from "./programs.js";

/**
 * The digest of a file that changed while it was read. Callers treat it as different from every digest, even itself.
 */
export const unsteady = "unsteady";

/** The variables of a process. */
export type Environment = Record<string, string | undefined>;

/** Digests of all of a project's files, by their paths from the root. */
export interface ProjectDigests {
  /** For each Java file, a digest of the classes that it compiles to. */
  code: Map<string, string>;
  files: Map<string, string>;
}

/** In a snapshot, a larger file is known by its size and times, so that no data set is read for it. */
const largestHashedBytes = 2 ** 20;

/** A shell sets these anew for each command. */
export const shellVariables = new Set(["_", "PWD", "OLDPWD", "SHLVL"]);

export function shortHash(content: Buffer | string): string {
  return hashOf(content).slice(0, 12);
}

/** `at` is where the item's content lies. */
function digestOfFile(item: FileItem, at = item.source): string {
  return item.content ? item.stamp : (hashOfVersion(item, at)?.slice(0, 12) ?? unsteady);
}

/** Makes fingerprints, and keeps the digests of each class by the content of its file. */
export class Digests {
  private readonly facts = new LRUCache<string, ClassFacts>({ maxSize: 50_000, sizeCalculation: () => 1 });

  constructor(private readonly programs: Pick<Programs, "digests">) {}

  /** The fingerprints for the class files at these paths of a layout. They are read in the copy at `base`, if given. */
  async of(layout: CopyLayout, classFiles: string[], env: Environment, base?: string): Promise<Fingerprints> {
    const files = classFiles.flatMap((path) => {
      const item = layout.get(path);
      if (item?.kind !== "file") return [];
      const at = base === undefined ? item.source : posix.join(base, path);
      const hash = digestOfFile(item, at);
      return { path, at, hash, facts: this.facts.get(hash) };
    });
    const unknown = files.filter(({ facts }) => !facts);
    (await this.programs.digests(unknown.map(({ at }) => at))).forEach((facts, index) => {
      unknown[index]!.facts = facts;
      if (unknown[index]!.hash !== unsteady) this.facts.set(unknown[index]!.hash, facts);
    });
    return new Fingerprints(layout, new Map(files.map(({ path, facts }) => [path, facts!])), env);
  }
}

/**
 * Digests of all that tests can use, at one moment. They are looked up by the names in a trace, which is the record of
 * the classes, blocks of code, files and variables that a test used.
 */
export class Fingerprints {
  /** A multi-release jar has several classes of one name. */
  private readonly classes: Map<string, ClassFacts[]>;
  private readonly impliedByName = new Map<string, string[]>();
  private children: Map<string, string[]> | undefined;

  constructor(
    private readonly layout: CopyLayout,
    private readonly byPath: Map<string, ClassFacts>,
    private readonly env: Environment,
  ) {
    this.classes = groupBy(byPath.values(), ({ name }) => name);
  }

  /**
   * What else a test depends on when its trace has this name: the classes that a block or a class refers to, whose own
   * code need not have run, and the libraries that it names.
   */
  implied(name: string): string[] {
    return remembered(this.impliedByName, name, () => [...new Set(this.findImplied(name))]);
  }

  private findImplied(name: string): string[] {
    const [, defined, checksum] = /^#defined (\S+) (\d+)$/.exec(name) ?? [];
    if (defined) {
      // If a framework rewrote the class, the numbers of its probes are not those of javac's blocks.
      const isAsCompiled = this.classes.get(defined)?.some((facts) => facts.checksum === Number(checksum));
      return isAsCompiled ? [] : this.blocksOf(defined).map((block) => block.name);
    }
    const [type] = typeAndBlock(name);
    const refs = this.partsOf(name).flatMap((part) => part.refs);
    const libraries = refs.flatMap((each) =>
      this.classes.has(each) ? [] : `#library ${each.split("/", 2).join("/")}`,
    );
    const named = [type, `${posix.dirname(type)}/package-info`, ...refs];
    return [...named.filter((each) => this.classes.has(each)), ...libraries];
  }

  /** Whether a name is the first block of a method that runs on an object, other than a constructor. */
  needsInstance(name: string): boolean {
    return this.partsOf(name).some((part) => part.needsInstance);
  }

  /** A class's blocks of code, by their names in a trace, with the method and the lines of each. */
  blocksOf(type: string): { name: string; method: string; lines: number[] }[] {
    const blocks = (this.classes.get(type) ?? []).flatMap((facts) => Object.entries(facts.blocks));
    return blocks.map(([key, { lines = [] }]) => ({ name: `${type}.${key}`, method: key, lines }));
  }

  digestOf(name: string): string {
    const [, kind, path = ""] = /^(file|stat|list|scan|env):(.*)$/s.exec(name) ?? [];
    if (!kind)
      return this.partsOf(name)
        .map(({ digest }) => digest)
        .join();
    if (kind === "env") return this.digestOfVariable(path);
    if (kind === "scan" && this.byPath.has(path)) return this.byPath.get(path)!.shape.digest;
    const item = this.layout.get(this.real(path));
    if (item?.kind === "file" && kind !== "stat") return digestOfFile(item);
    if (item?.kind !== "folder" || kind !== "list") return item?.kind ?? "none";
    this.children ??= groupBy(this.layout.keys(), (each) => posix.dirname(each));
    return shortHash((this.children.get(this.real(path)) ?? []).sort().join());
  }

  /** The file that a name's path is a copy of. */
  sourceOf(name: string): string | undefined {
    const item = this.layout.get(this.real(name.replace(/^\w+:/, "")));
    return item?.kind === "file" && !item.content ? item.source : undefined;
  }

  /** `classes` are those that these fingerprints were made for. */
  snapshot(classes: { path: string; source: string }[]): ProjectDigests {
    const code = new Map<string, string>();
    for (const [source, own] of groupBy(classes, (each) => each.source)) {
      const parts = own
        .flatMap(({ path }) => this.byPath.get(path) ?? [])
        .flatMap(({ shape, blocks }) => [shape, ...Object.values(blocks)]);
      code.set(
        source,
        shortHash(
          parts
            .map(({ digest }) => digest)
            .sort()
            .join(),
        ),
      );
    }
    const files = new Map<string, string>();
    for (const item of this.layout.values()) {
      if (item.kind === "file" && item.path !== undefined) files.set(item.path, this.digestInSnapshot(item));
    }
    return { code, files };
  }

  private digestInSnapshot(item: FileItem): string {
    try {
      return statSync(item.source).size > largestHashedBytes ? item.stamp : digestOfFile(item);
    } catch {
      // The file is gone or unreadable, so no test can have read it.
      return item.stamp;
    }
  }

  /** An empty name stands for the whole environment. */
  private digestOfVariable(name: string): string {
    const isMeant = (each: string): boolean => {
      if (name === "") return !shellVariables.has(each);
      return process.platform === "win32" ? each.toUpperCase() === name.toUpperCase() : each === name;
    };
    const variables = Object.entries(this.env).filter(([each, value]) => value !== undefined && isMeant(each));
    return shortHash(JSON.stringify(variables.sort()));
  }

  private partsOf(name: string): Part[] {
    const [type, block] = typeAndBlock(name);
    return (this.classes.get(type) ?? []).flatMap((facts) => (block ? facts.blocks[block] : facts.shape) ?? []);
  }

  /** The path with its links followed. A link in a layout never points to another link. */
  private real(path: string): string {
    const folder = posix.dirname(path) === "." ? "." : this.real(posix.dirname(path));
    const within = posix.join(folder, posix.basename(path));
    const item = this.layout.get(within);
    return item?.kind === "link" ? posix.join(folder, item.target) : within;
  }
}

/** The paths at which two maps of digests differ. */
export function differingPaths(before: Map<string, string>, now: Map<string, string>): string[] {
  const paths = [...new Set([...before.keys(), ...now.keys()])];
  return paths.filter((path) => before.get(path) !== now.get(path) || now.get(path) === unsteady);
}

/** The parts of a trace's name for a class or a block. */
export function typeAndBlock(name: string): [string, string | undefined] {
  const dot = name.indexOf(".");
  return dot < 0 ? [name, undefined] : [name.slice(0, dot), name.slice(dot + 1)];
}
