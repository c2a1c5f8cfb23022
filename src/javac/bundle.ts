import { execFile } from "node:child_process";
import { existsSync, renameSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { promisify } from "node:util";
import type { Config } from "../base/config.js";
import { childrenOf } from "../base/folders.js";
import { jdtlsHome } from "../jdtls/install.js";
import type { Jdk } from "../jdtls/jdks.js";
import { compiled, type Program } from "./programs.js";

const needed = /^org\.eclipse\.(jdt\.core|jdt\.ls\.core|ltk\.core|core\.|equinox\.common|osgi_|text_)/;

export async function bundleProgram(config: Config, jdk: Jdk): Promise<Program> {
  const plugins = childrenOf(join(await jdtlsHome(config), "plugins")).filter((jar) => needed.test(basename(jar)));
  return { name: "bundle", jdk, options: ["--release", "21", "-cp", plugins.join(delimiter)] };
}

/** The jar of our bundle for jdtls, made on first use. */
export async function bundleJar(config: Config, jdk: Jdk): Promise<string> {
  const folder = await compiled(await bundleProgram(config, jdk), config.folders.cache);
  const [jar, draft] = [`${folder}.jar`, `${folder}.${process.pid}`];
  if (existsSync(jar)) return jar;
  const args = ["-J-XX:TieredStopAtLevel=1", "cfm", draft, join(folder, "META-INF", "MANIFEST.MF"), "-C", folder, "."];
  await promisify(execFile)(join(jdk.home, "bin", "jar"), args, { windowsHide: true });
  renameSync(draft, jar);
  return jar;
}
