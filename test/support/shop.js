import { readFileSync } from "node:fs";
import { join } from "node:path";
import { childrenOf } from "../../dist/base/folders.js";
import { jdtlsHome } from "../../dist/jdtls/install.js";
import { fixture, read, sharedCache, write } from "./files.js";

/** JUnit 4 for a plain folder. jdtls brings it. */
export async function junitJars() {
  const plugins = childrenOf(join(await jdtlsHome({ settings: {}, folders: { cache: sharedCache } }), "plugins"));
  const jar = (name) => readFileSync(plugins.find((each) => each.includes(name)));
  return { "lib/junit-4.13.2.jar": jar("org.junit_4"), "lib/hamcrest.jar": jar("org.hamcrest") };
}

export async function shop() {
  return write(fixture("debugging"), await junitJars());
}

/** `src/shop/Cart.java:12` for the first line that holds the text. */
export function lineOf(root, type, text) {
  const path = `src/shop/${type}.java`;
  return `${path}:${read(root, path).split(text)[0].split("\n").length}`;
}
