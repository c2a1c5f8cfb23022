import { unknownTool } from "../base/near-names.js";
import type { Groups, ToolGroup } from "../base/settings.js";
import { tools } from "./index.js";
import type { Tool } from "./kit/define.js";
import { prompts, type Prompt } from "./prompts.js";
import { batchOf } from "./refactor/batch.js";
import type { ChangeTool } from "./refactor/define.js";
import { resources, type Resource } from "./resources.js";

/** The tools, resources and prompts of one endpoint: the built-in ones, with the changes that extensions make. */
export class ToolRegistry {
  readonly tools = new Map<string, Tool>();
  readonly resources = new Map<string, Resource>(resources.map((resource) => [resource.uri, resource]));
  readonly prompts = new Map<string, Prompt>(prompts.map((prompt) => [prompt.name, prompt]));
  /** The group of each tool. A tool without a group is always listed. */
  private readonly groups = new Map<string, ToolGroup | undefined>();

  constructor() {
    // A tool that an extension has removed or replaced cannot be a step of a batch either.
    const batch = batchOf(() => [...this.tools.values()].filter((tool): tool is ChangeTool => "step" in tool));
    for (const [group, members] of Object.entries(tools(batch))) {
      for (const tool of members) {
        this.tools.set(tool.name, tool);
        this.groups.set(tool.name, group === "always" ? undefined : (group as ToolGroup));
      }
    }
  }

  /** A replacement keeps the place and the group of the tool before it. */
  put(tool: Tool): void {
    this.tools.set(tool.name, tool);
    if (!this.groups.has(tool.name)) this.groups.set(tool.name, "extensions");
  }

  listed(groups: Groups = ["all"]): Tool[] {
    const isWanted = (group: ToolGroup | undefined): boolean =>
      !group || groups.some((each) => each === "all" || each === group);
    return [...this.tools.values()].filter(({ name }) => isWanted(this.groups.get(name)));
  }

  tool(name: string): Tool {
    const tool = this.tools.get(name);
    if (tool) return tool;
    throw unknownTool(name, [...this.tools.keys()]);
  }
}
