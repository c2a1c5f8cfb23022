import type { UserConfig } from "../../base/config.js";
import { ToolRegistry } from "../registry.js";

/** The built-in tools, resources and prompts, with the changes that the configured extensions make. */
export async function loadRegistry({ settings }: UserConfig): Promise<ToolRegistry> {
  const registry = new ToolRegistry();
  const modules = settings.JAVA_LSP_MCP_EXTENSIONS;
  if (modules.length > 0) await (await import("./index.js")).extend(registry, modules);
  return registry;
}
