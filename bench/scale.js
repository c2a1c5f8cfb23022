// The same starts on one and on ten million lines.
import { rmSync } from "node:fs";
import { copyOf, scratch } from "../test/support/files.js";
import { firstAnswer, ours, peer, questionAbout, untilReady } from "./contestants.js";
import { plainCorpus, withEclipseFiles } from "./corpus.js";
import { memoryOfTree } from "./measure.js";
import { installPeer } from "./peer.js";

/** The most memory that it takes until jdtls has indexed all. */
async function peakUntilReady(server) {
  let peak = 0;
  const look = async () => (peak = Math.max(peak, await memoryOfTree(server.child.pid)));
  const timer = setInterval(look, 1000);
  await untilReady(server).finally(() => clearInterval(timer));
  return { peak: await look(), readyAt: performance.now() };
}

export async function scale(results, rounds) {
  installPeer();
  const question = questionAbout(plainCorpus());
  const home = scratch("home");
  const run = (contestant, kind, root, more = {}) => firstAnswer(contestant, kind, { question, root, home, ...more });
  const add = (name, unit, other, target, mine, theirs) => results.add(name, { unit, other, target }, mine, theirs);
  await run(ours, "references", plainCorpus(), { after: untilReady });
  const large = plainCorpus(10);
  let million;
  for (let round = 0; round < Math.ceil(rounds / 2); round++) {
    for (const kind of ["outline", "search", "source"])
      add(
        `1M lines, to ${kind}`,
        "ms",
        "the limit",
        1,
        (await run(ours, kind, copyOf(large), { home: scratch("home") })).ms,
        3000,
      );
    million = await run(ours, "references", copyOf(large));
    const theirs = await run(peer, "references", withEclipseFiles(copyOf(large)), { home: scratch("peer") });
    add("1M lines, to references", "ms", "the peer", 2, million.ms, theirs.ms);
    add("1M lines, memory at that answer", "MB", "the peer", 3, million.memory, theirs.memory);
  }
  const huge = plainCorpus(100);
  const began = performance.now();
  const { ms, memory, later } = await run(ours, "references", huge, { after: peakUntilReady });
  add("10M lines, to references", "ms", "ten times 1M", 1, ms, million.ms * 10);
  add("10M lines, until all is indexed", "ms", "its references", undefined, later.readyAt - began, ms);
  add("10M lines, most memory", "MB", "the limit", 1, Math.max(memory, later.peak), 3072);
  rmSync(huge, { recursive: true });
}
