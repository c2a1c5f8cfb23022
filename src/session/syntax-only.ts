import { LRUCache } from "lru-cache";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Logger } from "../base/log.js";
import { Warnings } from "../base/warnings.js";
import type { Project } from "../build/project/project.js";
import type { Document } from "../files/document.js";
import { Documents } from "../files/documents.js";
import { isJava, sizeLimitOf } from "../files/exclusions.js";
import { languageOf } from "../files/languages.js";
import { Ignored } from "../files/ignored.js";
import { entryOf, type MirrorFile } from "../files/mirror.js";
import { Tree, type TreeFile } from "../files/tree.js";
import { layoutOf, type SourceLayout } from "./source-layout.js";
import { Retry } from "./needs.js";
import type { Call } from "./state/call.js";
import { TextView, type FileState, type TextParts } from "./text-view.js";

let versions = 0;

/** A file whose content is read only when its package or its use of Lombok is asked for. */
class UnreadFile implements MirrorFile {
  /** A unique text for this version of the file, used in place of a hash of its content. */
  readonly hash = `version ${++versions}`;
  readonly generated: boolean;
  private read: MirrorFile | undefined;

  constructor(private readonly file: TreeFile) {
    this.generated = file.generated;
  }

  get packageName(): string | undefined {
    return this.entry.packageName;
  }

  get usesLombok(): boolean | undefined {
    return this.entry.usesLombok;
  }

  private get entry(): MirrorFile {
    return (this.read ??= entryOf(this.file.path, readFileSync(this.file.absolute), this.hash, this.generated));
  }
}

/** Answers from the user's tree and our parser alone, for when the mirror is not there yet or is in use. */
export class SyntaxOnlyReader {
  readonly files = new Map<string, MirrorFile>();
  readonly documents: Documents;
  private readonly tree: Tree;

  constructor(private readonly parts: TextParts & { ownFolders: string[]; log: Logger }) {
    const { config, ownFolders, mirror } = parts;
    const { root } = config;
    this.tree = new Tree(root, ownFolders, new Ignored(root, mirror.base));
    const absolute = (path: string): string => join(root, path);
    this.documents = new Documents(root, mirror, () => "UTF-8", { files: this.files, absolute });
  }

  /**
   * Runs the job on the user's tree. Returns undefined if the synced mirror might give another answer, or if the job
   * fails; the caller then runs the job on the mirror.
   */
  async read<T>(
    call: Call,
    project: Project | undefined,
    job: (view: TextView) => Promise<T> | T,
  ): Promise<{ value: T; warnings: Warnings } | undefined> {
    const { tree, files, parts } = this;
    try {
      this.refresh();
      const isTooLarge = ({ path, size }: TreeFile): boolean => isJava(path) && size > sizeLimitOf(path);
      if (tree.skipped.length > 0 || [...tree.files.values()].some(isTooLarge)) return undefined;
      const { sourceChanges } = tree;
      const warnings = new Warnings(project?.problems ?? []);
      const layout = layoutOf(parts.config.root, files, project);
      const state = { files, documents: this.documents, answers: new LRUCache<string, object>({ max: 24 }) };
      const view = new SyntaxOnlyView(parts, { ...call, warnings }, state, layout, project !== undefined);
      const value = await job(view);
      // If sources changed during the job, it may have seen a mix of two states, such as half of a branch switch.
      this.refresh();
      return view.isSure && tree.sourceChanges === sourceChanges ? { value, warnings } : undefined;
    } catch (error) {
      parts.log.debug({ err: error }, "the sources alone do not answer");
      return undefined;
    }
  }

  private refresh(): void {
    const { tree, files } = this;
    tree.scan();
    for (const path of tree.suspects) {
      const file = tree.files.get(path);
      if (file) files.set(path, new UnreadFile(file));
      else files.delete(path);
    }
    tree.suspects.clear();
  }
}

/** A view of the user's tree. It notes whether the job read anything that the build could see differently. */
class SyntaxOnlyView extends TextView {
  isSure = true;

  constructor(
    parts: TextParts,
    call: Call,
    protected override readonly state: FileState,
    private readonly layout: SourceLayout,
    private readonly isModelKnown: boolean,
  ) {
    super(parts, call);
  }

  override get sources(): string[] {
    return this.layout.sources;
  }

  override get lacksGenerated(): boolean {
    if (!this.isModelKnown) return this.layout.mayGenerate;
    this.isSure &&= ![...this.parts.mirror.files.values()].some(({ generated }) => generated);
    return false;
  }

  override text(path: string): string {
    const text = super.text(path);
    this.isSure &&= !text.includes("\uFFFD");
    return text;
  }

  override document(path: string): Document {
    const document = super.document(path);
    if (!this.layout.isSure(path, this.text(path))) this.isSure = false;
    return document;
  }

  override get otherSources(): string[] {
    return [...this.files.keys()].filter((path) => languageOf(path));
  }

  override otherCode(): Promise<undefined> {
    return Promise.reject(new Retry("the answer needs the compilers of other languages", "model"));
  }

  override covers(): boolean {
    return true;
  }

  protected override storeKeyOf(): undefined {
    return undefined;
  }
}
