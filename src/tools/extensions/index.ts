import { Failure, messageOf } from "../../base/errors.js";
import { Warnings } from "../../base/warnings.js";
import type { Tool } from "../kit/define.js";
import { perform } from "../pipeline.js";
import type { ToolRegistry } from "../registry.js";
import { extensionCallOf } from "./extension-call.js";
import { Host } from "./host.js";
import type { Registration } from "./messages.js";
import { extensionChange, extensionTool } from "./tools.js";

/** Loads the modules, and applies their additions and removals to the registry in order. */
export async function extend(registry: ToolRegistry, modules: string[]): Promise<void> {
  const host = new Host(modules);
  const ours = new Map(registry.tools);
  /** A built-in tool that an extension removes is hidden from clients, but extensions can still call it. */
  const toolNamed = (name: string): Tool => registry.tools.get(name) ?? ours.get(name) ?? registry.tool(name);
  for (const registration of await host.load()) {
    try {
      carryOut(registry, host, registration, toolNamed);
    } catch (error) {
      throw new Failure("invalid_config", `The extension ${registration.module} did not load: ${messageOf(error)}`);
    }
  }
}

function carryOut(registry: ToolRegistry, host: Host, act: Registration, toolNamed: (name: string) => Tool): void {
  switch (act.verb) {
    case "addTool":
    case "addChange": {
      const replaced = registry.tools.get(act.name);
      const make = act.verb === "addTool" ? extensionTool : extensionChange;
      return registry.put(make(host, act, (name) => (name === act.name && replaced) || toolNamed(name)));
    }
    case "addResource": {
      const { uri, name, description, mimeType } = act;
      return void registry.resources.set(uri, {
        uri,
        name,
        description,
        mimeType,
        read: (value, workspace, caller) =>
          perform(workspace, uri, caller, async (call) => {
            const produced = await host.run(
              act,
              value,
              extensionCallOf(workspace, call, { toolNamed, mayWrite: false }),
            );
            return { data: () => ({}), text: () => produced.value as string };
          }),
      });
    }
    case "addPrompt":
      return void registry.prompts.set(act.name, {
        name: act.name,
        description: act.description,
        arguments: act.arguments,
        text: async (args, signal) => {
          const call = { signal, progress: () => undefined, warnings: new Warnings() };
          return (await host.run(act, args, { root: "", call, answer: () => Promise.resolve() })).value as string;
        },
      });
    default: {
      const from = { removeTool: registry.tools, removeResource: registry.resources, removePrompt: registry.prompts }[
        act.verb
      ];
      if (!from.delete(act.name)) throw new Error(`${act.verb}: there is no ${act.name}`);
    }
  }
}
