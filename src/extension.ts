// The package's public API. docs/extensions.md is its manual.
import type { z } from "zod";

/** What a tool answers under `format=json`. docs/tools.md lists the fields of each. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- The shape depends on a name that is only known at run time.
export type Data = Record<string, any>;

/** What `call`, `all` and `read` throw. Uncaught, it becomes the failure of the extension's own call. */
export interface ToolError extends Error {
  /** Such as `symbol_not_found`. */
  type: string;
  details: Data;
}

export interface Context {
  /** The project's folder. */
  root: string;
  /** Calls a tool on the disk as it is now. Its warnings become the caller's too. */
  call: (tool: string, args?: object) => Promise<Data>;
  /** The items of every page of a tool's list. */
  all: (tool: string, args?: object) => Promise<Data[]>;
  /** A Java file's text, decoded as its build would. */
  read: (path: string) => Promise<string>;
  /** Says why the answer may be incomplete. */
  warn: (message: string) => void;
  progress: (message: string) => void;
}

export type Arguments<Input extends z.ZodRawShape> = z.output<z.ZodObject<Input>>;

interface Named<Input extends z.ZodRawShape> {
  /** Letters, digits, `_` and `-`. An existing tool of that name is replaced. */
  name: string;
  description: string;
  /** A zod schema for each argument. */
  input?: Input;
}

export interface ToolDefinition<Input extends z.ZodRawShape, Result> extends Named<Input> {
  /** Promises that it changes nothing, so clients need not ask and may repeat it. It can then only read and preview. */
  readOnly?: boolean;
  paged?: false;
  run: (args: Arguments<Input>, context: Context) => Result | Promise<Result>;
  /** The result for a model. The default is its JSON. */
  text?: (result: Result) => string;
}

/** Gives a whole list, which the daemon pages by `offset` and `limit`. */
export interface ListDefinition<Input extends z.ZodRawShape, Item> extends Named<Input> {
  readOnly?: boolean;
  paged: true;
  run: (args: Arguments<Input>, context: Context) => Item[] | Promise<Item[]>;
  /** One item for a model, below its `path` if it has one. The default is its JSON. */
  line?: (item: Item) => string;
}

export interface Change {
  title?: string;
  /** The whole new text of Java files, by path. Null deletes one. */
  files: Record<string, string | null>;
}

/** Gives new texts, which the daemon compiles, previews, writes on `apply` and can undo. */
export interface ChangeDefinition<Input extends z.ZodRawShape> extends Named<Input> {
  /** It is there to change what the code does, so it is compiled but not checked for that. */
  changesBehaviour?: boolean;
  run: (args: Arguments<Input>, context: Context) => Change | Promise<Change>;
}

export interface ResourceDefinition {
  /** It may end in one `{variable}`. */
  uri: string;
  name: string;
  description?: string;
  /** The default is `text/plain`. */
  mimeType?: string;
  /** `value` is that of the variable. */
  read: (value: string, context: Context) => string | Promise<string>;
}

export interface PromptDefinition {
  name: string;
  description?: string;
  arguments?: { name: string; description?: string; required?: boolean }[];
  text: (args: Record<string, string | undefined>) => string | Promise<string>;
}

export interface Api {
  z: typeof z;
  addTool: {
    <Input extends z.ZodRawShape, Item>(tool: ListDefinition<Input, Item>): void;
    <Input extends z.ZodRawShape, Result>(tool: ToolDefinition<Input, Result>): void;
  };
  addChange: <Input extends z.ZodRawShape>(change: ChangeDefinition<Input>) => void;
  addResource: (resource: ResourceDefinition) => void;
  addPrompt: (prompt: PromptDefinition) => void;
  removeTool: (name: string) => void;
  removeResource: (uri: string) => void;
  removePrompt: (name: string) => void;
}

/** The default export of an extension's module. */
export type Extension = (api: Api) => void | Promise<void>;
