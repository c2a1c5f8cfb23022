import { some } from "../../../base/words.js";
import type { Span } from "../../../workspace/mirror/document.js";
import { resolve, targetAt, type Target } from "../../symbols/locate.js";
import { wordAround } from "../../syntax/tokens.js";
import { align } from "../engine/alignment.js";
import { looseDocument } from "../engine/edits.js";
import { keyOf, placeText } from "../engine/names.js";
import type { FileEdit, Rewrite } from "../engine/rewrite.js";
import { tiesOf, type Ties } from "./ties.js";

/**
 * Compares the ties from before a change with those of the staged files. A name that is captured or shadowed, a call
 * that goes to another overload and a new override all compile, and show only here.
 */
export class Comparison {
  /** Old names with their new ones. */
  readonly renamed = new Map<string, string>();
  private readonly alignments = new Map<string, Map<number, number> | undefined>();
  private readonly earlier = new Map<FileEdit, FileEdit>();

  /** Make it when the ties are taken, which may be after an earlier step was staged. */
  constructor(private readonly rewrite: Rewrite) {
    for (const revision of rewrite.fileEdits) this.earlier.set(revision, { ...revision });
  }

  /** Where a token from before the change is now, unless it was edited away. */
  now(place: Span): Span | undefined {
    if (place.document.library !== undefined) return place;
    const revision = this.rewrite.fileEdits.find((each) => this.atFirst(each).path === place.document.path);
    const path = revision ? revision.to : place.document.path;
    if (path === undefined) return undefined;
    const document = this.rewrite.draft.document(path);
    const start = this.alignment(path) ? this.alignment(path)!.get(place.start) : place.start;
    return start === undefined ? undefined : { document, start, end: wordAround(document.text, start).end };
  }

  /** `moved` says where the declaration is now, if it went to another place in the code. */
  async hazards(before: Ties, moved = this.now(before.target.place)): Promise<string[]> {
    if (!moved) return [];
    const after = await tiesOf(this.rewrite.draft, targetAt(moved), before.searchesOverrides);
    const { label } = after.target;
    const hazards: string[] = [];
    const uses = this.difference(before.uses, after.uses);
    const others = await this.meaningOthers(uses.lost, after);
    // Where code was moved about, tokens can be paired wrongly. The numbers then still agree.
    if (uses.gained.length > 0 && after.uses.length + others.length > before.uses.length) {
      hazards.push(`${label} would capture the name at ${placesText(uses.gained)}, which means something else today.`);
    }
    if (others.length > 0) {
      const instead = others[0]!.label;
      hazards.push(`${placesText(others.map(({ origin }) => origin))} would refer to ${instead} in place of ${label}.`);
    }
    const { gained, lost } = this.difference(before.relatives, after.relatives);
    const labels = (places: Span[]): string => some([...new Set(places.map((place) => targetAt(place).label))], 3);
    if (gained.length > 0) hazards.push(`${label} would newly override, or be overridden by, ${labels(gained)}.`);
    if (lost.length > 0) hazards.push(`${label} would no longer override, or be overridden by, ${labels(lost)}.`);
    return hazards;
  }

  /** A search can miss a use, so each that seems lost is asked what it means. */
  private async meaningOthers(lost: Span[], { target, relatives }: Ties): Promise<Target[]> {
    const own = new Set([target.place, ...relatives].map(keyOf));
    const others: Target[] = [];
    for (const origin of lost.slice(0, 20)) {
      const [meant] = await resolve(this.rewrite.draft, origin);
      const owner = meant?.declared?.declaration.kind === "constructor" && meant.declared.declaration.parent;
      const isOwn = meant && (own.has(keyOf(meant.place)) || owner === target.declared?.declaration);
      if (meant && !isOwn) others.push({ ...meant, origin });
    }
    return others;
  }

  /** Code that the change itself wrote or removed counts on neither side. */
  private difference(before: Span[], after: Span[]): { gained: Span[]; lost: Span[] } {
    const expected = before.flatMap((place) => this.now(place) ?? []);
    const [had, has] = [new Set(expected.map(keyOf)), new Set(after.map(keyOf))];
    const isOld = ({ document, start }: Span): boolean => {
      const alignment = this.alignment(document.path);
      return !alignment || [...alignment.values()].includes(start);
    };
    return {
      gained: after.filter((place) => !had.has(keyOf(place)) && !place.document.generated && isOld(place)),
      lost: expected.filter((place) => !has.has(keyOf(place)) && !place.document.generated),
    };
  }

  /** Undefined for a file whose text is the same. */
  private alignment(path: string): Map<number, number> | undefined {
    if (!this.alignments.has(path)) {
      const revision = this.rewrite.fileEdits.find(({ to }) => to === path);
      const old = revision && looseDocument(path, this.atFirst(revision).text);
      this.alignments.set(path, old && align(old, this.rewrite.draft.document(path), this.renamed));
    }
    return this.alignments.get(path);
  }

  private atFirst(revision: FileEdit): { path: string | undefined; text: string } {
    const earlier = this.earlier.get(revision);
    return earlier ? { path: earlier.to, text: earlier.text } : { path: revision.from, text: revision.oldText };
  }
}

function placesText(places: Span[]): string {
  return some([...new Set(places.map(placeText))], 3);
}
