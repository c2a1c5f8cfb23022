import { delimiter } from "node:path";
import type { Config } from "../base/config.js";
import { packed, type Program } from "../base/java-programs.js";
import type { Jdk } from "../base/jdks.js";
import { pluginJars } from "./install.js";

const needed = /^org\.eclipse\.(jdt\.core|jdt\.ls\.core|ltk\.core|core\.|equinox\.common|osgi_|text_)/;

export async function bundleProgram(config: Config, jdk: Jdk): Promise<Program> {
  const plugins = await pluginJars(config, needed);
  return { name: "bundle", jdk, options: ["--release", "21", "-cp", plugins.join(delimiter)] };
}

/** The jar of our bundle for jdtls, made on first use. */
export async function bundleJar(config: Config, jdk: Jdk): Promise<string> {
  return packed(await bundleProgram(config, jdk), config.folders.cache);
}
