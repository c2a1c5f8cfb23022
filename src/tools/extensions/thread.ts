// The entry point of an extension thread. It loads every extension module, keeps the functions that they register, and
// reports the registrations to the daemon (host.ts). It then runs one call at a time. When an extension calls a tool or
// reads a source, the thread sends an `ask` message and waits for the `reply` with the same id.
import { Console } from "node:console";
import { pathToFileURL } from "node:url";
import { parentPort, workerData } from "node:worker_threads";
import { Failure, messageOf } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import type { Context, Data, Extension } from "../../extension.js";
import { apiFor, type Handler } from "./api.js";
import type { ExtensionError, ExtensionRequest, FromThread, Registration, ToThread } from "./messages.js";

// The daemon's stdout is reserved for results, so `console` writes to stderr.
globalThis.console = new Console(process.stderr);

const port = parentPort!;
const handlers = new Map<string, Handler | undefined>();
const asked = new Map<number, (reply: Extract<ToThread, { kind: "reply" }>) => void>();
let lastId = 0;

/** Results go through JSON, as they will to the client. */
function send(message: FromThread): void {
  port.postMessage(JSON.parse(JSON.stringify(message)));
}

function faultOf(error: unknown): ExtensionError {
  if (error instanceof Failure) return { type: error.type, message: error.message, details: error.details };
  return { message: messageOf(error), stack: error instanceof Error ? error.stack : undefined };
}

async function load(modules: string[]): Promise<Registration[]> {
  const registrations: Registration[] = [];
  for (const module of modules) {
    send({ kind: "loading", module });
    const { default: extension } = (await import(pathToFileURL(module).href)) as { default?: Extension };
    if (typeof extension !== "function") throw new Error("its default export is no function");
    let isLoading = true;
    await extension(
      apiFor((act, handler) => {
        if (!isLoading) throw new Error(`${act.verb} works only while the extension loads`);
        const key = `${registrations.length} ${act.verb} ${act.name}`;
        registrations.push({ ...act, module, key });
        handlers.set(key, handler);
      }),
    );
    isLoading = false;
  }
  return registrations;
}

async function run({ key, args, root }: Extract<ToThread, { kind: "run" }>): Promise<void> {
  let isOver = false;
  /** Drops messages from work that a finished call left running, which would be taken for the next call's. */
  const say = (message: FromThread): void => void (isOver || send(message));
  const ask = <T>(question: ExtensionRequest): Promise<T> =>
    new Promise((resolve, reject) => {
      asked.set(++lastId, ({ value, fault }) =>
        fault ? reject(new Failure(fault.type!, fault.message, fault.details)) : resolve(value as T),
      );
      say({ kind: "ask", id: lastId, question });
    });
  const context: Context = {
    root,
    call: (tool, args = {}) => ask({ tool, args }),
    all: async (tool, args = {}) => {
      const items: Data[] = [];
      for (let offset: unknown = 0; typeof offset === "number";) {
        const page = await context.call(tool, { ...args, offset, limit: limits.pageItems });
        items.push(...(page.items as Data[]));
        offset = page.nextOffset;
      }
      return items;
    },
    read: (path) => ask({ path }),
    warn: (message) => say({ kind: "warn", message: String(message) }),
    progress: (message) => say({ kind: "progress", message: String(message) }),
  };
  try {
    const handler = handlers.get(key);
    if (!handler) throw new Error("its module has changed since the daemon started. Stop the daemon to load it anew");
    send({ kind: "done", ...(await handler(args, context)) });
  } catch (error) {
    send({ kind: "failed", fault: faultOf(error) });
  } finally {
    isOver = true;
    asked.clear();
  }
}

port.on("message", (message: ToThread) => {
  if (message.kind === "run") return void run(message);
  asked.get(message.id)?.(message);
  asked.delete(message.id);
});

await load(workerData as string[]).then(
  (registrations) => send({ kind: "loaded", registrations }),
  (error: unknown) => send({ kind: "failed", fault: faultOf(error) }),
);
