import iconv from "iconv-lite";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { slashed } from "../base/folders.js";
import { Failure } from "../base/errors.js";
import { isJava } from "../files/exclusions.js";
import { hashOf } from "../files/mirror.js";
import { statOrNothing } from "../files/stamp.js";
import type { JavaSettings } from "../jdtls/initialize.js";
import type { ParamsOf, RequestName, ResultOf } from "../jdtls/requests.js";
import { commit, requireUnchanged, requireWritable, throughLinks } from "./changes/commit.js";
import { UndoHistory, type HistoryEntry } from "./changes/history.js";
import { contentAt, inverse, withFolders, type FileChange } from "./changes/transition.js";
import { undoable } from "./changes/undoable.js";
import { Outdated, type Session } from "./session.js";
import type { Call } from "./state/call.js";
import { View } from "./view.js";

export class Uncompilable extends Failure {
  constructor() {
    super("refused", "This change alters how the project is imported, so it could not be compiled first.");
  }
}

/** Calls whose staged files forced jdtls to import again. Such a call is retried, and would force that for ever. */
const outdating = new WeakSet<Call>();
const configured = new WeakMap<Session, JavaSettings>();

/**
 * A view with exclusive access to the mirror, so that it may try changes there. Only `write` and `revert` touch the
 * user's tree.
 */
export class Draft extends View {
  /** Puts contents into the mirror (null deletes) and tells jdtls. The next sync undoes whatever the tree does not hold. */
  async stage(contents: ReadonlyMap<string, Buffer | null>): Promise<void> {
    const { mirror, sync } = this.rootState;
    if (outdating.has(this.call)) throw new Uncompilable();
    // Deletions go first, for a new name that differs from the old one only in case.
    for (const [path, content] of [...contents].sort(([, a], [, b]) => Number(a !== null) - Number(b !== null))) {
      sync.stage(path);
      if (content) mirror.put(path, content);
      else if (mirror.files.has(path)) mirror.remove(path);
    }
    try {
      await this.session.pushChanges();
    } catch (error) {
      if (error instanceof Outdated) outdating.add(this.call);
      throw error;
    }
  }

  /** A file as jdtls sees it, or as the tree holds it if it is not mirrored. */
  bytes(path: string): Buffer | null {
    return this.files.has(path) ? readFileSync(this.rootState.mirror.absolute(path)) : contentAt(this.root, path);
  }

  /** Every file below a folder of the user's tree, mirrored or not. */
  filesBelow(folder: string): string[] {
    const absolute = join(this.root, folder);
    if (!statOrNothing(absolute)?.isDirectory()) return [];
    return readdirSync(absolute, { withFileTypes: true }).flatMap((entry) => {
      const path = slashed(relative(this.root, join(absolute, entry.name)));
      return entry.isDirectory() ? this.filesBelow(path) : [path];
    });
  }

  /** The last build's diagnostics as jdtls gave them, which is how it wants them back for quick fixes. */
  diagnosticsOf(path: string): Diagnostic[] {
    return this.session.client.diagnostics.get(this.rootState.mirror.absolute(path)) ?? [];
  }

  /** Sends jdtls settings that only edits depend on. They stay in force after the call. */
  async configure(settings: JavaSettings): Promise<void> {
    const known = configured.get(this.session) ?? {};
    if (Object.entries(settings).every(([key, value]) => JSON.stringify(known[key]) === JSON.stringify(value))) return;
    configured.set(this.session, { ...known, ...settings });
    await this.session.client.configure(settings);
  }

  /**
   * Sends a request, collects the messages that jdtls shows meanwhile, and serves its client commands from `answers`.
   */
  async converse<Name extends RequestName>(
    name: Name,
    params: ParamsOf<Name>,
    answers: Record<string, (args: unknown[]) => unknown> = {},
  ): Promise<{ result: ResultOf<Name>; messages: string[] }> {
    const { client } = this.session;
    const messages: string[] = [];
    const listen = (message: string): void => void messages.push(message);
    client.on("message", listen);
    for (const [command, answer] of Object.entries(answers)) client.clientCommands.set(command, answer);
    try {
      return { result: await this.request(name, params), messages };
    } finally {
      client.off("message", listen);
      for (const command of Object.keys(answers)) client.clientCommands.delete(command);
    }
  }

  /** The sources whose text in the user's tree differs from that in the mirror. Staged files are among them. */
  sourcesEditedMeanwhile(): Map<string, string> {
    const edited = this.rootState.sync.suspectsNow().flatMap((path): [string, string][] => {
      const content = isJava(path) && this.project.sourceRootOf(path) !== undefined && contentAt(this.root, path);
      const isEdited = content && hashOf(content) !== this.files.get(path)?.hash;
      return isEdited ? [[path, iconv.decode(content, this.project.encodingOf(path))]] : [];
    });
    return new Map(edited);
  }

  requireWritable(): void {
    requireWritable(this.rootState);
  }

  /** Writes to the user's tree, and returns the change's id. It must be the last step of a job. */
  write(title: string, files: FileChange[]): string {
    this.call.signal.throwIfAborted();
    const transition = withFolders(this.root, throughLinks(this.root, files), this.project.sourceRoots);
    return commit(this.rootState, { title, ...transition });
  }

  /** An applied change whose files are still as it left them. The default is the newest. */
  revertible(id: string | undefined): HistoryEntry {
    const entry = undoable(new UndoHistory(this.rootState.stateFolder), id);
    const files = throughLinks(this.root, inverse(entry).files);
    requireUnchanged(this.root, files, `after ${entry.id} (${entry.title}), and undoing it would overwrite that`);
    return entry;
  }

  /** Like `write`, but undoes an applied change. */
  revert(entry: HistoryEntry, title: string): string {
    this.call.signal.throwIfAborted();
    return commit(this.rootState, { title, undoes: entry.id, ...inverse(entry) });
  }
}
