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

/** The work under way, which a start may ask for twice. */
let making: Promise<string> | undefined;

/** The jar of our bundle for jdtls, made on first use. */
export function bundleJar(config: Config, jdk: Jdk): Promise<string> {
  return (making ??= bundleProgram(config, jdk)
    .then((program) => packed(program, config.folders.cache))
    .finally(() => (making = undefined)));
}
