import iconv from "iconv-lite";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { settlesWithin, unlessAborted } from "../base/abort.js";
import { Failure } from "../base/errors.js";
import { slashed } from "../base/folders.js";
import { hashOf } from "../base/hash.js";
import type { Project } from "../build/project/project.js";
import type { CompileResult } from "../compile/pass.js";
import type { Problem } from "../compile/problem.js";
import type { Document } from "../files/document.js";
import { isJava } from "../files/exclusions.js";
import { languageOf } from "../files/languages.js";
import type { MirrorFiles } from "../files/mirror.js";
import { statOrNothing } from "../files/stamp.js";
import type { Sync } from "../files/sync.js";
import type { Facts, Questions } from "../jdtls/facts.js";
import type { JavaSettings } from "../jdtls/initialize.js";
import type { ParamsOf, RequestName, ResultOf } from "../jdtls/requests.js";
import type { Built } from "../run/context/built.js";
import type { Runs } from "../run/runs.js";
import { commit, requireUnchanged, requireWritable, throughLinks } from "./changes/commit.js";
import { UndoHistory, type HistoryEntry } from "./changes/history.js";
import type { WriteSetting } from "./changes/recovery.js";
import { contentAt, inverse, withFolders, type FileChange } from "./changes/transition.js";
import { undoable } from "./changes/undoable.js";
import type { CompileJob } from "./compiles.js";
import type { CompileNeed } from "./needs.js";
import type { Hold } from "./read-write-lock.js";
import type { FactFields } from "./resolver.js";
import type { Session } from "./session.js";
import type { Contents } from "./staged-files.js";
import { Staging, type StagingParts } from "./staging.js";
import type { Call } from "./state/call.js";
import type { FileState } from "./text-view.js";
import { StagedBuild, type TrialBuild } from "./trial-build.js";
import { View, type ViewParts } from "./view.js";

type DraftParts = ViewParts & WriteSetting & StagingParts & { sync: Sync };

/** The bundle's questions that bind the files that they name, and use neither the index nor jdtls's own state. */
const bindingOnly = new Set<keyof Questions>([
  "names",
  "trees",
  "implementers",
  "supertypes",
  "declarations",
  "search",
]);

/** The view in which a change is tried out. Only `write` and `revert` touch the user's tree. */
export class Draft extends View {
  private readonly staging: Staging;
  private readonly stagedBuild: StagedBuild;

  constructor(
    protected override readonly parts: DraftParts,
    session: Session,
    call: Call,
    hold: Hold,
    trialBuild: () => TrialBuild,
  ) {
    super(parts, session, call);
    this.staging = new Staging(parts, session, hold, call.signal);
    const around = (): { files: MirrorFiles; project: Project } => ({
      files: this.staging.apart ?? parts.mirror,
      project: this.project,
    });
    this.stagedBuild = new StagedBuild(parts.mirror, trialBuild, call, around);
  }

  /**
   * Makes this view, and no other, see these contents. Null deletes a file. Files other than Java sources count as build
   * files. They change the view's errors, classes and runs, while `project` and jdtls stay as they are.
   */
  stage(contents: Contents): Promise<void> {
    this.stagedBuild.put(new Map([...contents].filter(([path]) => !isJava(path))));
    return this.stageForJdtls(new Map([...contents].filter(([path]) => isJava(path))));
  }

  /** Like `stage`, but no file counts as a build file. */
  stageForJdtls(contents: Contents): Promise<void> {
    return this.staging.put(contents);
  }

  /** The project as the staged build files describe it. */
  async stagedProject(): Promise<Project> {
    return this.stagedBuild.isActive ? this.stagedBuild.project() : this.project;
  }

  override async builtAsConfigured(): Promise<Built> {
    const job = this.staging.startCompile() ?? this.startCompile("classes");
    await unlessAborted(job.result, this.call.signal);
    return job.built(this.project);
  }

  override get runs(): Runs {
    return this.stagedBuild.isActive ? this.stagedBuild.trialBuild().runs : super.runs;
  }

  override translate(text: string): string {
    return super.translate(this.stagedBuild.isActive ? this.stagedBuild.trialBuild().mirror.translate(text) : text);
  }

  /** Frees what the staged files take up. The workspace calls it after the job. */
  close(): Promise<void> {
    return this.staging.close();
  }

  /** Starts compiling the staged files, so that a later `compileResult()` has less to wait for. */
  beginCompile(): void {
    this.startCompile("errors");
  }

  override async compileResult(options?: { withWarnings?: boolean }): Promise<CompileResult> {
    this.beginCompile();
    await this.staging.leaveMirror();
    if (this.stagedBuild.isActive) {
      const job = await this.stagedBuild.compiled();
      return job.explain(await job.result, await this.stagedProject(), this.state);
    }
    return super.compileResult(options);
  }

  override async built(): Promise<Built> {
    if (this.stagedBuild.isActive) return (await this.stagedBuild.compiled()).built(await this.stagedProject());
    await this.staging.keepMirror();
    return super.built();
  }

  /** Makes the runs that this view starts see these contents, which may be those of resources too. */
  showToRuns(contents: Contents): void {
    this.overlay = contents;
  }

