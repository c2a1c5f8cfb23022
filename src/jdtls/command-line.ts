import { existsSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Config } from "../base/config.js";
import { privateFolder } from "../base/folders.js";
import { javaOf, type Jdk } from "../base/jdks.js";
import { heapOptions } from "../base/processes.js";
import { ClassArchive } from "./class-archive.js";
import { gcLogFlag } from "./heap-watch.js";
import { jdtlsHome, launcherJar } from "./install.js";
import { sharedIndexFolder } from "./shared-index.js";

export interface CommandLine {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  /** The class archive that the JVM reads or writes, if it can use one. */
  archive?: ClassArchive;
}

export interface LaunchOptions {
  jdk: Jdk;
  dataFolder: string;
  /** Equinox's writable configuration area. */
  configFolder: string;
  /** What the project needs, such as an agent. */
  jvmArgs: string[];
}

export async function jdtlsCommandLine(config: Config, options: LaunchOptions): Promise<CommandLine> {
  const { jdk, dataFolder, configFolder } = options;
  const jvmArgs = [...tuning(config, jdk), ...options.jvmArgs, ...config.settings.JDTLS_JVM_ARGS];
  // -refresh shows jdtls the edits made while it was down.
  const areas = ["-configuration", configFolder, "-data", dataFolder, "-refresh"];
  const env: NodeJS.ProcessEnv = {
    ...process.env,
    JAVA_HOME: jdk.home,
    XDG_CACHE_HOME: cacheOfBuildship(configFolder),
  };
  // The first three would move jdtls from stdio to a socket. The token must not reach the project's code.
  for (const name of ["CLIENT_PORT", "CLIENT_HOST", "socket.stream.debug", "JAVA_LSP_MCP_TOKEN"]) delete env[name];

  const program = config.settings.JDTLS_COMMAND;
  if (program) return { program, args: [...jvmArgs.map((arg) => `--jvm-arg=${arg}`), ...areas], env };
  const home = await jdtlsHome(config);
  const launcher = launcherJar(home)!;
  // The JVM refuses to archive classes that an agent may have changed, and to start when it is asked to.
  const archive = jvmArgs.some((arg) => /^-(javaagent|agent|Xshare|XX:SharedArchive)/.test(arg))
    ? undefined
    : new ClassArchive(config, jdk, launcher);
  const args = [...equinox(home), ...(archive?.jvmArgs ?? []), ...jvmArgs, "-jar", launcher, ...areas];
  return { program: javaOf(jdk.home), args, env, archive };
}

/**
 * jdtls includes Eclipse's support for Gradle, which we do not use. At each start that would download the list of Gradle's
 * versions and save it in the user's home, unless it finds a recent one in this folder.
 */
function cacheOfBuildship(configFolder: string): string {
  const folder = join(configFolder, "user-cache");
  writeFileSync(join(privateFolder(join(folder, "tooling", "gradle")), "versions.json"), "[]");
  return folder;
}

function equinox(home: string): string[] {
  const system = process.platform === "win32" ? "win" : process.platform === "darwin" ? "mac" : "linux";
  const arm = join(home, `config_${system}_arm`);
  return [
    "-Declipse.application=org.eclipse.jdt.ls.core.id1",
    "-Declipse.product=org.eclipse.jdt.ls.core.product",
    "-Dosgi.bundles.defaultStartLevel=4",
    "-Dosgi.checkConfiguration=true",
    "-Dosgi.configuration.cascaded=true",
    `-Dosgi.sharedConfiguration.area=${process.arch === "arm64" && existsSync(arm) ? arm : join(home, `config_${system}`)}`,
    "-Dosgi.sharedConfiguration.area.readOnly=true",
    "--add-modules=ALL-SYSTEM",
    "--add-opens=java.base/java.util=ALL-UNNAMED",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
  ];
}

function tuning(config: Config, jdk: Jdk): string[] {
  return [
    "-Djava.import.generatesMetadataFilesAtProjectRoot=false",
    "-DDetectVMInstallationsJob.disabled=true",
    // "Extract all occurrences" waits in this pool for searches that need the pool too. On two cores it would have one
    // thread, and deadlock.
    `-Djava.util.concurrent.ForkJoinPool.common.parallelism=${Math.max(3, availableParallelism() - 1)}`,
    "-Dfile.encoding=UTF-8",
    // Messages are matched and shown to agents, whatever the machine's language.
    "-Duser.language=en",
    `-Djdt.core.sharedIndexLocation=${privateFolder(sharedIndexFolder(config))}`,
    // The JVM logs to stdout, which carries the protocol.
    "-Xlog:disable",
    gcLogFlag,
    "-XX:+DisplayVMOutputToStderr",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-Xms64m",
    // JDT recurses once for each call in a chain, and generated code has chains of thousands. Unused stack costs no
    // memory.
    "-Xss16m",
    ...heapOptions(jdk.major),
    // Without it, jdtls survives running out of memory and answers with empty lists.
    "-XX:+ExitOnOutOfMemoryError",
    ...(jdk.major >= 24 ? ["-Djdk.xml.maxGeneralEntitySizeLimit=0", "-Djdk.xml.totalEntitySizeLimit=0"] : []),
  ];
}
