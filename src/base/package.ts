import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";

// The package finds itself by name, since the bundle puts this code at another depth than the source has it.
const manifest = createRequire(import.meta.url).resolve("java-lsp-mcp/package.json");

/** The folder that holds package.json. It may be read-only. */
export const packageFolder: string = dirname(manifest);

export const { name: productName, version: productVersion } = JSON.parse(readFileSync(manifest, "utf8")) as {
  name: string;
  version: string;
};
