import { limits } from "../base/limits.js";

const steps = new Int8Array(256);
for (const bracket of "([{") steps[bracket.charCodeAt(0)] = 1;
for (const bracket of ")]}") steps[bracket.charCodeAt(0)] = -1;

const notCode = /\/\/.*|\/\*[^]*?\*\/|"""[^]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;

export const tooDeep = `nests brackets deeper than the limit of ${limits.nesting}`;

function exceeds(bytes: Buffer): boolean {
  for (let index = 0, depth = 0; index < bytes.length; index++) {
    depth += steps[bytes[index]!]!;
    if (depth > limits.nesting) return true;
  }
  return false;
}

/** Such a source would overflow the stack of our parser, of jdtls or of javac. */
export function isTooDeep(source: Buffer): boolean {
  return exceeds(source) && exceeds(Buffer.from(source.toString("latin1").replace(notCode, ""), "latin1"));
}
