// How each server is started and asked the same questions, and when its answer counts.
import assert from "node:assert/strict";
import { join, relative } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startDaemon } from "../test/support/daemon.js";
import { read } from "../test/support/files.js";
import { javacUses } from "../test/support/javac.js";
import { untilStored } from "../test/support/stored-bindings.js";
import { memoryOfTree } from "./measure.js";
import { startPeer } from "./peer.js";
import { startSerena } from "./serena.js";

/** Who uses StringUtils#isEmpty, and javac's answer as `path:line`. */
export function questionAbout(root, folder = "org/apache/commons/lang3") {
  const file = join("src", folder, "StringUtils.java");
  const lines = read(root, file).split("\n");
  const line = lines.findIndex((text) => text.includes("boolean isEmpty(final CharSequence"));
  const character = lines[line].indexOf("isEmpty");
  const uses = javacUses(root).get(`${file}:${line + 1}:${character + 1}`);
  const symbol = `${folder.replaceAll("/", ".")}.StringUtils#isEmpty(CharSequence)`;
  return { file, line, character, symbol, expected: [...uses].map((use) => use.replace(/:\d+$/, "")).sort() };
}

/** The others may answer before they are ready, so they are asked until they are right. */
async function untilRight(ask, isRight) {
  for (const end = Date.now() + 600_000; ; await delay(100)) {
    const text = await ask();
    if (isRight(text)) return text;
    if (Date.now() > end) throw new Error(`No right answer in ten minutes: ${text.slice(0, 500)}`);
  }
}

const isOutline = (text) => text.includes("isEmpty") && text.includes("wrapIfMissing");

async function mustHold(asking, pattern) {
  assert.match(await asking, pattern);
  return asking;
}

export const ours = {
  start: (root, home, env) => startDaemon(root, { home, env }),
  outline: (server, { file }) =>
    mustHold(server.text("java_document_symbols", { file, limit: 1000 }), /isEmpty.*wrapIfMissing/s),
  search: (server) =>
    mustHold(server.text("java_workspace_symbols", { query: "lang3.StringUtils" }), /class org\S+StringUtils/),
  source: (server, { symbol }) => mustHold(server.text("java_source", { symbol }), /cs == null/),
  async references(server, { symbol, expected }) {
    const text = await server.text("java_references", { symbol, limit: 1000 });
    assert.deepEqual(placesIn(text), expected);
    return text;
  },
};

function placesIn(text) {
  const blocks = text.split(/\n(?=src)/).slice(1);
  return blocks
    .flatMap((block) => [...block.matchAll(/^ {2}(\d+):/gm)].map(([, line]) => `${block.split("\n")[0]}:${line}`))
    .sort();
}

/** It also lists Javadoc links, which is let pass. */
export const peer = {
  start: startPeer,
  outline: (server, { file }) => untilRight(() => server.text("java_document_symbols", { file }), isOutline),
  references: (server, { file, line, character, expected }, root) =>
    untilRight(
      () => server.text("java_references", { file, line, character, includeDeclaration: false }),
      (text) => {
        const found = (JSON.parse(text).data ?? []).map(
          ({ uri, range }) => `${relative(root, fileURLToPath(uri))}:${range.start.line + 1}`,
        );
        return expected.every((place) => found.includes(place));
      },
    ),
};

/** Its answer counts once it names every file. */
export const serena = {
  start: startSerena,
  outline: (server, { file }) =>
    untilRight(() => server.text("get_symbols_overview", { relative_path: file, depth: 1 }), isOutline),
  references: (server, { file, expected }) =>
    untilRight(
      () => server.text("find_referencing_symbols", { name_path: "StringUtils/isEmpty", relative_path: file }),
      (text) => expected.every((place) => text.includes(place.replace(/:\d+$/, ""))),
    ),
};

/** From the spawn to the first right answer. `after` gets the server while it still runs. */
export async function firstAnswer(contestant, kind, { root, home, question, env, after }) {
  const began = performance.now();
  const server = await contestant.start(root, home, env);
  try {
    const text = await contestant[kind](server, question, root);
    const result = {
      ms: performance.now() - began,
      bytes: Buffer.byteLength(text),
      memory: await memoryOfTree(server.child.pid),
    };
    return { ...result, later: await after?.(server) };
  } finally {
    await server.stop();
  }
}

/** So that a stop finds the indexes and the stored bindings whole, as it would after real use. */
export const untilReady = untilStored;
