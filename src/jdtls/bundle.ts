import { copyFileSync, existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import type { Config } from "../base/config.js";
import { makeOnce, remove, withScratch } from "../base/files.js";
import { childrenOf } from "../base/folders.js";
import { digestOf, packed, type Program } from "../base/java-programs.js";
import { chooseJdks, type Jdk } from "../base/jdks.js";
import { pluginJars } from "./install.js";
import { pin, vendoredArchive } from "./pin.js";

const needed = /^org\.eclipse\.(jdt\.core|jdt\.ls\.core|ltk\.core|core\.|equinox\.common|osgi_|text_)/;

export async function bundleProgram(config: Config, jdk: Jdk): Promise<Program> {
  const plugins = await pluginJars(config, needed);
  return { name: "bundle", jdk, options: ["--release", "21", "-cp", plugins.join(delimiter)] };
}

/** Where the install leaves the jar that it has made from the present sources for the vendored jdtls. */
function prebuiltJar(): string {
  return join(dirname(vendoredArchive), `bundle-${pin.version}-${digestOf({ name: "bundle" })}.jar`);
}

/** The jar of our bundle for jdtls. Unless the install has made it, it is made on first use. */
export async function bundleJar(config: Config, jdk: Jdk): Promise<string> {
  const { settings, folders } = config;
  const prebuilt = prebuiltJar();
  if (settings.JDTLS_HOME || !existsSync(prebuilt)) return packed(await bundleProgram(config, jdk), folders.cache);
  // An update of the package may remove its jar while jdtls runs.
  return makeOnce(join(folders.cache, "classes", basename(prebuilt)), (draft) => copyFileSync(prebuilt, draft));
}

/** Saves the very first start from sharing its cores with javac. */
export async function prebuildBundle(): Promise<void> {
  const prebuilt = prebuiltJar();
  await makeOnce(prebuilt, (draft) =>
    withScratch(tmpdir(), async (cache) => {
      const { server } = chooseJdks({ JDTLS_JAVA_HOME: process.env.JDTLS_JAVA_HOME });
      copyFileSync(await bundleJar({ settings: {}, folders: { cache } } as Config, server), draft);
    }),
  );
  for (const file of childrenOf(dirname(prebuilt)))
    if (file !== prebuilt && /^bundle-.*\.jar$/.test(basename(file))) remove(file);
}
