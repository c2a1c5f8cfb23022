import type { Project } from "../build/project/project.js";
import type { Document } from "../files/document.js";
import { isJava } from "../files/exclusions.js";
import type { Session } from "./session.js";
import type { Call } from "./state/call.js";
import { TextView, type FileState, type TextParts } from "./text-view.js";

/**
 * The files as they were synced for one call, and the build model. No other call changes the mirror while they are in
 * use, and nothing here asks a compiler.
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

  override covers({ path, library, generated }: Document): boolean {
    if (library !== undefined) return true;
    return (generated || this.files.has(path)) && this.project.sourceRootOf(path) !== undefined;
  }

  protected override storeKeyOf(path: string): string {
    return `${this.files.get(path)!.hash} ${this.project.encodingOf(path)}`;
  }
}
