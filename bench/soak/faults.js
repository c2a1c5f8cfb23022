// What the soak does to the daemon. Each gets its status, and the soak's hold on it.
import { once } from "node:events";
import { readdirSync, renameSync, rmSync, statfsSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { damageStore, storeFolders } from "../../test/support/stored-bindings.js";

export const faults = {
  "jdtls killed": ({ jdtlsPid }) => process.kill(jdtlsPid, "SIGKILL"),
  "javac killed": ({ javacPids }) => javacPids.forEach((pid) => process.kill(pid, "SIGKILL")),
  "daemon killed": (_, { restart }) => restart("SIGKILL"),
  "jdtls frozen": ({ jdtlsPid }) => process.kill(jdtlsPid, "SIGSTOP"),
  async "disk full"(_, { home }) {
    const filler = join(home, "filler");
    const { bavail, bsize } = statfsSync(home);
    try {
      writeFileSync(filler, Buffer.alloc(bavail * bsize));
    } catch (error) {
      if (error.code !== "ENOSPC") throw error;
    }
    await delay(5000);
    rmSync(filler);
  },
  // Moved first, since jdtls would write into a folder that is being emptied.
  "cache deleted": (_, { home }) => {
    renameSync(join(home, "cache/roots"), join(home, "deleted"));
    rmSync(join(home, "deleted"), { recursive: true, maxRetries: 10 });
  },
  "index damaged": (_, { home }) => {
    const folder = join(home, "cache/index");
    const indexes = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".index"));
    for (const name of indexes) writeFileSync(join(folder, name), Buffer.alloc(1 << 20, 7), { flag: "r+" });
  },
  "store damaged": async (_, { home, random, pause, restart }) => {
    await pause();
    damageStore(home, random);
    // The daemon holds the records that it has read in memory.
    await restart("SIGTERM");
  },
  async "daemon killed while it stores bindings"(_, { home, pause, restart }) {
    await pause();
    const watcher = watch(storeFolders(home)[0]);
    await pause(once(watcher, "change").then(() => restart("SIGKILL")));
    watcher.close();
  },
  "store deleted": async (_, { home, pause }) => {
    await pause();
    for (const folder of storeFolders(home)) rmSync(folder, { recursive: true, maxRetries: 10 });
  },
  java_restart: (_, { ask }) => ask("java_restart"),
};
