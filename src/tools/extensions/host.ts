// Runs extensions in worker threads. A thread loads all the modules and reports what they register. A call takes the
// spare thread or starts a new one, and sends it the key of the function to run. While it runs, the thread may ask the
// daemon to call a tool or read a source (messages.ts). When the call ends by itself, its thread becomes the spare one
// if there is none. Every other thread is terminated, which also ends a call that was cancelled or timed out.
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { unlessAborted } from "../../base/abort.js";
import { asFailure, Failure, messageOf } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { packageFolder } from "../../base/package.js";
import type { Call } from "../../session/state/call.js";
import type { ExtensionError, ExtensionRequest, FromThread, Produced, Registration, ToThread } from "./messages.js";

/** The daemon's side of one call. */
export interface ExtensionCall {
  root: string;
  call: Pick<Call, "signal" | "progress" | "warnings">;
  answer(question: ExtensionRequest): Promise<unknown>;
}

class Thread {
  isAlive = true;
  /** Receives the thread's messages. If the thread dies, it receives a `failed` message. */
  listener: (message: FromThread) => void = () => undefined;
  private readonly worker: Worker;

  constructor(modules: string[]) {
    this.worker = new Worker(join(packageFolder, "dist", "bundle", "extension-thread.js"), {
      workerData: modules,
      env: { ...process.env, JAVA_LSP_MCP_TOKEN: "" },
      resourceLimits: { maxOldGenerationSizeMb: limits.extensionHeapMb },
    });
    const die = (fault: ExtensionError): void => {
      this.isAlive = false;
      this.listener({ kind: "failed", fault });
    };
    this.worker
      .on("message", (message: FromThread) => this.listener(message))
      .on("error", (error) => die({ message: messageOf(error), stack: error?.stack }))
      .on("exit", (code) => die({ message: `it exited with code ${code}` }))
      .unref();
  }

  send(message: ToThread): void {
    this.worker.postMessage(message);
  }

  end(): void {
    this.isAlive = false;
    void this.worker.terminate();
  }
}

/** Gives each call a thread to itself, so that an extension that loops or exits affects no other call. */
export class Host {
  private spare: Thread | undefined;
  private running = 0;

  constructor(private readonly modules: string[]) {}

  /** Loads the modules, and returns their calls of the API in order. */
  async load(): Promise<Registration[]> {
    this.spare = new Thread(this.modules);
    return this.loaded(this.spare, "invalid_config");
  }

  async run({ module, key, name }: Registration, args: unknown, extensionCall: ExtensionCall): Promise<Produced> {
    const { root, call } = extensionCall;
    if (this.running >= limits.extensionCalls)
      throw new Failure("busy", `${limits.extensionCalls} calls of extensions are already running.`);
    const spare = this.spare?.isAlive ? this.spare : undefined;
    const thread = spare ?? new Thread(this.modules);
    this.spare = undefined;
    this.running++;
    let isOver = false;
    try {
      if (!spare) await unlessAborted(this.loaded(thread, "extension_failed"), call.signal);
      const outcome = new Promise<Produced>((resolve, reject) => {
        thread.listener = (message) => {
          isOver ||= message.kind === "done" || message.kind === "failed";
          if (message.kind === "done") resolve(message);
          else if (message.kind === "failed") reject(failureOf(message.fault, name, module));
          else serve(thread, message, extensionCall);
        };
      });
      thread.send({ kind: "run", key, args, root });
      return await unlessAborted(outcome, call.signal);
    } finally {
      this.running--;
      thread.listener = () => undefined;
      if (isOver && !this.spare) this.spare = thread;
      else thread.end();
    }
  }

  private loaded(thread: Thread, type: "invalid_config" | "extension_failed"): Promise<Registration[]> {
    let [current] = this.modules;
    let timer: NodeJS.Timeout;
    return new Promise<Registration[]>((resolve, reject) => {
      const fail = (cause: string): void => {
        thread.end();
        reject(new Failure(type, `The extension ${current} did not load: ${cause}`));
      };
      const seconds = limits.extensionLoadSeconds;
      timer = setTimeout(fail, seconds * 1000, `it was still at it after ${seconds} s`);
      thread.listener = (message) => {
        if (message.kind === "loading") current = message.module;
        if (message.kind === "loaded") resolve(message.registrations);
        if (message.kind === "failed") fail(message.fault.message);
      };
    }).finally(() => clearTimeout(timer));
  }
}

function serve(thread: Thread, message: FromThread, extensionCall: ExtensionCall): void {
  if (message.kind === "warn") extensionCall.call.warnings.add("extension", message.message);
  if (message.kind === "progress") extensionCall.call.progress(message.message);
  if (message.kind !== "ask") return;
  const { id, question } = message;
  extensionCall.answer(question).then(
    (value) => thread.send({ kind: "reply", id, value }),
    (error: unknown) => {
      const { type, message, details } = asFailure(error);
      thread.send({ kind: "reply", id, fault: { type, message, details } });
    },
  );
}

/** A failure of one of our tools passes through, so that `initializing` still means "ask again". */
function failureOf({ type, message, details, stack }: ExtensionError, name: string, module: string): Failure {
  if (type) return new Failure(type, message, details);
  const place = /^\s+at .*?([^/\\(]+:\d+):\d+\)?$/m.exec(stack ?? "")?.[1];
  return new Failure("extension_failed", `${name}, of ${module}, failed${place ? ` at ${place}` : ""}: ${message}`);
}
