import { createHash } from "node:crypto";

/** Identifies a content. The result can be used in a file's name. */
export function hashOf(content: Buffer | string): string {
  return createHash("sha1").update(content).digest("base64url");
}

export function hashOfJson(value: unknown): string {
  return hashOf(JSON.stringify(value));
}
