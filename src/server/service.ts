import type { Groups } from "../base/settings.js";
import type { ListedTool } from "../tools/catalog.js";
import type { Offer } from "../tools/offer.js";
import type { Caller } from "../tools/pipeline.js";
import type { ToolResult } from "./results.js";

/** What the query of a request's URL asks for. */
export interface Wishes {
  /** Data in place of text. */
  json: boolean;
  groups: Groups;
  /** For calls that name none. */
  root?: string;
}

export interface ResourceContents {
  uri: string;
  mimeType?: string;
  text: string;
}

/** What stands behind the endpoint: one root's workspace, or the daemons of many. */
export interface Service {
  readonly offer: Offer;
  tools(wishes: Wishes): ListedTool[];
  /** It throws only a `ProtocolError`: a tool's failure is a result. */
  call(name: string, args: Record<string, unknown>, wishes: Wishes, caller: Caller): Promise<ToolResult>;
  read(uri: string, wishes: Wishes, caller: Caller): Promise<ResourceContents[]>;
}

/** A list is worked out once for each kind of wish. */
export function listing(list: (wishes: Wishes) => ListedTool[]): Service["tools"] {
  const lists = new Map<string, ListedTool[]>();
  return (wishes) => {
    const key = JSON.stringify([wishes.json, [...new Set(wishes.groups)].sort()]);
    if (!lists.has(key)) lists.set(key, list(wishes));
    return lists.get(key)!;
  };
}
