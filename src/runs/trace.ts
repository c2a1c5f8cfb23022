import type { Used } from "./facts.js";

/** Stands for something that the probes cannot follow, such as another process. */
export const unknownUse = "?";

/**
 * What the test classes of one JVM used, by name: `a/B.m()V@0` for a block that ran, `a/B` for a class, `#…` for static
 * state, and `file:`, `stat:`, `list:` or `scan:` before a path in the copy.
 */
export class Trace {
  private readonly names: string[] = [];
  /** With each member, the number of the event that brought it. */
  private readonly scopes = new Map<string, [string, number][]>();
  private readonly owners = new Map<string, { ids: Set<number>; until: number }>();
  private events = 0;

  add({ owner, names, ids, scopes }: Used): void {
    this.events++;
    for (const name of names) this.names.push(name);
    for (const [scope, members] of Object.entries(scopes)) this.extend(this.names[Number(scope)]!, members);
    if (owner === "") return this.extend("*", ids);
    const known = this.owners.get(owner)?.ids ?? new Set();
    for (const id of ids) known.add(id);
    this.owners.set(owner, { ids: known, until: this.events });
  }

  has(owner: string): boolean {
    return this.owners.has(owner);
  }

  /**
   * What a class used, with what earlier classes ran to make the state that it met. `implied` gives what else a name
   * brings with it.
   */
  usesOf(owner: string, implied: (name: string) => string[]): Set<string> {
    const { ids, until } = this.owners.get(owner)!;
    const uses = new Set(["*", owner.replaceAll(".", "/"), ...[...ids].map((id) => this.names[id]!)]);
    for (const name of uses) {
      for (const [member, event] of this.scopes.get(name) ?? []) if (event <= until) uses.add(member);
      for (const other of implied(name)) uses.add(other);
    }
    return new Set([...uses].filter((name) => !/^[*#]/.test(name)));
  }

  private extend(scope: string, ids: number[]): void {
    const members = this.scopes.get(scope) ?? [];
    for (const id of ids) members.push([this.names[id]!, this.events]);
    this.scopes.set(scope, members);
  }
}
