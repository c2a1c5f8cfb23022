// From the spawn to the first right answer, on 100,000 lines.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { copyOf, scratch } from "../test/support/files.js";
import { firstAnswer, ours, peer, questionAbout, serena, untilReady } from "./contestants.js";
import { longPackage, plainCorpus, withEclipseFiles } from "./corpus.js";
import { memoryOfTree } from "./measure.js";
import { installPeer } from "./peer.js";
import { installSerena } from "./serena.js";

/** The memory after a first verdict, once the daemon has settled. */
async function judging(server) {
  assert.equal((await server.json("java_diagnostics")).totalItems, 0);
  await untilReady(server);
  await delay(15_000);
  assert.equal((await server.json("java_status")).javacPids.length, 1);
  return memoryOfTree(server.child.pid);
}

export async function starts(results, rounds) {
  installPeer();
  await installSerena();
  const corpus = plainCorpus();
  const question = questionAbout(corpus);
  const fresh = (contestant) => (contestant === ours ? copyOf(corpus) : withEclipseFiles(copyOf(corpus)));
  const run = (contestant, kind, more = {}) =>
    firstAnswer(contestant, kind, { question, root: more.root ?? fresh(contestant), home: scratch("home"), ...more });
  const add = (name, unit, other, target, mine, theirs) => results.add(name, { unit, other, target }, mine, theirs);
  // The peer unpacks its jdtls once for each install. That is left out of its times, and ours is not.
  await run(peer, "outline");
  let home;
  for (let round = 0; round < rounds; round++) {
    const [peerOutline, serenaOutline] = [await run(peer, "outline"), await run(serena, "outline")];
    for (const kind of ["outline", "search", "source"]) {
      const { ms } = await run(ours, kind);
      add(`Very first start to ${kind}`, "ms", "the peer's outline", 20, ms, peerOutline.ms);
      if (kind === "outline") add("The same outline", "ms", "Serena", undefined, ms, serenaOutline.ms);
    }
    home = scratch("home");
    const [own, theirs] = [
      { root: fresh(ours), home },
      { root: fresh(peer), home: scratch("peer") },
    ];
    const first = await run(ours, "references", { home, after: untilReady });
    const cold = await run(peer, "references", theirs);
    const newRoot = await run(ours, "references", { ...own, after: judging });
    const peerWarm = await run(peer, "references", theirs);
    const warm = await run(ours, "references", own);
    const other = await run(serena, "references");
    add("References, very first start", "ms", "the peer", 2, first.ms, cold.ms);
    add("The same references", "ms", "Serena", undefined, first.ms, other.ms);
    add("References, new root", "ms", "the peer", 4, newRoot.ms, cold.ms);
    add("References, restart", "ms", "the peer", 5, warm.ms, peerWarm.ms);
    add("Memory at that answer, new root", "MB", "the peer", 3, newRoot.memory, cold.memory);
    add("The same memory", "MB", "Serena", undefined, newRoot.memory, other.memory);
    add("Memory while javac is resident", "MB", "the peer", 2.5, newRoot.later, cold.memory);
    add(`Text for ${question.expected.length} references`, "B", "the peer", 4, newRoot.bytes, cold.bytes);
    add("The same text", "B", "Serena", undefined, newRoot.bytes, other.bytes);
    const grep = execFileSync("grep", ["-rn", "isEmpty(", "src"], { cwd: corpus }).length;
    add("The same text, again", "B", "grep -rn", 1, newRoot.bytes, grep);
  }
  const { root, folder } = longPackage();
  const long = { question: questionAbout(root, folder) };
  const mine = await run(ours, "references", { ...long, root, home });
  const theirs = await run(peer, "references", { ...long, root: withEclipseFiles(copyOf(root)) });
  add("Text for the references, long package", "B", "the peer", 4, mine.bytes, theirs.bytes);
}
