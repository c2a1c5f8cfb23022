// Compares a daemon that answers from stored bindings with one that asks jdtls each time, through seeded edits and faults.
import { readdirSync, readFileSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { startDaemon } from "./daemon.js";

/** Resolves with the status once the daemon has stored the bindings of the files as its last call saw them. */
export async function untilStored(daemon) {
  for (;;) {
    // The daemon begins only when it has been idle for a moment.
    await delay(400);
    const status = await daemon.json("java_status");
    if (status.state === "failed") throw new Error(status.lastError);
    if (status.bindingsStored && status.state === "ready") return status;
    const [complaint] = /.*could not store.*/.exec(daemon.output.stderr) ?? [];
    if (complaint) throw new Error(complaint);
  }
}

/** The folders under a home that hold stored bindings. */
export function storeFolders(home) {
  const below = (folder) => readdirSync(folder).map((name) => join(folder, name));
  const places = readdirSync(join(home, "cache")).filter((name) => name === "repositories" || name === "roots");
  return places
    .flatMap((name) => below(join(home, "cache", name)))
    .flatMap((folder) => below(folder).filter((each) => /(repository|top-?[\w-]*)$/.test(each)))
    .flatMap((folder) => below(folder).filter((each) => each.endsWith("bindings")));
}

/** Cuts some stored files short, flips a bit in others, and gives others the content of their neighbour. */
export function damageStore(home, random) {
  const files = storeFolders(home).flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  for (const file of random.sample(files, Math.ceil(files.length / 2))) {
    try {
      const content = readFileSync(file);
      const at = random.below(content.length);
      const flipped = Buffer.from(content).fill(content[at] ^ 4, at, Math.min(at + 1, content.length));
      writeFileSync(file, random.pick([content.subarray(0, at), flipped, readFileSync(random.pick(files))]));
    } catch (error) {
      // The daemon renames and removes files meanwhile.
      if (error.code !== "ENOENT") throw error;
    }
  }
  return files.length;
}

export function startOracle(root) {
  return startDaemon(root, { env: { JAVA_LSP_MCP_STORE_BINDINGS: "false" } });
}

export class Comparison {
  tally = { questions: 0, answered: 0 };
  differences = [];

  constructor(project, daemon, oracle) {
    Object.assign(this, { project, daemon, oracle });
  }

  static async start(project) {
    const [daemon, oracle] = await Promise.all([startDaemon(project.root), startOracle(project.root)]);
    return new Comparison(project, daemon, oracle);
  }

  async compare(tool, args, occasion) {
    const [ours, theirs] = await Promise.all([this.daemon.ask(tool, args), this.oracle.ask(tool, args)]);
    this.tally.questions++;
    if (theirs.status !== "error") this.tally.answered++;
    if (!isDeepStrictEqual(ours, theirs)) this.differences.push({ occasion, tool, args, ours, theirs });
  }

  async ask(questions, occasion) {
    for (let asked = 0; asked < questions; asked++) await this.compare(...this.project.question(), occasion);
  }

  /** Asks before the store has followed the edit, and with `isAwaited` once more after it has. */
  async edit(kind, questions = 2, isAwaited = true) {
    this.project.edit(kind);
    await this.ask(questions, kind);
    if (!isAwaited) return;
    await untilStored(this.daemon);
    await this.ask(1, `${kind}, stored`);
  }

  /** Starts the daemon again after an orderly stop. `meanwhile` runs while there is none. */
  async restart(meanwhile = () => undefined) {
    await this.daemon.stop();
    meanwhile();
    this.daemon = await startDaemon(this.project.root, { home: this.daemon.home });
    await this.ask(6, "restart");
    await untilStored(this.daemon);
  }

  /** Makes an edit, and kills the daemon as it begins to write a file of the store. */
  async killWhileWriting() {
    const { daemon, project } = this;
    await untilStored(daemon);
    const watcher = watch(storeFolders(daemon.home)[0], () => daemon.child.kill("SIGKILL"));
    while (daemon.child.signalCode === null) {
      project.edit("signature");
      const filling = daemon.ask(...project.question()).then(() => untilStored(daemon));
      await filling.catch(() => daemon.exited);
    }
    watcher.close();
    await this.restart();
  }

  async renewOracle() {
    await this.oracle.stop("SIGTERM");
    this.oracle = await startOracle(this.project.root);
  }

  async stop() {
    await Promise.all([this.daemon.stop(), this.oracle.stop()]);
  }
}
