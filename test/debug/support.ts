import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { jdkTool } from "../import/tools.js";
import { javaFiles, scratch } from "../support/files.js";
import { jdk } from "../support/javac.js";

/** The shop's server as a user would start it, once it is ready. `port` is its debugger's, if it has one. */
export async function startServer(root, options) {
  const classes = scratch("classes");
  await jdkTool("javac", root, "-g", "-d", classes, ...javaFiles(root).filter((path) => path.startsWith("src")));
  const child = spawn(join(jdk.home, "bin", "java"), [...options, "-cp", classes, "shop.Main", "serve"]);
  let printed = "";
  while (!printed.includes("ready")) printed += (await once(child.stdout, "data"))[0];
  return { child, port: Number(/address: (\d+)/.exec(printed)?.[1]) };
}
