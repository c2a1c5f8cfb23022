import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { Worker } from "node:worker_threads";
import type { Config } from "../base/config.js";
import { Failure } from "../base/errors.js";
import { remove, rename } from "../base/files.js";
import { childrenOf, privateFolder } from "../base/folders.js";
import { pin, vendoredArchive } from "./pin.js";

export function launcherJar(home: string): string | undefined {
  const plugins = join(home, "plugins");
  const jar =
    existsSync(plugins) && readdirSync(plugins).find((name) => name.startsWith("org.eclipse.equinox.launcher_"));
  return jar ? join(plugins, jar) : undefined;
}

/** The unpacking under way. Several parts of a start ask for the folder at once, and share it. */
let unpacking: Promise<void> | undefined;

/** The folder of the jdtls to run. The vendored one is unpacked into the cache on first use. */
export async function jdtlsHome({ settings, folders }: Config): Promise<string> {
  if (settings.JDTLS_HOME) {
    if (launcherJar(settings.JDTLS_HOME)) return settings.JDTLS_HOME;
    throw new Failure("invalid_config", `JDTLS_HOME ${settings.JDTLS_HOME} has no plugins folder with a launcher jar.`);
  }
  const home = join(folders.cache, "jdtls", pin.version);
  if (!launcherJar(home)) await (unpacking ??= unpack(vendoredArchive, home).finally(() => (unpacking = undefined)));
  // The class archive and our compiled programs go by this path, so homes that link to one jdtls share them.
  return realpathSync.native(home);
}

/** The folder appears by an atomic rename, so neither a kill nor a second daemon can leave half of it. */
export async function unpack(archive: string, home: string): Promise<void> {
  if (!existsSync(archive)) {
    throw new Failure("invalid_config", `${archive} is missing. Run fetch-jdtls.sh, or set JDTLS_HOME.`);
  }
  const draft = mkdtempSync(join(privateFolder(dirname(home)), "unpacking-"));
  try {
    // This runs in a worker thread, since it would otherwise hold up the first answers.
    const options = { file: archive, cwd: draft, strict: true, preserveOwner: false, sync: true };
    const workerData = { tar: createRequire(import.meta.url).resolve("tar"), options };
    const code =
      'const { workerData } = require("node:worker_threads"); require(workerData.tar).extract(workerData.options)';
    await once(new Worker(code, { eval: true, workerData }), "exit");
    if (existsSync(home) && !launcherJar(home)) remove(home);
    rename(draft, home);
  } catch (error) {
    if (!launcherJar(home)) throw error;
  } finally {
    remove(draft);
  }
}

/** The jars of ASM, the bytecode library, which jdtls ships. */
export async function asmJars(config: Config): Promise<string[]> {
  const plugins = childrenOf(join(await jdtlsHome(config), "plugins"));
  return plugins.filter((jar) => /^org\.objectweb\.asm(\.tree|\.commons)?_/.test(basename(jar)));
}
