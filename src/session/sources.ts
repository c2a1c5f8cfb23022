import { unlessAborted } from "../base/abort.js";
import type { Project } from "../build/project/project.js";
import type { OtherCode } from "../compile/other-code.js";
import type { Document } from "../files/document.js";
import { isJava } from "../files/exclusions.js";
import type { CompileJob } from "./compiles.js";
import { Retry, type CompileNeed } from "./needs.js";
import type { Session } from "./session.js";
import type { Call } from "./state/call.js";
import { TextView, type FileState, type TextParts } from "./text-view.js";

/**
 * The files as they were synced for one call, and the build model. No other call changes the mirror while they are in
 * use. Only `otherCode` asks a compiler.
 */
export class Sources extends TextView {
  constructor(
    parts: TextParts,
    protected readonly session: Session,
    call: Call,
  ) {
    super(parts, call);
  }

  protected override get state(): FileState {
    return this.session;
  }

  override get lacksGenerated(): boolean {
    return this.session.lacksGenerated;
  }

  /** It stays the same object until Java code, a library or a build file changes. */
  get codeState(): object {
    return this.session.codeState;
  }

  get project(): Project {
    return this.session.project;
  }

  override get sources(): string[] {
    const isSource = (path: string): boolean => isJava(path) && this.project.sourceRootOf(path) !== undefined;
    return this.remember("sources", () => [...this.files.keys()].filter(isSource).sort());
  }

  override get otherSources(): string[] {
    const { otherSets, foreign } = this.project;
    if (otherSets.length === 0) return foreign;
    const isOwn = (path: string): boolean => this.project.otherSetsOf(path).length > 0;
    return this.remember("other sources", () => [...[...this.files.keys()].filter(isOwn), ...foreign].sort());
  }

  override async otherCode(): Promise<OtherCode | undefined> {
    if (this.project.otherSets.length === 0) return undefined;
    const job = this.startCompile("errors");
    if (!job.isSettled) this.call.progress("compiling the other languages");
    return (await unlessAborted(job.result, this.call.signal)).others;
  }

  /** Makes the call start over once jdtls has the present classes of the other languages that Java code can name. */
  protected requireOtherClasses(): void {
    const { javac } = this.session;
    if (this.project.seesOtherClasses && (!javac.isSettled || javac.generated.size > 0))
      throw new Retry("the other languages have to be compiled first", javac.start().result);
  }

  protected startCompile(need: CompileNeed): CompileJob {
    return this.session.javac.start(need);
  }

  override covers({ path, library, generated }: Document): boolean {
    if (library !== undefined) return true;
    return (generated || this.files.has(path)) && this.project.sourceRootOf(path) !== undefined;
  }

  protected override storeKeyOf(path: string): string {
    return `${this.files.get(path)!.hash} ${this.project.encodingOf(path)}`;
  }
}
