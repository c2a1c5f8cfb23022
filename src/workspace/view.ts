import { existsSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { Failure } from "../base/errors.js";
import { nearNames } from "../base/near-names.js";
import { some } from "../base/words.js";
import type { Facts, Questions } from "../jdtls/facts.js";
import { requests, type ParamsOf, type RequestName, type ResultOf } from "../jdtls/requests.js";
import type { Document } from "./mirror/document.js";
import { isJava } from "./mirror/exclusions.js";
import type { MirrorFile } from "./mirror/mirror.js";
import { guardPath } from "./mirror/path-guard.js";
import type { Problem } from "./problems.js";
import type { Project } from "./project/project.js";
import type { Session } from "./session.js";
import type { RootState } from "./root-state.js";
import type { Verdict } from "./verdict/pass.js";
import { needsEclipse, ruling } from "./verdict/rulings.js";

/** One caller's side of a call. */
export interface Call {
  /** Fires on a time-out or a disconnect. */
  signal: AbortSignal;
  /** Fires the signal. */
  cancel: (reason: Failure) => void;
  progress: (message: string) => void;
  /** Caveats that the answer must carry. */
  warnings: Set<string>;
}

/** The call should let go of its lock, wait for this, and start over. */
export class Unready extends Error {
  constructor(readonly work: Promise<unknown>) {
    super("javac is at work");
  }
}

/** How often a call starts over for javac. Steady edits could otherwise keep it from ever ending. */
const startsOver = 3;
const waits = new WeakMap<Call, number>();

const derived = new WeakMap<MirrorFile, Map<unknown, unknown>>();

/**
 * The workspace as it was synced for one call, and the only way to reach jdtls. The mirror does not change while a view
 * is in use. Paths are relative to the root.
 */
export class View {
  constructor(
    protected readonly rootState: RootState,
    protected readonly session: Session,
    readonly call: Call,
  ) {}

  get root(): string {
    return this.rootState.config.root;
  }

  get project(): Project {
    return this.session.project;
  }

  /** Every mirrored file. */
  get files(): ReadonlyMap<string, Readonly<MirrorFile>> {
    return this.rootState.mirror.files;
  }

  /** The Java files that jdtls compiles, sorted. */
  get sources(): string[] {
    const isSource = (path: string): boolean => isJava(path) && this.project.sourceRootOf(path) !== undefined;
    return this.remember("sources", () => [...this.files.keys()].filter(isSource).sort());
  }

  /** Whether `problems` will be quick. */
  get isCompiled(): boolean {
    return this.session.isCompiled;
  }

  warn(message: string): void {
    this.call.warnings.add(message);
  }

  request<Name extends RequestName>(name: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
    const send = (): Promise<ResultOf<Name>> => this.session.client.ask(name, params, this.call.signal);
    return requests[name].isSearch ? this.session.searches.run("exclusive", send, this.call.signal) : send();
  }

  /** False in a jdtls that could not load our bundle. */
  get hasFacts(): boolean {
    return this.session.hasBundle;
  }

  facts<Verb extends keyof Questions>(
    verb: Verb,
    fields: Questions[Verb]["fields"] & { file: string[]; skip: string[] },
  ): Promise<Facts<Questions[Verb]["fact"]>> {
    const { searches, client } = this.session;
    return searches.run("exclusive", () => client.facts(verb, fields, this.call.signal), this.call.signal);
  }

  /** Has the call start over once javac is done, so that it holds up no other meanwhile. It must come before all else. */
  awaitJavac(): void {
    const { verdict, isSettled } = this.session.judge();
    const waited = waits.get(this.call) ?? 0;
    if (isSettled || waited >= startsOver) return;
    waits.set(this.call, waited + 1);
    throw new Unready(verdict);
  }

  /** The errors of the project's own build, and on request the warnings of both compilers. */
  async verdict({ withWarnings = false } = {}): Promise<Verdict> {
    const verdict = await this.session.verdict();
    const eclipse = withWarnings || needsEclipse(this.project, verdict) ? await this.problems() : [];
    return { ...verdict, problems: ruling(this.project, verdict, eclipse) };
  }

  /** The same from before the first edit. */
  async baseline(): Promise<Verdict> {
    const { baseline } = this.rootState;
    const verdict = await (baseline.javac ?? this.session.judge().verdict);
    return { ...verdict, problems: ruling(this.project, verdict, baseline.eclipse ?? []) };
  }

  /** Every problem that jdtls sees, which tells where its searches and refactorings may be blind. It is no verdict. */
  problems(): Promise<Problem[]> {
    if (!this.isCompiled) this.call.progress("compiling the workspace");
    return this.session.problems();
  }

  /** Keeps an answer, with its warnings, until any file changes. The answer must not be modified. */
  async cached<T>(key: string, compute: () => Promise<T>): Promise<T> {
    const known = this.session.answers.get(key) as { value: T; warnings: string[] } | undefined;
    if (known) {
      for (const warning of known.warnings) this.warn(warning);
      return known.value;
    }
    const before = new Set(this.call.warnings);
    const value = await compute();
    this.session.answers.set(key, { value, warnings: [...this.call.warnings].filter((text) => !before.has(text)) });
    return value;
  }

  /** Like `cached`, for what needs no request. */
  remember<T extends object>(key: string, compute: () => T): T {
    const value = (this.session.answers.get(key) as T | undefined) ?? compute();
    this.session.answers.set(key, value);
    return value;
  }

  /** Keeps something small that `derive` works out from a mirrored file's text, until that file changes. */
  perFile<T>(path: string, derive: (text: string) => T): T {
    const file = this.files.get(path)!;
    const values = derived.get(file) ?? new Map<unknown, unknown>();
    if (!values.has(derive)) derived.set(file, values.set(derive, derive(this.text(path))));
    return values.get(derive) as T;
  }

  /** A mirrored file's text, without keeping it. */
  text(path: string): string {
    return this.session.documents.text(path);
  }

  document(path: string): Document {
    return this.session.documents.file(path);
  }

  /** The document behind a URI that jdtls returned. */
  async documentAt(uri: string): Promise<Document> {
    const path = this.pathOf(uri);
    if (path !== undefined) return this.document(path);
    return this.session.documents.library(uri, () => this.request("classText", { uri }));
  }

  uriOf(path: string): string {
    return this.rootState.mirror.uriOf(path);
  }

  /** Undefined for a library's URI. */
  pathOf(uri: string): string | undefined {
    return uri.startsWith("file:") ? this.rootState.mirror.pathOf(uri) : undefined;
  }

  /** Rewrites the mirror's paths in jdtls's text to the user's. */
  translate(text: string): string {
    return this.rootState.mirror.translate(text);
  }

  /** Guards a caller's path to an existing file or folder. The root is "". */
  existingPath(given: string): string {
    const path = guardPath(this.root, given);
    if (existsSync(join(this.root, path)) || existsSync(this.rootState.mirror.absolute(path))) return path;
    const paths = [...this.files.keys()];
    const [name] = nearNames(
      posix.basename(path),
      paths.map((other) => posix.basename(other)),
    );
    const near = paths.filter((other) => posix.basename(other) === name).sort();
    throw new Failure("file_not_found", `${given} does not exist.${near.length ? ` Did you mean ${some(near)}?` : ""}`);
  }

  /** Guards and reads the Java file that a caller names. */
  javaFile(given: string): Document {
    const path = this.existingPath(given);
    if (!isJava(path) || statSync(join(this.root, path), { throwIfNoEntry: false })?.isFile() === false) {
      throw new Failure("invalid_arguments", `${given} is not a .java file.`);
    }
    return this.document(path);
  }

  /** Whether jdtls compiles this document. For one that it does not, it answers with empty lists. */
  covers({ path, library, generated }: Document): boolean {
    if (library !== undefined) return true;
    return (generated || this.files.has(path)) && this.project.sourceRootOf(path) !== undefined;
  }

  requireCovered(document: Document): void {
    if (this.covers(document)) return;
    const message = `${document.path} is outside every source root, so it is not compiled. java_status lists the roots.`;
    throw new Failure("file_not_covered", message);
  }
}
