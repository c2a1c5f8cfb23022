// `npm run uses -- <folder of sources>...`: compares every declaration's uses and implementations with javac's bindings.
import { differences } from "../test/support/bindings.js";
import { startDaemon } from "../test/support/daemon.js";
import { copyOf } from "../test/support/files.js";
import { javacBindings } from "../test/support/javac.js";
import { seeded } from "../test/support/random.js";
import { useScratch } from "./measure.js";

useScratch("java-lsp-mcp-uses");
for (const folder of process.argv.slice(2)) {
  const root = copyOf(folder);
  const all = [...javacBindings(root)];
  const checked = process.env.USES_SAMPLE ? seeded(1).sample(all, Number(process.env.USES_SAMPLE)) : all;
  const daemon = await startDaemon(root);
  let wrong = 0;
  try {
    const { totalItems } = await daemon.json("java_diagnostics");
    if (totalItems > 0) throw new Error(`${folder} does not compile as a plain folder. Put its jars under lib.`);
    for (const declaration of checked) {
      const lines = await differences(daemon, declaration).catch((error) => [`${declaration[0]}: ${error.message}`]);
      for (const line of lines) console.log(line);
      wrong += lines.length;
    }
  } finally {
    await daemon.stop();
  }
  const total = (list) => checked.reduce((sum, [, facts]) => sum + facts[list].size, 0);
  const sizes = `${total("uses")} uses, ${total("implementations")} implementations`;
  console.log(`${folder}: ${checked.length} of ${all.length} declarations, ${sizes}, ${wrong} differences`);
  if (wrong > 0) process.exitCode = 1;
}
