import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { childrenOf } from "../../dist/base/folders.js";
import { jdtlsHome } from "../../dist/jdtls/install.js";
import { jdkTool } from "../import/tools.js";
import { fixture, javaFiles, read, scratch, sharedCache, write } from "../support/files.js";
import { jdk } from "../support/javac.js";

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

/** The shop's server as a user would start it, once it is ready. `port` is its debugger's, if it has one. */
export async function startServer(root, options) {
  const classes = scratch("classes");
  await jdkTool("javac", root, "-g", "-d", classes, ...javaFiles(root).filter((path) => path.startsWith("src")));
  const child = spawn(join(jdk.home, "bin", "java"), [...options, "-cp", classes, "shop.Main", "serve"]);
  let printed = "";
  while (!printed.includes("ready")) printed += (await once(child.stdout, "data"))[0];
  return { child, port: Number(/address: (\d+)/.exec(printed)?.[1]) };
}
