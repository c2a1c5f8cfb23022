import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { Failure, messageOf } from "../../base/errors.js";
import { remove, rename, writeWhole } from "../../base/files.js";
import { privateFolder } from "../../base/folders.js";
import type { Transition } from "./transition.js";

export const historyLimits = { changes: 100, bytes: 256 * 2 ** 20 } as const;

/** docs/refactoring.md describes the format. Raise this with any change that an older release would misread. */
const version = 1;

const bytes = z
  .string()
  .transform((text): Buffer => Buffer.from(text, "base64"))
  .nullable();
const folders = z.array(z.object({ path: z.string(), mode: z.number().optional() }));
const stored = z.object({
  id: z.string(),
  title: z.string(),
  at: z.string(),
  undoes: z.string().optional(),
  files: z.array(z.object({ path: z.string(), before: bytes, after: bytes, mode: z.number().optional() })),
  make: folders,
  prune: folders,
});

export interface HistoryEntry extends Transition {
  id: string;
  title: string;
  /** An ISO time. */
  at: string;
  /** The id of the change that this one reverts. */
  undoes?: string | undefined;
}

/** The applied changes of one root, a file each. A change starts as the journal, and is renamed once it is complete. */
export class UndoHistory {
  private readonly folder: string;
  private readonly journal: string;

  constructor(stateFolder: string) {
    this.folder = join(stateFolder, "changes");
    this.journal = join(this.folder, "journal.json");
  }

  /** Newest first. */
  get ids(): string[] {
    const names = fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : [];
    return names.flatMap((name) => /^(c\d+-\w+)\.json$/.exec(name)?.[1] ?? []).sort((a, b) => serial(b) - serial(a));
  }

  /** The change that was begun and neither finished nor rolled back. */
  get unfinished(): HistoryEntry | undefined {
    return fs.existsSync(this.journal) ? read(this.journal) : undefined;
  }

  entry(id: string): HistoryEntry {
    return read(this.fileOf(id));
  }

  isReadable(id: string): boolean {
    try {
      return Boolean(this.entry(id));
    } catch {
      return false;
    }
  }

  begin(change: Omit<HistoryEntry, "id" | "at">): HistoryEntry {
    // The random part keeps an id from meaning another change after the history was deleted.
    const id = `c${serial(this.ids[0] ?? "c0") + 1}-${randomBytes(2).toString("hex")}`;
    const entry = { id, at: new Date().toISOString(), ...change };
    const files = entry.files.map(({ path, mode, before, after }) => {
      return { path, mode, before: before?.toString("base64") ?? null, after: after?.toString("base64") ?? null };
    });
    privateFolder(this.folder);
    writeWhole(this.journal, JSON.stringify({ version, ...entry, files }), { mode: 0o600 });
    return entry;
  }

  finish({ id }: HistoryEntry): void {
    rename(this.journal, this.fileOf(id));
  }

  /** Drops the oldest changes that are over a limit, but never the newest. */
  trim(): void {
    let size = 0;
    for (const [index, id] of this.ids.entries()) {
      size += fs.statSync(this.fileOf(id)).size;
      if (index > 0 && (index >= historyLimits.changes || size > historyLimits.bytes)) remove(this.fileOf(id));
    }
  }

  abandon(): void {
    remove(this.journal);
  }

  /** Renames the journal to a file that nothing reads or trims, and returns that file's path. */
  setAside({ id }: HistoryEntry): string {
    const file = join(this.folder, `interrupted-${id}.json`);
    rename(this.journal, file);
    return file;
  }

  private fileOf(id: string): string {
    return join(this.folder, `${id}.json`);
  }
}

function serial(id: string): number {
  return parseInt(id.slice(1));
}

function read(file: string): HistoryEntry {
  try {
    const data = JSON.parse(fs.readFileSync(file, "utf8")) as { version?: unknown };
    if (data.version === version) return stored.parse(data);
    throw new Error(`its format is version ${String(data.version)}, and this release reads version ${version}`);
  } catch (error) {
    const cause = error instanceof z.ZodError ? "it is damaged" : messageOf(error);
    throw new Failure("io_error", `Cannot read the change in ${file}: ${cause}.`);
  }
}
