import { posix } from "node:path";
import type { TextEdit, WorkspaceEdit } from "vscode-languageserver-protocol";
import { compareText } from "../../../base/collections.js";
import { Failure } from "../../../base/errors.js";
import { isJava, isProcessorOutput } from "../../../files/exclusions.js";
import { guardPath } from "../../../files/path-guard.js";
import { encodeLike } from "../../../session/changes/encoding.js";
import { isSame, modeAt, type FileChange } from "../../../session/changes/transition.js";
import type { Draft } from "../../../session/draft.js";
import { applyEdits, fromTextEdits, lineEndOf, type Edit } from "./edits.js";

/** One file of a change. */
export interface FileEdit {
  /** Its path in the user's tree, unless it is new. */
  from?: string | undefined;
  /** Its path afterwards, unless it is deleted. */
  to?: string | undefined;
  bytes: Buffer | null;
  /** Both are empty for a resource that only moves. */
  oldText: string;
  text: string;
}

/** What one step of a change does to a file. */
export type FileStep = Pick<FileEdit, "from" | "to" | "oldText" | "text">;

/** A snapshot of a change in progress, which it can be reset to. */
export type Mark = Map<FileEdit, Pick<FileEdit, "to" | "text">>;

/**
 * A change in progress. It may take several steps. Each is written to the mirror (`stage`), so that jdtls can compute
 * the next.
 */
export class Rewrite {
  /** The files that a formatter has laid out. Its spaces stay, since the build may check them. */
  readonly formatted = new Set<string>();
  private readonly all: FileEdit[] = [];
  private readonly staged = new Set<string>();
  private readonly buildFiles = new Set<string>();

  constructor(
    readonly draft: Draft,
    /** The build had errors before the change, so the compiler may miss uses in the broken code. */
    readonly startsBroken = false,
  ) {}

  /** The files that differ, sorted. */
  get fileEdits(): FileEdit[] {
    const differs = ({ from, to, oldText, text }: FileEdit): boolean => from !== to || (!!to && oldText !== text);
    return this.all.filter(differs).sort((a, b) => compareText(a.to ?? a.from!, b.to ?? b.from!));
  }

  mark(): Mark {
    return new Map(this.all.map((file) => [file, { to: file.to, text: file.text }]));
  }

  restore(mark: Mark): void {
    for (const file of this.all) Object.assign(file, stateAt(mark, file));
  }

  /** Goes back or forth to a mark, in the mirror too. */
  async reset(mark: Mark): Promise<void> {
    this.restore(mark);
    await this.stage();
  }

  since(mark: Mark): FileStep[] {
    return this.all.flatMap((file) => {
      const [{ to: from, text: oldText }, { to, text }] = [stateAt(mark, file), file];
      return from !== to || (to && oldText !== text) ? { from, to, oldText, text } : [];
    });
  }

  /** Where a file of the user's tree is now, unless it is deleted. */
  pathNow(path: string): string | undefined {
    const revision = this.all.find(({ from }) => from === path);
    return revision ? revision.to : path;
  }

  text(path: string): string {
    return this.all.find(({ to }) => to === path)?.text ?? this.draft.document(path).text;
  }

  /**
   * Edits a file. Files that annotation processors wrote are skipped, since the processors run again when the change is
   * compiled.
   */
  edit(path: string, edits: readonly Edit[]): void {
    if (edits.length === 0 || isProcessorOutput(path)) return;
    const revision = this.open(path);
    const model = revision.oldText || revision.text || (this.all.find(({ oldText }) => oldText)?.oldText ?? "");
    revision.text = applyEdits(revision.text, edits, model);
    if (!revision.from && !/[\r\n]$/.test(revision.text)) revision.text += lineEndOf(model) ?? "\n";
  }

  /** Like `edit`, for a file that may be a resource. Those are written with the change, and are never staged. */
  editText(path: string, edits: readonly Edit[]): void {
    const revision = edits.length > 0 && !isJava(path) ? this.open(path) : undefined;
    if (revision?.oldText === "") revision.oldText = revision.text = this.draft.document(revision.from!).text;
    this.edit(path, edits);
  }

  /** Edits a build file. The change is then imported before it is compiled. */
  editBuildFile(path: string, edits: readonly Edit[]): void {
    this.buildFiles.add(path);
    this.editText(path, edits);
  }

