import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import type { Config } from "../base/config.js";
import { Failure } from "../base/errors.js";
import { makeOnce, remove } from "../base/files.js";
import { childrenOf, privateFolder } from "../base/folders.js";
import { outputOf } from "../base/run-program.js";
import { pin, vendoredArchive } from "./pin.js";

export function launcherJar(home: string): string | undefined {
  return childrenOf(join(home, "plugins")).find((jar) => basename(jar).startsWith("org.eclipse.equinox.launcher_"));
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

export async function unpack(archive: string, home: string): Promise<void> {
  if (!existsSync(archive)) {
    throw new Failure("invalid_config", `${archive} is missing. Run fetch-jdtls.sh, or set JDTLS_HOME.`);
  }
  // Someone has cleared a part of the cache.
  if (existsSync(home) && !launcherJar(home)) remove(home);
  await makeOnce(home, (draft) => {
    // In this process it would hold up the first answers, and keep 50 MB of memory for good.
    const options = { file: archive, cwd: privateFolder(draft), strict: true, preserveOwner: false, sync: true };
    const code = "require(process.argv[1]).extract(JSON.parse(process.argv[2]))";
    const tar = createRequire(import.meta.url).resolve("tar");
    return outputOf(process.execPath, ["-e", code, tar, JSON.stringify(options)]);
  });
}

/** The jars of jdtls whose names match. */
export async function pluginJars(config: Config, name: RegExp): Promise<string[]> {
  return childrenOf(join(await jdtlsHome(config), "plugins")).filter((jar) => name.test(basename(jar)));
}

/** The jars of ASM, the bytecode library, which jdtls ships. */
export function asmJars(config: Config): Promise<string[]> {
  return pluginJars(config, /^org\.objectweb\.asm(\.tree|\.commons)?_/);
}
