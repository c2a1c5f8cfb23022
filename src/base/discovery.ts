import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { privateFolder, rootKey, type Folders } from "./folders.js";

const discoverySchema = z.object({
  root: z.string(),
  state: z.string(),
  url: z.string(),
  pid: z.int(),
  startedAt: z.string(),
  version: z.string(),
});

/** How clients find the daemon of a root. A killed daemon leaves its file behind. */
export type Discovery = z.infer<typeof discoverySchema>;

export function discoveryFile(folders: Folders, root: string): string {
  return join(folders.state, "daemons", `${rootKey(root)}.json`);
}

export function writeDiscovery(folders: Folders, discovery: Discovery): void {
  const file = discoveryFile(folders, discovery.root);
  privateFolder(dirname(file));
  writeFileAtomic.sync(file, JSON.stringify(discovery, null, 2), { mode: 0o600, fsync: false });
}

export function readDiscovery(file: string): Discovery | undefined {
  try {
    return discoverySchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}

export function removeDiscovery(folders: Folders, root: string): void {
  rmSync(discoveryFile(folders, root), { force: true });
}
