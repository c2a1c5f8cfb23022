// From the spawn to the first right answer, on 100,000 lines.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { commitAll, copyOf, git, scratch } from "../test/support/files.js";
import { firstAnswer, ours, peer, questionAbout, serena, untilReady } from "./contestants.js";
import { longPackage, plainCorpus, withEclipseFiles } from "./corpus.js";
import { memoryOfTree, processTree } from "./measure.js";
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

/** The memory once jdtls and javac have stopped for lack of work, which by default each does after five minutes. */
async function resting(server) {
  await untilReady(server);
  while (processTree(server.child.pid).length > 1) await delay(200);
  await delay(1000);
  return memoryOfTree(server.child.pid);
}

function contest(results) {
  installPeer();
  const corpus = plainCorpus();
  const question = questionAbout(corpus);
  const fresh = (contestant) => (contestant === ours ? copyOf(corpus) : withEclipseFiles(copyOf(corpus)));
  const run = (contestant, kind, more = {}) =>
    firstAnswer(contestant, kind, { question, root: more.root ?? fresh(contestant), home: scratch("home"), ...more });
  const add = (name, unit, other, target, mine, theirs) => results.add(name, { unit, other, target }, mine, theirs);
  return { corpus, question, fresh, run, add };
}

/** Our starts beside the peer's. */
export async function starts(results, rounds) {
  const { corpus, question, fresh, run, add } = contest(results);
  // The peer unpacks its jdtls once for each install. That is left out of its times, and ours is not.
  await run(peer, "outline");
  for (let round = 0; round < rounds; round++) {
    const peerOutline = await run(peer, "outline");
    for (const kind of ["outline", "search", "source"])
      add(`Very first start to ${kind}`, "ms", "the peer's outline", 15, (await run(ours, kind)).ms, peerOutline.ms);
    const [home, second] = [scratch("home"), join(scratch("worktree"), "task")];
    const own = { root: commitAll(fresh(ours)), home };
    const theirs = { root: fresh(peer), home: scratch("peer") };
    git(own.root, "worktree", "add", "-q", second);
    const brief = { JAVA_LSP_MCP_JDTLS_IDLE_SECONDS: "1", JAVA_LSP_MCP_JAVAC_IDLE_SECONDS: "1" };
    const first = await run(ours, "references", { ...own, env: brief, after: resting });
    const cold = await run(peer, "references", theirs);
    const newRoot = await run(ours, "references", { home });
    const peerWarm = await run(peer, "references", theirs);
    const warm = await run(ours, "references", own);
    const worktree = await run(ours, "references", { root: second, home });
    add("References, very first start", "ms", "the peer", 2.5, first.ms, cold.ms);
    add("References, new root", "ms", "the peer", 4, newRoot.ms, cold.ms);
    add("References, restart", "ms", "the peer's restart", 8, warm.ms, peerWarm.ms);
    add("References, second worktree", "ms", "the peer's restart", 8, worktree.ms, peerWarm.ms);
    add("Memory at that answer, new root", "MB", "the peer", 4, newRoot.memory, cold.memory);
    add("Memory when idle", "MB", "the peer", 10, first.later, cold.memory);
    add("Memory after a restart", "MB", "the peer's restart", 10, warm.memory, peerWarm.memory);
    add(`Text for ${question.expected.length} references`, "B", "the peer", 4, newRoot.bytes, cold.bytes);
    const grep = execFileSync("grep", ["-rn", "isEmpty(", "src"], { cwd: corpus }).length;
    add("The same text", "B", "grep -rn", 1, newRoot.bytes, grep);
  }
}

/** Our starts beside Serena's, and what else is compared less often. */
export async function otherStarts(results, rounds) {
  await installSerena();
  const { run, add } = contest(results);
  let home;
  for (let round = 0; round < rounds; round++) {
    home = scratch("home");
    add(
      "Very first start to an outline",
      "ms",
      "Serena",
      undefined,
      (await run(ours, "outline")).ms,
      (await run(serena, "outline")).ms,
    );
    const first = await run(ours, "references", { home, after: untilReady });
    const newRoot = await run(ours, "references", { home, after: judging });
    const [other, cold] = [await run(serena, "references"), await run(peer, "references")];
    add("Very first start to references", "ms", "Serena", undefined, first.ms, other.ms);
    add("Memory at that answer in a new root", "MB", "Serena", undefined, newRoot.memory, other.memory);
    add("Text for the references", "B", "Serena", undefined, newRoot.bytes, other.bytes);
    add("Memory while jdtls and javac run", "MB", "the peer", 2.5, newRoot.later, cold.memory);
  }
  const { root, folder } = longPackage();
  const long = { question: questionAbout(root, folder) };
  const mine = await run(ours, "references", { ...long, root, home });
  const theirs = await run(peer, "references", { ...long, root: withEclipseFiles(copyOf(root)) });
  add("Text for the references, long package", "B", "the peer", 4, mine.bytes, theirs.bytes);
}
