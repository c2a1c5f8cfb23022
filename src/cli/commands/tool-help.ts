import { loadUserConfig } from "../../base/config.js";
import { productName } from "../../base/package.js";
import { clip } from "../../base/words.js";
import { listTools, type ListedTool } from "../../tools/catalog.js";
import { loadRegistry } from "../../tools/extensions/load-registry.js";
import { table } from "../common/table.js";
import { holdsStrings, propertiesOf, toolNamed, type Property } from "../common/tool-arguments.js";
import type { CallOptions } from "./call.js";

/** Prints what `tools/list` holds. It asks no daemon, so that reading the help never starts an import. */
export async function printToolHelp(name: string | undefined, options: CallOptions, usage: string): Promise<void> {
  const { json } = options;
  const registry = await loadRegistry(loadUserConfig({ file: options.config }));
  const tools = listTools(registry.listed(), { json: true, readOnly: false });
  const tool = name === undefined ? undefined : toolNamed(tools, name);
  if (json) console.log(JSON.stringify(tool ?? { tools }));
  else console.log(tool ? helpOf(tool) : `${usage}\n${overview(tools)}`);
}

function overview(tools: ListedTool[]): string {
  const room = Math.max((process.stdout.columns || 120) - 27, 40);
  const rows = tools.map(({ name, description }) => [name, clip(description.replace(/\. .*/s, "."), room)]);
  return `Tools:\n${table(rows, "  ")}\n\n"${productName} call <tool> --help" shows a tool's arguments.`;
}

function helpOf(tool: ListedTool): string {
  const rows = Object.entries(propertiesOf(tool)).map(([key, property]) => [
    `${key}=${placeholder(property)}`,
    [tool.inputSchema.required?.includes(key) ? "Required." : "", property.description ?? ""].join(" ").trim(),
  ]);
  const usage = `Usage: ${productName} call ${tool.name}${rows.length > 0 ? " [key=value ...]" : ""}`;
  return [usage, tool.description, ...(rows.length > 0 ? [`Arguments:\n${table(rows, "  ")}`] : [])].join("\n\n");
}

function placeholder(property: Property): string {
  const { type, enum: choices, items = {}, properties } = property;
  if (holdsStrings(property)) return "<name>=<text>...";
  if (choices) return choices.join("|");
  if (type === "boolean") return "true|false";
  if (type === "array") return `${placeholder(items)}...`;
  if (properties) return `<JSON with ${Object.keys(properties).join(", ")}>`;
  return type === "string" ? "<text>" : type === "integer" || type === "number" ? "<n>" : "<JSON>";
}
