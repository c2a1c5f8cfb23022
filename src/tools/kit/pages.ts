import * as z from "zod";
import { limits } from "../../base/limits.js";
import { count } from "../../base/words.js";
import type { Paging } from "./arguments.js";
import type { Answer } from "./define.js";

const pageFields = {
  totalItems: z.number(),
  offset: z.number(),
  limit: z.number(),
  hasMore: z.boolean(),
  nextOffset: z.number().nullable(),
};

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item> } & typeof pageFields> {
  return z.object({ items: z.array(item), ...pageFields });
}

export type Page<Item> = { items: Item[] } & z.output<z.ZodObject<typeof pageFields>>;

export function page<T>(all: readonly T[], { offset = 0, limit = limits.defaultPageItems }: Paging): Page<T> {
  const hasMore = offset + limit < all.length;
  const items = all.slice(offset, offset + limit);
  return { items, totalItems: all.length, offset, limit, hasMore, nextOffset: hasMore ? offset + limit : null };
}

/** A caller who asks for more items than usual gets more room too. Some is kept back for warnings and the last line. */
export function pageBytes({ limit = 0 }: Paging): number {
  return (limit > limits.defaultPageItems ? limits.pageBytes : limits.defaultPageBytes) - 300;
}

/** The line that ends a page when `shown` items from `offset` are not the last. */
export function pageEnd(total: number, offset: number, shown: number): string[] {
  if (offset + shown < total) return [`${total - offset - shown} more: offset=${offset + shown}`];
  return offset > 0 && shown === 0 ? [`Nothing at offset=${offset}; the list ends at ${total}.`] : [];
}

export interface ListFormat<T> {
  heading: string;
  /** A title that is printed once over each run of items, such as their file. */
  group?: (item: T) => string;
  line: (item: T) => string;
  /** Lines for the end of every page. */
  notes?: string[];
  /** How many items the text shows when the caller sets no limit. */
  defaultLimit?: number;
}

export function pageText<T>(all: readonly T[], paging: Paging, layout: ListFormat<T>): string {
  const { heading, group, line, notes = [], defaultLimit } = layout;
  const { items, offset } = page(all, { ...paging, limit: paging.limit ?? defaultLimit });
  const lines = [heading];
  let room = pageBytes(paging) - Buffer.byteLength([heading, ...notes].join("\n"));
  let shown = 0;
  for (const item of items) {
    const title = group?.(item);
    const isNewGroup = title !== undefined && (shown === 0 || title !== group?.(items[shown - 1]!));
    const block = `${isNewGroup ? `${title}\n` : ""}${group ? "  " : ""}${line(item)}`;
    room -= Buffer.byteLength(block) + 1;
    if (room < 0 && shown > 0) break;
    lines.push(block);
    shown++;
  }
  return [...lines, ...notes, ...pageEnd(all.length, offset, shown)].join("\n");
}

/**
 * One page of a list, in both forms. `extra` goes into the data beside the page's own fields. `inText` is for a text that
 * leaves items out or joins them. Its offsets then count its own items.
 */
export function listAnswer<T, Item, Extra extends object = object>(
  all: readonly T[],
  paging: Paging,
  layout: ListFormat<T> & { item: (item: T) => Item; extra?: Extra; inText?: readonly T[] },
): Answer<Page<Item> & Extra> {
  return {
    data: () => {
      const slice = page(all, paging);
      return { ...(layout.extra as Extra), ...slice, items: slice.items.map(layout.item) };
    },
    text: () => pageText(layout.inText ?? all, paging, layout),
  };
}

/** "3 uses in 2 files". */
export function tally(items: readonly { path: string }[], singular: string, plural?: string): string {
  const files = new Set(items.map(({ path }) => path)).size;
  return `${count(items.length, singular, plural)}${files > 0 ? ` in ${count(files, "file")}` : ""}`;
}
