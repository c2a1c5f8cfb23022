import * as z from "zod";
import { isObject } from "../../base/json.js";
import { count } from "../../base/words.js";
import type { Change } from "../../extension.js";
import { replaceFiles } from "../../java/refactor/operations/replace-files.js";
import { paging, type Paging } from "../kit/arguments.js";
import { defineTool, type Answer, type Tool } from "../kit/define.js";
import { listAnswer, pageOf } from "../kit/pages.js";
import { change, changeShape, changing } from "../refactor/change.js";
import { extensionCallOf, type Rights } from "./extension-call.js";
import type { Host } from "./host.js";
import type { Produced, Registration, ToolEntry } from "./messages.js";

type Entry = Registration & ToolEntry;

/** An extension's own result may hold anything in `status` and `error`, the fields that a failure uses. */
const anyData = z.object({ status: z.unknown().optional(), error: z.unknown().optional() });

/** The arguments that the extension declares, and those that the daemon adds, such as paging. */
function argumentsOf(
  { name, input }: Entry,
  added: z.ZodRawShape,
): { shape: z.ZodRawShape; own: (args: object) => object } {
  const { shape } = z.fromJSONSchema(input as z.core.JSONSchema.JSONSchema) as z.ZodObject;
  const taken = [...Object.keys(added), "root"].find((key) => key in shape);
  if (taken) throw new Error(`${name} cannot have an argument ${taken}, which is the daemon's`);
  const own = (args: object): object => Object.fromEntries(Object.entries(args).filter(([key]) => key in shape));
  return { shape: { ...shape, ...added }, own };
}

export function extensionTool(host: Host, entry: Entry, toolNamed: Rights["toolNamed"]): Tool {
  const { name, description, readOnly = false, paged } = entry;
  const { shape, own } = argumentsOf(entry, paged ? paging : {});
  return defineTool({
    name,
    description,
    needs: "nothing",
    annotations: { readOnlyHint: readOnly },
    input: shape,
    output: paged ? pageOf(z.unknown()) : anyData,
    run: async (args, { workspace, call }) => {
      const produced = await host.run(
        entry,
        own(args),
        extensionCallOf(workspace, call, { toolNamed, mayWrite: !readOnly }),
      );
      return (paged ? pagedAnswer(name, produced, args) : wholeAnswer(produced)) as Answer<never>;
    },
  });
}

/** Wraps a result that is not an object, since MCP's structured content must be one. */
function wholeAnswer({ value = {}, text }: Produced): Answer {
  return {
    data: () => (isObject(value) ? value : Array.isArray(value) ? { items: value } : { value }),
    text: () => text ?? (typeof value === "string" ? value : JSON.stringify(value)),
  };
}

function pagedAnswer(name: string, { value, lines }: Produced, args: Paging): Answer {
  const items = (value as unknown[]).map((item, index) => ({ item, line: lines?.[index] }));
  const pathOf = ({ item }: { item: unknown }): unknown => (isObject(item) ? item.path : undefined);
  return listAnswer(items, args, {
    heading: `${name}: ${count(items.length, "item")}`,
    group:
      lines && items.every((each) => typeof pathOf(each) === "string") ? (each) => pathOf(each) as string : undefined,
    line: ({ item, line }) => line ?? (typeof item === "string" ? item : JSON.stringify(item)),
    item: ({ item }) => item,
  });
}

/** The extension computes its files before the workspace is locked for the change, so that it can call tools. */
export function extensionChange(host: Host, entry: Entry, toolNamed: Rights["toolNamed"]): Tool {
  const { name, description, changesBehaviour } = entry;
  // An extension may have an argument of its own named `test` or `diff`, and then goes without ours.
  const { properties = {} } = entry.input as { properties?: object };
  const added = Object.entries(changing).filter(([key]) => !(["test", "diff"].includes(key) && key in properties));
  const { shape, own } = argumentsOf(entry, Object.fromEntries(added));
  const tool = defineTool({
    name,
    description,
    needs: "nothing",
    annotations: { readOnlyHint: false, destructiveHint: true },
    input: shape,
    output: changeShape,
    run: async (args, { workspace, call }) => {
      const seen = new Map<string, string>();
      const onRead = (path: string, text: string): void => void seen.set(path, seen.get(path) ?? text);
      const extensionCall = extensionCallOf(workspace, call, { toolNamed, mayWrite: false, onRead });
      const { title = name, files } = (await host.run(entry, own(args), extensionCall)).value as Change;
      return workspace.use("draft", call, (draft) =>
        change(draft, Object.fromEntries(added.map(([key]) => [key, args[key]])), (rewrite) => {
          replaceFiles(rewrite, files, seen);
          const ifEmpty = `${title}: nothing to change.`;
          return Promise.resolve({ title, ifEmpty, keeps: changesBehaviour ? "nothing" : "behaviour" });
        }),
      );
    },
  });
  return { ...tool, isChange: true };
}
