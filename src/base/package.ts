import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder that holds package.json. It may be read-only. */
export const packageFolder: string = fileURLToPath(new URL("../..", import.meta.url));

export const { name: productName, version: productVersion } = JSON.parse(
  readFileSync(join(packageFolder, "package.json"), "utf8"),
) as { name: string; version: string };
