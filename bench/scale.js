// The same starts on one and on ten million lines.
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { copyOf, scratch } from "../test/support/files.js";
import { storeFolders } from "../test/support/stored-bindings.js";
import { firstAnswer, ours, peer, questionAbout, untilReady } from "./contestants.js";
import { plainCorpus, withEclipseFiles } from "./corpus.js";
import { memoryOfTree } from "./measure.js";
import { installPeer } from "./peer.js";

/** The most memory that it takes until jdtls has indexed all, and all bindings are stored. */
async function peakUntilReady(server) {
  let peak = 0;
  const look = async () => (peak = Math.max(peak, await memoryOfTree(server.child.pid)));
  const timer = setInterval(look, 1000);
  await untilReady(server).finally(() => clearInterval(timer));
  return { peak: await look(), readyAt: performance.now() };
}

/** The size of the stored bindings, in megabytes. */
function storeSize(home) {
  const sizes = storeFolders(home).flatMap((folder) =>
    readdirSync(folder).map((name) => statSync(join(folder, name)).size),
  );
  return sizes.reduce((sum, size) => sum + size, 0) / 2 ** 20;
}

/** Returns the functions that start a server and add a row, once the caches that all roots share are there. */
async function warmedUp(results) {
  const question = questionAbout(plainCorpus());
  const home = scratch("home");
  const run = (contestant, kind, root, more = {}) => firstAnswer(contestant, kind, { question, root, home, ...more });
  const add = (name, unit, other, target, mine, theirs) => results.add(name, { unit, other, target }, mine, theirs);
  const small = plainCorpus();
  await run(ours, "references", small, { after: untilReady });
  return { home, run, add, small };
}

export async function scale(results, rounds) {
  installPeer();
  const { home, run, add, small } = await warmedUp(results);
  const [smallSize, smallRestart] = [storeSize(home), await run(ours, "references", small)];
  const large = plainCorpus(10);
  for (let round = 0; round < Math.ceil(rounds / 2); round++) {
    for (const kind of ["outline", "search", "source"]) {
      const { ms } = await run(ours, kind, copyOf(large), { home: scratch("home") });
      add(`1M lines, to ${kind}`, "ms", "the limit", 1, ms, 3000);
    }
    const [root, sizeBefore] = [copyOf(large), storeSize(home)];
    const million = await run(ours, "references", root, { after: untilReady });
    const restart = await run(ours, "references", root);
    const peers = [withEclipseFiles(copyOf(large)), { home: scratch("peer") }];
    const [cold, warm] = [await run(peer, "references", ...peers), await run(peer, "references", ...peers)];
    add("1M lines, to references", "ms", "the peer", 2, million.ms, cold.ms);
    add("1M lines, memory at that answer", "MB", "the peer", 3, million.memory, cold.memory);
    add("1M lines, references after a restart", "ms", "the peer's restart", 20, restart.ms, warm.ms);
    add("The same restart", "ms", "ten times 100,000 lines", 1, restart.ms, smallRestart.ms * 10);
    add("Its memory", "MB", "ten times 100,000 lines", 1, restart.memory, smallRestart.memory * 10);
    add(
      "1M lines, stored bindings",
      "MB",
      "ten times 100,000 lines",
      0.95,
      storeSize(home) - sizeBefore,
      smallSize * 10,
    );
  }
}

export async function tenMillion(results) {
  const { run, add } = await warmedUp(results);
  const million = await run(ours, "references", plainCorpus(10));
  const huge = plainCorpus(100);
  const began = performance.now();
  const { ms, memory, later } = await run(ours, "references", huge, { after: peakUntilReady });
  add("10M lines, to references", "ms", "ten times 1M", 1, ms, million.ms * 10);
  add("10M lines, until all is indexed and stored", "ms", "its references", undefined, later.readyAt - began, ms);
  add("10M lines, most memory", "MB", "the limit", 1, Math.max(memory, later.peak), 3072);
  rmSync(huge, { recursive: true });
}
