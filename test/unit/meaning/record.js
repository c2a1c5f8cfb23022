// `node test/unit/meaning/record.js` asks a real jdtls for the trees of all cases, and writes them to trees.txt.
import { rmSync } from "node:fs";
import { loadConfig } from "../../../dist/base/config.js";
import { createLogger } from "../../../dist/base/log.js";
import { Warnings } from "../../../dist/base/warnings.js";
import { bindFiles } from "../../../dist/java/symbols/bindings.js";
import { Workspace } from "../../../dist/session/workspace.js";
import { cleanEnv, newHome } from "../../support/daemon.js";
import { project, write } from "../../support/files.js";
import { allTexts, helpers } from "./cases.js";
import { save } from "./recording.js";

/** Each text's trees and bindings. A binding's `uri` becomes the path in the project, and a library's is left out. */
export async function record(texts) {
  const [root, home] = [project({ "Out.java": helpers, "A.java": "class A {}" }), newHome()];
  const config = loadConfig({
    env: cleanEnv({ JAVA_LSP_MCP_HOME: home, JAVA_LSP_MCP_WAIT_SECONDS: "500" }),
    defaultRoot: root,
  });
  const workspace = new Workspace(config, createLogger("silent"));
  const call = { signal: new AbortController().signal, progress: () => undefined, warnings: new Warnings() };
  const answers = new Map();
  await workspace.start();
  try {
    for (const text of new Set(texts)) {
      const path = text === helpers ? "Out.java" : "A.java";
      write(root, { [path]: text });
      await workspace.use("index", call, async (view) => {
        const { facts, bindings, errors } = await bindFiles(view, "trees", {}, [path], () => true);
        if (errors.length > 0 && !text.includes("missing")) throw new Error(`${errors[0].message}:\n${text}`);
        const located = bindings.map((each) => ({ ...each, uri: view.pathOf(each.uri ?? "") }));
        answers.set(text, { trees: facts.map(({ tree }) => tree), bindings: located });
      });
    }
  } finally {
    await workspace.stop();
    for (const folder of [root, home]) rmSync(folder, { recursive: true });
  }
  return answers;
}

if (process.argv[1] === import.meta.filename) save(await record([helpers, ...allTexts]));
