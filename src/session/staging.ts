/**
 * Keeps a change's staged files from the questions that run beside it. The files lie apart from the mirror
 * (staged-files.ts). Our parser and javac read them there, and our bundle binds them as JDT's working copies
 * (jvm/bundle/Staged.java).
 *
 * jdtls's own requests see only the mirror. For those, the change takes the mirror for itself and writes the staged files
 * to it. It restores the mirror and shares it again when javac's turn comes, or sooner if another call waits.
 *
 * Files that may alter the import or the generated sources are not kept apart. They stay in the mirror, and other calls
 * wait.
 */
import { join } from "node:path";
import { Failure } from "../base/errors.js";
import type { CompileJob } from "./compiles.js";
import { isOrdinarySource, keepsImport } from "./import/plain-edits.js";
import { Retry } from "./needs.js";
import type { Hold } from "./read-write-lock.js";
import type { Session, SessionParts } from "./session.js";
import { StagedFiles, type Contents } from "./staged-files.js";

export type StagingParts = Pick<SessionParts, "cacheFolder" | "mirror" | "buildModels">;

export class Uncompilable extends Failure {
  constructor() {
    super("refused", "This change alters how the project is imported, so it could not be compiled first.");
  }
}

export class Staging {
  private staged: StagedFiles | undefined;
  /** Whether this change has the mirror to itself, and why it cannot give it back. */
  private hasMirror = false;
  private keepsMirrorFor: "import" | "run" | undefined;
  /** Set once the staged files have made jdtls restart. */
  private isLost = false;
  /** Which of those who read the staged files know their present contents. All are unset by a change to the contents. */
  private known: { toMirror?: boolean; toBundle?: boolean; compile?: CompileJob } = {};
  private hasWorkingCopies = false;
  private isUnchanged = true;

  constructor(
    private readonly parts: StagingParts,
    private readonly session: Session,
    private readonly hold: Hold,
    private readonly signal: AbortSignal,
  ) {}

  /** The staged files, unless the mirror itself stands for them. */
  get apart(): StagedFiles | undefined {
    return this.keepsMirrorFor || this.isAsSynced ? undefined : this.staged;
  }

  async put(contents: Contents): Promise<void> {
    if (this.isLost) throw new Uncompilable();
    const { cacheFolder, mirror, buildModels } = this.parts;
    const staged = (this.staged ??= new StagedFiles(join(cacheFolder, "staged"), mirror, this.session.documents));
    if (!staged.put(contents)) return;
    this.known = {};
    this.isUnchanged = staged.changed.length === 0;
    if (this.isAsSynced) return;
    // After files that altered the import, the import must first follow the new ones.
    if (this.keepsMirrorFor) await this.enterMirror();
    if (this.keepsMirrorFor !== "run")
      this.keepsMirrorFor = keepsImport(staged, this.session.project, buildModels) ? undefined : "import";
    if (this.keepsMirrorFor) await this.enterMirror();
  }

  /** Makes the mirror hold the staged files until `releaseMirror`, since a run copies its files from there. */
  async keepMirror(): Promise<void> {
    await this.enterMirror();
    if (this.hasMirror) this.keepsMirrorFor ??= "run";
  }

  /** Ends `keepMirror`, once the run has its copy. */
  async releaseMirror(): Promise<void> {
    if (this.keepsMirrorFor === "run") this.keepsMirrorFor = undefined;
    await this.leaveMirror();
  }

  /** Makes the mirror hold the staged files for the next request. */
  async enterMirror(): Promise<void> {
    if (this.isAsSynced || this.known.toMirror) return;
    this.signal.throwIfAborted();
    if (!this.hasMirror) await this.hold.upgrade();
    this.hasMirror = true;
    await this.write(this.staged!.contents);
    this.known.toMirror = true;
  }

  /** Restores the mirror and shares it again, if the staged files can be kept apart. */
  async leaveMirror(): Promise<void> {
    if (!this.hasMirror || this.keepsMirrorFor) return;
    await this.write(this.staged!.originals);
    this.hasMirror = this.known.toMirror = false;
    this.hold.share();
  }

  /** Returns the fields that make a request to our bundle bind the staged files. */
  async fieldsForBinding(): Promise<{ isStaged?: "yes" }> {
    // JDT does not find a working copy from another module if its package has no folder yet.
    if (this.session.project.modules.length > 1 && this.apart?.addsFolder) await this.enterMirror();
    else if (this.hold.isWanted()) await this.leaveMirror();
    const staged = this.apart;
    if (!staged || this.known.toMirror) return {};
    if (!this.known.toBundle) {
      const { mirror, buildModels } = this.parts;
      const paths = [...staged.contents.keys()].filter((path) =>
        isOrdinarySource(path, this.session.project, buildModels),
      );
      const text = paths.map((path) => (staged.files.has(path) ? staged.documents.text(path) : ""));
      this.hasWorkingCopies = true;
      await this.setWorkingCopies(
        paths.map((path) => mirror.uriOf(path)),
        text,
      );
      this.known.toBundle = true;
    }
    return { isStaged: "yes" };
  }

  /** The compile of the staged files, unless the session's own compile is that. */
  startCompile(): CompileJob | undefined {
    const staged = this.apart;
    return staged && (this.known.compile ??= this.session.javac.startOn(staged));
  }

  async close(): Promise<void> {
    this.staged?.discard();
    // If jdtls has ended, the working copies are gone with it.
    if (this.hasWorkingCopies) await this.setWorkingCopies([], []).catch(() => undefined);
  }

  /** Whether both the mirror and the change hold the user's files. */
  private get isAsSynced(): boolean {
    return this.isUnchanged && !this.hasMirror;
  }

  private setWorkingCopies(file: string[], text: string[]): Promise<unknown> {
    // With `isEarly`, the bundle does not wait for the index.
    return this.session.client.facts("stage", { file, text, isEarly: "yes" });
  }

  private async write(contents: Contents): Promise<void> {
    if (this.isLost) throw new Uncompilable();
    try {
      await this.session.substitute(contents);
    } catch (error) {
      if (!(error instanceof Retry)) throw error;
      // Running the change again would only make jdtls restart again.
      this.isLost = true;
      throw new Uncompilable();
    }
  }
}
