/**
 * The LSP connection to one jdtls process, over its stdin and stdout.
 *
 * Requests to our bundle (src/jvm/bundle) take a detour. `facts` stores the request under a made-up URI, and sends
 * `java/classFileContents` for that URI. jdtls passes the URI to the bundle, which is registered as a content provider.
 * The bundle fetches the request with a `workspace/executeClientCommand`, and returns its answer, as JSON, as the
 * "content". Commands.java says why it is not a plain command.
 */
import { EventEmitter } from "node:events";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import {
  CancellationTokenSource,
  createMessageConnection,
  ParameterStructures,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
  type MessageConnection,
} from "vscode-jsonrpc/node";
import type { Diagnostic, FileEvent, PublishDiagnosticsParams } from "vscode-languageserver-protocol";
import { settlesWithin, unlessAborted } from "../base/abort.js";
import { Failure, messageOf } from "../base/errors.js";
import type { Logger } from "../base/log.js";
import { requestLine, type Facts, type Questions } from "./facts.js";
import { initializeParams, overlay, type ImportOptions, type JavaSettings } from "./initialize.js";
import type { JdtlsProcess } from "./process.js";
import { requests, type ParamsOf, type RequestName, type ResultOf } from "./requests.js";
import { Watchdog } from "./watchdog.js";

/** jdtls went away during a request. Asking again after the restart is safe for a read. */
export class Interrupted extends Failure {
  constructor(reason: string) {
    super("language_server_failed", `jdtls ${reason}. It is being restarted; ask again.`);
  }
}

/** jdtls answered a request with an error. */
export class Rejected extends Failure {
  constructor(
    readonly code: number,
    readonly reason: string,
  ) {
    super("language_server_failed", `jdtls could not answer: ${reason}`);
  }
}

export interface Status {
  type: string;
  message: string;
}

interface Events {
  status: [Status];
  /** `language/eventNotification`. */
  event: [{ eventType: number; data: unknown }];
  /** Diagnostics arrived for this URI. */
  published: [string];
  /** `window/showMessage`, where jdtls puts its reason for refusing some refactorings. */
  message: [string];
}

/** jdtls catches these failures, logs them and answers with an empty list, which would read as "there are none". */
const swallowedFailure = /Find references failure|Problem computing (type)?definition|Problem getting search/i;

const connectionLost = new Set([-32096, -32097, -32099]);

/** The protocol side of one jdtls process. */
export class JdtlsClient extends EventEmitter<Events> {
  /** The latest non-empty diagnostics by absolute path, since jdtls spells one URI in several ways. */
  readonly diagnostics = new Map<string, Diagnostic[]>();
  /** Answers to `workspace/executeClientCommand`, by command. The default answer is `[]`. */
  readonly clientCommands = new Map<string, (args: unknown[]) => unknown>();
  /** When the last request ended, as a `performance.now()` time. */
  usedAt = performance.now();
  private readonly connection: MessageConnection;
  private readonly watchdog: Watchdog;
  private readonly whenLost = new Set<(error: Interrupted) => void>();
  private lost: Interrupted | undefined;
  private swallowed: { message: string } | undefined;
  /** Set once jdtls is being stopped. It then answers running searches with empty lists, which must not be returned. */
  private stopping: Interrupted | undefined;
  private barriers = 0;
  private questions = 0;

  constructor(
    readonly process: JdtlsProcess,
    hangMs: number,
    log: Logger,
  ) {
    super();
    const { stdout, stdin } = process.child;
    const reader = new StreamMessageReader(stdout);
    // The reader's timer for a half-read message would repeat for ever after a kill.
    reader.partialMessageTimeout = 0;
    const connection = createMessageConnection(reader, new StreamMessageWriter(stdin));
    this.connection = connection;
    this.watchdog = new Watchdog(hangMs, () => connection.sendRequest("liveness/probe"), process.kill.bind(process));
    connection.onNotification("language/status", (status: Status) => void this.emit("status", status));
    connection.onNotification("language/eventNotification", (event: Events["event"][0]) => {
      this.emit("event", event);
    });
    connection.onNotification("window/showMessage", ({ message }: Status) => void this.emit("message", message));
    connection.onNotification("window/logMessage", ({ message }: Status) => {
      log.debug({ jdtls: message });
      if (swallowedFailure.test(message)) this.swallowed = { message: message.split("\n", 2).join(" ") };
    });
    connection.onNotification("textDocument/publishDiagnostics", this.hold.bind(this));
    connection.onRequest("workspace/executeClientCommand", (params: { command: string; arguments?: unknown[] }) => {
      return this.clientCommands.get(params.command)?.(params.arguments ?? []) ?? [];
    });
    connection.onRequest(() => null);
    connection.listen();
    void process.ended.then((reason) => {
      this.lost = new Interrupted(reason);
      connection.dispose();
      for (const reject of this.whenLost) reject(this.lost);
    });
  }

  get isAlive(): boolean {
    return this.lost === undefined;
  }

  /** Resolves once the projects are imported, with jdtls's messages for imports that failed. */
  async initialize(options: ImportOptions, onPhase: (phase: string) => void): Promise<string[]> {
    const errors: string[] = [];
    const imported = this.until("status", ({ type, message }) => {
      if (type === "Starting") onPhase(`importing: ${message}`);
      if (type === "Error") errors.push(message);
      return type === "ServiceReady";
    });
    await this.request("initialize", initializeParams(options));
    await this.notify("initialized", {});
    await imported;
    return errors;
  }

