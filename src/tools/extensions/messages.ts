// The messages between the daemon and an extension's thread.
import type { ErrorType } from "../../base/errors.js";

export interface ToolEntry {
  name: string;
  description: string;
  /** The JSON schema of its arguments. */
  input: object;
  readOnly?: boolean;
  paged?: boolean;
  changesBehaviour?: boolean;
}

export interface ResourceEntry {
  uri: string;
  name: string;
  description: string;
  mimeType: string;
}

export interface PromptEntry {
  name: string;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
}

/** One call of the extension API, such as `addTool`. */
export type Act =
  | ({ verb: "addTool" | "addChange" } & ToolEntry)
  | ({ verb: "addResource" } & ResourceEntry)
  | ({ verb: "addPrompt" } & PromptEntry)
  | { verb: "removeTool" | "removeResource" | "removePrompt"; name: string };

/** `key` identifies the registered function. It is the same in every thread. */
export type Registration = Act & { module: string; key: string };

export interface ExtensionError {
  type?: ErrorType;
  message: string;
  details?: Record<string, unknown>;
  stack?: string;
}

export interface Produced {
  value: unknown;
  text?: string;
  lines?: string[];
}

export type ExtensionRequest = { tool: string; args: unknown } | { path: string };

export type ToThread =
  | { kind: "run"; key: string; args: unknown; root: string }
  | { kind: "reply"; id: number; value?: unknown; fault?: ExtensionError };

export type FromThread =
  | { kind: "loading"; module: string }
  | { kind: "loaded"; registrations: Registration[] }
  | { kind: "ask"; id: number; question: ExtensionRequest }
  | { kind: "warn" | "progress"; message: string }
  | ({ kind: "done" } & Produced)
  | { kind: "failed"; fault: ExtensionError };
