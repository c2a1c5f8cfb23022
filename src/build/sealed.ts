/**
 * Stores a text that may contain the values of environment variables, without storing those values. Each value in the
 * text is replaced by a numbered placeholder, and a salted hash of the values is kept. The text can be restored only in
 * an environment with the same values.
 */
import { createHmac, randomBytes } from "node:crypto";
import { inJson } from "../base/json.js";
import { valuesIn } from "./variables.js";

export interface Sealed {
  variables: string[];
  salt: string;
  hash: string;
  /** JSON, once its marks are replaced. */
  text: string;
}

/** JSON text never holds this character itself. */
const mark = "\u0002";

export function seal(json: string, variables: string[], env: NodeJS.ProcessEnv): Sealed {
  const salt = randomBytes(16).toString("base64");
  const secrets = secretsOf(variables, env).map(inJson);
  const pattern = new RegExp(secrets.map((secret) => secret.replace(/\W/g, "\\$&")).join("|"), "g");
  const text = secrets.length > 0 ? json.replace(pattern, (found) => mark + secrets.indexOf(found) + mark) : json;
  return { variables, salt, hash: hashOf(salt, variables, env), text };
}

/** Undefined if one of the variables has another value now. */
export function unseal({ variables, salt, hash, text }: Sealed, env: NodeJS.ProcessEnv): string | undefined {
  if (hash !== hashOf(salt, variables, env)) return undefined;
  const secrets = secretsOf(variables, env).map(inJson);
  return text
    .split(mark)
    .map((part, index) => (index % 2 === 0 ? part : secrets[Number(part)]))
    .join("");
}

/** The values, and those of the options in them, as in MAVEN_OPTS=-Dpassword=secret. The longest come first. */
export function secretsOf(variables: string[], env: NodeJS.ProcessEnv): string[] {
  const values = [...valuesIn(variables, env).values()];
  const options = values.flatMap((value) => [...value.matchAll(/=["']?([^\s"']+)/g)].map(([, given]) => given!));
  return [...new Set([...values, ...options])].filter(Boolean).sort((a, b) => b.length - a.length);
}

function hashOf(salt: string, variables: string[], env: NodeJS.ProcessEnv): string {
  return createHmac("sha256", salt)
    .update(JSON.stringify([...valuesIn(variables, env)]))
    .digest("base64");
}