  /**
   * Resolves once the projects are indexed. Until then only our bundle may be asked, and jdtls handles no file event.
   */
  async indexed(): Promise<void> {
    // jdtls starts on file events only after its first indexing.
    await this.filesChanged([]);
    // Until now jdtls's reader thread may block for the length of the import, which would look like a hang.
    this.watchdog.arm();
  }

  /**
   * Sends a request. The signal cancels the work in jdtls. Some work ignores cancellation, so the call returns at once
   * and leaves that work to the watchdog.
   */
  async request<T>(method: string, params: unknown, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    const source = new CancellationTokenSource();
    const cancel = (): void => source.cancel();
    signal?.addEventListener("abort", cancel);
    const swallowedBefore = this.swallowed;
    try {
      const sent = this.connection.sendRequest<T>(method, ParameterStructures.auto, params, source.token);
      const watched = this.watchdog.watch(sent, signal);
      const result = await (signal ? unlessAborted(watched, signal) : watched);
      signal?.throwIfAborted();
      if (this.stopping) throw this.stopping;
      if (this.swallowed && this.swallowed !== swallowedBefore) throw new ResponseError(0, this.swallowed.message);
      return result;
    } catch (error) {
      signal?.throwIfAborted();
      if (this.stopping) throw this.stopping;
      // Some of jdtls's null results are sent without a `result` member.
      if (messageOf(error).includes("neither a result nor an error")) return null as T;
      if (error instanceof ResponseError && !connectionLost.has(error.code)) throw rejectionOf(error);
      throw await this.interruption();
    } finally {
      this.usedAt = performance.now();
      signal?.removeEventListener("abort", cancel);
    }
  }

  ask<Name extends RequestName>(name: Name, params: ParamsOf<Name>, signal?: AbortSignal): Promise<ResultOf<Name>> {
    return this.request(requests[name].method, params, signal);
  }

  configure(settings: JavaSettings): Promise<void> {
    return this.notify("workspace/didChangeConfiguration", { settings: overlay({}, settings) });
  }

  /** Asks our bundle. */
  async facts<Verb extends keyof Questions>(
    verb: Verb,
    fields: object,
    signal?: AbortSignal,
  ): Promise<Facts<Questions[Verb]["fact"]>> {
    const uri = `java-lsp-mcp:${++this.questions}`;
    this.clientCommands.set(uri, () => requestLine({ do: verb, ...fields }));
    try {
      const text = await this.request<string | null>("java/classFileContents", { uri }, signal);
      const answer = text ? (JSON.parse(text) as Facts<Questions[Verb]["fact"]>) : { failure: "it gave no answer" };
      if ("failure" in answer) throw new Rejected(0, answer.failure);
      return answer;
    } finally {
      this.clientCommands.delete(uri);
    }
  }

  private async notify(method: string, params: object): Promise<void> {
    try {
      await this.watchdog.watch(this.connection.sendNotification(method, params));
    } catch {
      throw await this.interruption();
    }
  }

  /** Waits for a notification that `matches`. Call it before sending what causes that notification. */
  until<K extends keyof Events>(name: K, matches: (value: Events[K][0]) => boolean): Promise<void> {
    const emitter = this as EventEmitter;
    const waiting = new Promise<void>((resolve, reject) => {
      if (this.lost) return reject(this.lost);
      const listener = (value: Events[K][0]): void => {
        if (!matches(value)) return;
        emitter.off(name, listener);
        this.whenLost.delete(reject);
        resolve();
      };
      emitter.on(name, listener);
      this.whenLost.add(reject);
    });
    const watched = this.watchdog.watch(waiting);
    // The caller may fail on its own request first and never await this.
    watched.catch(() => undefined);
    return watched;
  }

  /**
   * Resolves once jdtls has handled the events. jdtls queues them, and no request waits for that queue. But it always
   * answers a deletion with empty diagnostics, so we add the deletion of a made-up file, and wait for its diagnostics.
   */
  async filesChanged(events: FileEvent[]): Promise<void> {
    const marker = `barrier:/${++this.barriers}`;
    const drained = this.until("published", (uri) => uri === marker);
    await this.notify("workspace/didChangeWatchedFiles", { changes: [...events, { uri: marker, type: 3 }] });
    await drained;
  }

  /** Asks jdtls to save and exit, and kills it after the deadline. True if it saved. */
  async stop(deadlineMs: number): Promise<boolean> {
    this.stopping = new Interrupted("was stopped");
    const orderly = async (): Promise<void> => {
      await this.connection.sendRequest("shutdown");
      await this.connection.sendNotification("exit");
    };
    orderly().catch(() => undefined);
    const { archive } = this.process.commandLine;
    await settlesWithin(this.process.ended, deadlineMs && deadlineMs + (archive?.exitDelayMs ?? 0));
    this.process.kill("was stopped");
    await this.process.ended;
    const saved = this.process.child.exitCode === 0;
    archive?.settle(saved);
    return saved;
  }

  private hold({ uri, diagnostics }: PublishDiagnosticsParams): void {
    if (uri.startsWith("file:")) {
      const path = resolve(fileURLToPath(uri));
      if (diagnostics.length > 0) this.diagnostics.set(path, diagnostics);
      else this.diagnostics.delete(path);
    }
    this.emit("published", uri);
  }

  private async interruption(): Promise<Interrupted> {
    if (!(await settlesWithin(this.process.ended, 1000))) this.process.kill("closed its connection");
    return new Interrupted(await this.process.ended);
  }
}

/** An internal error's message says nothing. The cause is the first line of the stack trace in its data. */
function rejectionOf({ code, message, data }: ResponseError<unknown>): Rejected {
  return new Rejected(code, typeof data === "string" ? data.split("\n", 1)[0]! : message);
}
