// The workspace's declarations with their code, which is read on demand. Asking for one that has not been read notes
// its name. `settle` then reads the noted names and repeats the work, a few calls deep.
import type { Resolver } from "../../session/resolver.js";
import { declaredNamed } from "../symbols/declared-names.js";
import type { Declaration } from "../syntax/declaration.js";
import { isClass, membersOf, readCode, within, type Code, type Identify, type Referent } from "./code.js";

/** How far calls are followed, and through how many files in one step. Beyond that, code may do anything. */
const depth = 7;
const breadth = 80;

/** Where code comes from: the workspace, or recorded trees in a test. */
export interface CodeSource {
  /** The files that declare a type or member of this name. */
  filesDeclaring(name: string): string[];
  /** The types in these files, with at least the bodies of the methods that have these names. */
  read(paths: string[], names: Set<string>): Promise<Code[]>;
}

export function workspaceCode(view: Resolver): CodeSource {
  return {
    filesDeclaring: (name) =>
      (["members", "types"] as const).flatMap((group) =>
        declaredNamed(view, group, name).map(({ document }) => document.path),
      ),
    read: (paths, names) => {
      const isWanted = ({ name, children }: Declaration): boolean => names.has(name) || children.some(isWanted);
      const present = paths.filter((path) => view.files.has(path));
      return readCode(view, present, (_, declaration) => isWanted(declaration), true);
    },
  };
}

/** The source holds the code after a change. This says what has become of a declaration that code before it names. */
export type Follow = (referent: Referent) => { now: Referent; gone?: Code };

export class Declarations {
  /** Counts the times that more was read, so that what was worked out from less can be dropped. */
  revision = 0;
  /** Counts the requests for declarations that a later round will read. */
  misses = 0;
  private isLastRound = false;
  private readonly byId = new Map<string, Code>();
  private readonly byName = new Map<string, Code[]>();
  private readonly studied = new Set<string>();
  private readonly tooCommon = new Set<string>();
  private readonly missed = new Map<string, Pick<Referent, "name" | "path">>();

  constructor(
    private readonly source: CodeSource,
    readonly identify: Identify,
    private readonly follow: Follow = (now) => ({ now }),
  ) {}

  /** Runs `work` again after reading the declarations that it missed, until it misses none or `isDone`. */
  async settle<T>(work: () => T | Promise<T>, isDone: (result: T) => boolean): Promise<T> {
    for (let round = 0; ; round++) {
      this.missed.clear();
      this.revision++;
      this.isLastRound = round === depth;
      const result = await work();
      if (isDone(result) || this.isLastRound || !(await this.study())) return result;
    }
  }

  /** Whether a declaration of the workspace has been looked for. Those inside a method never are. */
  isRead(referent: Referent): boolean {
    const { now, gone } = this.follow(referent);
    return gone !== undefined || (now.start === undefined && now.path !== undefined && this.knows(now));
  }

  /** A workspace member with its code. Undefined if it has not been read, or if nobody wrote it. */
  of(referent: Referent): Code | undefined {
    if (!this.isRead(referent)) return undefined;
    return this.follow(referent).gone ?? this.byId.get(this.identify(referent));
  }

  /** All declarations of a name, or undefined until they have been read. */
  named(name: string): Code[] | undefined {
    return this.knows({ name, path: undefined }) ? (this.byName.get(name) ?? []) : undefined;
  }

  /** The methods that have the name of this one, before or after a change, or undefined until they have been read. */
  namesakesOf(method: Referent): Code[] | undefined {
    return this.named(this.follow(method).now.name)?.filter(({ kind }) => kind === "MethodDeclaration");
  }

  overridersOf(method: Referent): Code[] | undefined {
    const id = this.identify(method);
    return this.namesakesOf(method)?.filter(({ referent }) => referent!.overrides.map(this.identify).includes(id));
  }

  /** Too many files declare this name to read them all. */
  isTooCommon(name: string): boolean {
    return this.tooCommon.has(name);
  }

  private knows({ name, path }: Pick<Referent, "name" | "path">): boolean {
    const key = `${name} ${path}`;
    if (!this.studied.has(key) && !this.tooCommon.has(name) && !this.isLastRound) {
      this.missed.set(key, { name, path });
      this.misses++;
    }
    return this.studied.has(key);
  }

  private async study(): Promise<boolean> {
    const [names, paths] = [new Set<string>(), new Set<string>()];
    const known = this.tooCommon.size;
    for (const [key, { name, path }] of this.missed) {
      // What Lombok adds stands in no outline, so the file that the binding names is read too.
      const holders = new Set([...this.source.filesDeclaring(name), ...(path === undefined ? [] : [path])]);
      if (holders.size > breadth) this.tooCommon.add(name);
      if (new Set([...paths, ...holders]).size > breadth) continue;
      names.add(name);
      this.studied.add(key).add(`${name} undefined`);
      for (const each of holders) paths.add(each);
    }
    for (const type of await this.source.read([...paths], names)) {
      for (const code of [type, ...within(type).filter(isClass).flatMap(membersOf)]) {
        const { referent } = code;
        if (!referent || !names.has(referent.name) || this.byId.has(this.identify(referent))) continue;
        this.byId.set(this.identify(referent), code);
        this.byName.set(referent.name, [...(this.byName.get(referent.name) ?? []), code]);
      }
    }
    return names.size > 0 || this.tooCommon.size > known;
  }
}