  create(path: string): void {
    this.all.push({ to: this.free(path), bytes: null, oldText: "", text: "" });
  }

  move(from: string, to: string): void {
    if (isProcessorOutput(from)) return;
    const revision = this.open(from);
    revision.to = from.toLowerCase() === to.toLowerCase() && !this.draft.files.has(to) ? to : this.free(to);
  }

  delete(path: string): void {
    this.open(path).to = undefined;
  }

  /** Adds jdtls's edits to the change. If a file appears twice in them, both sets of edits refer to the same text. */
  take(edit: WorkspaceEdit | null | undefined): void {
    const byPath = new Map<string, TextEdit[]>();
    const add = (uri: string, edits: TextEdit[]): void => {
      const path = this.pathOf(uri);
      if (!isProcessorOutput(path)) byPath.set(path, [...(byPath.get(path) ?? []), ...edits]);
    };
    const steps = edit?.documentChanges ?? [];
    for (const [uri, edits] of Object.entries(edit?.changes ?? {})) add(uri, edits);
    for (const step of steps) {
      if ("textDocument" in step) add(step.textDocument.uri, step.edits as TextEdit[]);
      else if (step.kind === "create") this.create(this.pathOf(step.uri));
    }
    for (const [path, edits] of byPath) this.edit(path, fromTextEdits(this.text(path), edits));
    for (const step of steps) {
      if ("textDocument" in step) continue;
      if (step.kind === "rename") this.move(this.pathOf(step.oldUri), this.pathOf(step.newUri));
      if (step.kind === "delete") this.delete(this.pathOf(step.uri));
    }
  }

  /** Writes the change so far to the mirror, where jdtls and javac see it. The user's files are not touched. */
  async stage(): Promise<void> {
    const contents = new Map<string, Buffer | null>([...this.staged].map((path) => [path, null]));
    for (const { from } of this.all) if (from) contents.set(from, null);
    for (const revision of this.all) if (revision.to) contents.set(revision.to, this.bytesOf(revision));
    for (const path of contents.keys()) {
      if (isJava(path)) this.staged.add(path);
      else if (!this.buildFiles.has(path)) contents.delete(path);
    }
    await this.draft.stage(contents);
  }

  changes(): FileChange[] {
    const changes = new Map<string, FileChange>();
    for (const { from, bytes } of this.all) {
      if (from) changes.set(from, { path: from, before: bytes, after: null, mode: modeAt(this.draft.root, from) });
    }
    for (const revision of this.all) {
      const { from, to } = revision;
      if (!to) continue;
      const base = changes.get(to) ?? { path: to, before: null, mode: from ? changes.get(from)!.mode : undefined };
      changes.set(to, { ...base, after: this.bytesOf(revision) });
    }
    return [...changes.values()].filter(({ before, after }) => !isSame(before, after));
  }

  private bytesOf({ to, bytes, oldText, text }: FileEdit): Buffer {
    return bytes && text === oldText ? bytes : encodeLike(bytes, text, this.draft.project.encodingOf(to!), to!);
  }

  private open(path: string): FileEdit {
    const known = this.all.find(({ to }) => to === path);
    if (known) return known;
    guardPath(this.draft.root, posix.join(this.draft.root, path));
    const document = isJava(path) ? this.draft.document(path) : undefined;
    if (document?.generated) {
      const remedy = "Change what it is generated from, or delete the build's output first.";
      throw new Failure("refused", `This would edit ${path}, which is generated. ${remedy}`);
    }
    const text = document?.text ?? "";
    const revision = { from: path, to: path, bytes: this.draft.bytes(path), oldText: text, text };
    this.all.push(revision);
    return revision;
  }

  private free(path: string): string {
    guardPath(this.draft.root, posix.join(this.draft.root, path));
    const isLeft = this.all.some(({ from, to }) => from === path && to !== path);
    const isTaken = this.all.some(({ to }) => to === path) || (!isLeft && this.draft.bytes(path) !== null);
    if (isTaken) throw new Failure("refused", `${path} already exists.`);
    return path;
  }

  private pathOf(uri: string): string {
    const path = this.draft.pathOf(uri);
    if (path !== undefined) return path;
    throw new Failure("path_outside_workspace", "This would edit a file outside the workspace.");
  }
}

function stateAt(mark: Mark, file: FileEdit): Pick<FileEdit, "to" | "text"> {
  return mark.get(file) ?? { to: file.from, text: file.oldText };
}