  /** Waits for a run as long as a call may wait, and tells whether it has ended. Questions are answered meanwhile. */
  async waitBeside(ended: Promise<void>): Promise<boolean> {
    await this.staging.releaseMirror();
    const { JAVA_LSP_MCP_WAIT_SECONDS: seconds } = this.parts.config.settings;
    return unlessAborted(settlesWithin(ended, seconds * 1000), this.call.signal);
  }

  override async facts<Verb extends keyof Questions>(
    verb: Verb,
    fields: FactFields<Verb>,
  ): Promise<Facts<Questions[Verb]["fact"]>> {
    if (bindingOnly.has(verb)) return super.facts(verb, { ...fields, ...(await this.staging.fieldsForBinding()) });
    if (fields.file.length > 0) await this.staging.enterMirror();
    return super.facts(verb, fields);
  }

  override async request<Name extends RequestName>(name: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
    await this.staging.enterMirror();
    return super.request(name, params);
  }

  override async problems(): Promise<Problem[]> {
    await this.staging.enterMirror();
    return super.problems();
  }

  protected override get state(): FileState {
    const state = this.staging.apart ?? this.session;
    // What is worked out with other build files must not reach the answers about the real ones.
    return this.stagedBuild.isActive
      ? { files: state.files, documents: state.documents, answers: this.stagedBuild.answers }
      : state;
  }

  protected override startCompile(need: CompileNeed): CompileJob {
    return (need === "errors" && this.staging.startCompile()) || super.startCompile(need);
  }

  /** A change begins after a compile, and edits nothing that the other languages declare. */
  protected override requireOtherClasses(): void {}

  /** Changes run one at a time, and their searches must not hold up those of questions. */
  protected override inTurn<T>(search: () => Promise<T>): Promise<T> {
    return search();
  }

  /** A change keeps its locks, since starting over would repeat all its steps. */
  protected override waitFor(work: Promise<void>): Promise<void> {
    return unlessAborted(work, this.call.signal);
  }

  /** A file as this view sees it, or as the tree holds it if it is not mirrored. */
  bytes(path: string): Buffer | null {
    const source = this.staging.apart ?? this.parts.mirror;
    return this.files.has(path) ? readFileSync(source.absolute(path)) : contentAt(this.root, path);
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

  /** jdtls's diagnostics as it gave them, which is how it wants them back for quick fixes. */
  async diagnosticsOf(path: string): Promise<Diagnostic[]> {
    await this.problems();
    return this.session.client.diagnostics.get(this.parts.mirror.absolute(path)) ?? [];
  }

  /** Sends jdtls settings that only edits depend on. They stay in force after the call. */
  async configure(settings: JavaSettings): Promise<void> {
    const { editSettings, client } = this.session.server;
    if (Object.entries(settings).every(([key, value]) => isDeepStrictEqual(editSettings[key], value))) return;
    Object.assign(editSettings, settings);
    await client.configure(settings);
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

  /** The sources that were edited in the user's tree since the sync. Staged files may be among them. */
  sourcesEditedMeanwhile(): Map<string, string> {
    const edited = this.parts.sync.suspectsNow().flatMap((path): [string, string][] => {
      const content = isJava(path) && this.project.sourceRootOf(path) !== undefined && contentAt(this.root, path);
      const isEdited = content && hashOf(content) !== this.files.get(path)?.hash;
      return isEdited ? [[path, iconv.decode(content, this.project.encodingOf(path))]] : [];
    });
    return new Map(edited);
  }

  override requireCovered(document: Document): void {
    const language = languageOf(document.path);
    if (language)
      throw new Failure("refused", `${document.path} is ${language}, and only Java is edited. Change it by hand.`);
    if (this.otherSources.includes(document.path))
      throw new Failure("refused", `Groovy's or Scala's compiler compiles ${document.path}, so it is not edited.`);
    super.requireCovered(document);
  }

  get isReadOnly(): boolean {
    return this.parts.config.settings.JAVA_LSP_MCP_READ_ONLY;
  }

  requireWritable(): void {
    requireWritable(this.parts);
  }

  /** Writes to the user's tree, and returns the change's id. It must be the last step of a job. */
  write(title: string, files: FileChange[]): string {
    this.call.signal.throwIfAborted();
    const transition = withFolders(this.root, throughLinks(this.root, files), this.project.sourceRoots);
    return commit(this.parts, { title, ...transition });
  }

  /** An applied change whose files are still as it left them. The default is the newest. */
  revertible(id: string | undefined): HistoryEntry {
    const entry = undoable(new UndoHistory(this.parts.stateFolder), id);
    const files = throughLinks(this.root, inverse(entry).files);
    requireUnchanged(this.root, files, `after ${entry.id} (${entry.title}), and undoing it would overwrite that`);
    return entry;
  }

  /** Like `write`, but undoes an applied change. */
  revert(entry: HistoryEntry, title: string): string {
    this.call.signal.throwIfAborted();
    return commit(this.parts, { title, undoes: entry.id, ...inverse(entry) });
  }
}
