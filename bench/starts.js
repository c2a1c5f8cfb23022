// Spawn to the first right references answer, and the memory and text of that answer.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { relative } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startDaemon } from "../test/support/daemon.js";
import { copyOf, read, scratch } from "../test/support/files.js";
import { javacErrors, javacUses } from "../test/support/javac.js";
import { plainCorpus, withEclipseFiles } from "./corpus.js";
import { memoryOfTree, timed } from "./measure.js";
import { startPeer } from "./peer.js";

const file = "src/org/apache/commons/lang3/StringUtils.java";

/** The question for both, and javac's answer to it as `path:line`. */
function question(root) {
  const lines = read(root, file).split("\n");
  const line = lines.findIndex((text) => text.includes("boolean isEmpty(final CharSequence"));
  const character = lines[line].indexOf("isEmpty");
  const uses = javacUses(root).get(`${file}:${line + 1}:${character + 1}`);
  return { line, character, expected: [...uses].map((use) => use.replace(/:\d+$/, "")).sort() };
}

async function ours(root, home, { expected }) {
  const { ms, value } = await timed(async () => {
    const server = await startDaemon(root, { home });
    const symbol = "org.apache.commons.lang3.StringUtils#isEmpty(CharSequence)";
    return { server, text: await server.text("java_references", { symbol, limit: 1000 }) };
  });
  const found = value.text
    .split(/\n(?=src)/)
    .slice(1)
    .flatMap((block) => [...block.matchAll(/^ {2}(\d+):/gm)].map(([, line]) => `${block.split("\n")[0]}:${line}`));
  assert.deepEqual(found.sort(), expected);
  return { ms, memory: memoryOfTree(value.server.child.pid), ...value };
}

/** It may answer before it is ready, so it is asked until it is right. It also lists Javadoc links, which is let pass. */
async function peer(root, home, { line, character, expected }) {
  const { ms, value } = await timed(async () => {
    const server = await startPeer(root, home);
    for (const end = Date.now() + 600_000; Date.now() < end; await delay(100)) {
      const text = await server.text("java_references", { file, line, character, includeDeclaration: false });
      const found = (JSON.parse(text).data ?? []).map(
        ({ uri, range }) => `${relative(root, fileURLToPath(uri))}:${range.start.line + 1}`,
      );
      if (expected.every((place) => found.includes(place))) return { server, text };
    }
    await server.stop();
    throw new Error("The peer gave no right answer in ten minutes.");
  });
  return { ms, memory: memoryOfTree(value.server.child.pid), ...value };
}

/** Adds the memory after a first verdict, once the daemon has settled. */
async function judge(result) {
  assert.equal((await result.server.json("java_diagnostics")).totalItems, 0);
  await delay(20_000);
  assert.equal((await result.server.json("java_status")).javacPids.length, 1);
  result.judging = memoryOfTree(result.server.child.pid);
}

export async function starts(results, rounds) {
  const small = plainCorpus();
  const asked = question(small);
  const row = (name, unit, target, other = "peer") => results.declare(name, { unit, other, target });
  const rows = {
    first: row("First right answer, very first start", "ms", 1.4),
    fresh: row("First right answer, new root", "ms", 3),
    warm: row("First right answer, warm restart", "ms", 2),
    firstMemory: row("Memory at that answer, very first start", "MB"),
    memory: row("Memory at that answer, new root", "MB", 3),
    judging: row("Memory while javac is resident", "MB", 2.5),
    bytes: row(`Text for ${asked.expected.length} references`, "B", 3),
    grep: row("The same text", "B", 1, "grep -rn"),
    javac: row("First right answer, new root, again", "ms", undefined, "javac"),
  };
  const record = (name, mine, theirs) => [rows[name].ours.push(mine), rows[name].theirs.push(theirs)];
  const once = async (contestant, root, home, after = () => {}) => {
    const result = await contestant(root, home, asked);
    await after(result);
    await result.server.stop();
    return result;
  };
  // The peer unpacks its jdtls once for each install. That is left out of its times, and ours is not.
  await once(peer, withEclipseFiles(copyOf(small)));
  let home;
  for (let round = 0; round < rounds; round++) {
    const [root, peerRoot, peerHome] = [copyOf(small), withEclipseFiles(copyOf(small)), scratch("peer")];
    home = scratch("home");
    const first = await once(ours, copyOf(small), home);
    const cold = await once(peer, peerRoot, peerHome);
    const fresh = await once(ours, root, home, judge);
    const peerWarm = await once(peer, peerRoot, peerHome);
    const warm = await once(ours, root, home);
    record("first", first.ms, cold.ms);
    record("fresh", fresh.ms, cold.ms);
    record("warm", warm.ms, peerWarm.ms);
    record("firstMemory", first.memory, cold.memory);
    record("memory", fresh.memory, cold.memory);
    record("judging", fresh.judging, cold.memory);
    record("bytes", Buffer.byteLength(fresh.text), Buffer.byteLength(cold.text));
    record(
      "grep",
      Buffer.byteLength(fresh.text),
      execFileSync("grep", ["-rn", "isEmpty(", "src"], { cwd: small }).length,
    );
    record("javac", fresh.ms, (await timed(() => assert.deepEqual(javacErrors(small), []))).ms);
  }

  const large = plainCorpus(10);
  Object.assign(rows, {
    scaleTime: row("First right answer, ten times the code", "ms", 0.1, "ours on one copy"),
    scaleMemory: row("Memory, ten times the code", "MB", 0.334, "ours on one copy"),
    largeTime: row("First right answer, ten times the code, again", "ms"),
    largeMemory: row("Memory, ten times the code, again", "MB"),
  });
  for (let round = 0; round < Math.ceil(rounds / 2); round++) {
    const mine = await once(ours, copyOf(large), home);
    const theirs = await once(peer, withEclipseFiles(copyOf(large)));
    record("scaleTime", mine.ms, rows.fresh.ours[round]);
    record("scaleMemory", mine.memory, rows.memory.ours[round]);
    record("largeTime", mine.ms, theirs.ms);
    record("largeMemory", mine.memory, theirs.memory);
  }
}
