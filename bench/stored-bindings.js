// `npm run stored`: seeded edits and faults, after each of which answers from stored bindings must equal jdtls's own.
// `npm run stored -- <project>...` compares the two on real projects instead, at seeded places.
import { cpSync, existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vendoredLombok } from "../dist/jdtls/pin.js";
import { copyOf, javaFiles, read } from "../test/support/files.js";
import { seeded } from "../test/support/random.js";
import { ShiftingProject } from "../test/support/shifting-project.js";
import { Comparison, damageStore, untilStored } from "../test/support/stored-bindings.js";
import { useScratch } from "./measure.js";

const seed = Number(process.env.SEED ?? 1);
const random = seeded(seed);
const endMs = Number(process.env.MINUTES ?? Infinity) * 60_000;
const kinds = {};
let shown = 0;

function show({ differences, project }) {
  if (differences.length > shown) {
    const kept = mkdtempSync(join(tmpdir(), "java-lsp-mcp-difference-"));
    cpSync(project.root, kept, { recursive: true });
    writeFileSync(join(kept, "answers.json"), JSON.stringify(differences.slice(shown)));
    console.log(`The project and the answers are in ${kept}.`);
  }
  for (const { ours, theirs, ...question } of differences.slice(shown)) {
    const [a, b] = [JSON.stringify(ours), JSON.stringify(theirs)];
    const from = Math.max(0, [...a].findIndex((each, at) => each !== b[at]) - 150);
    console.log(`${JSON.stringify(question)}\n  stored: ${a.substr(from, 500)}\n  jdtls:  ${b.substr(from, 500)}`);
  }
  shown = differences.length;
}

async function edits(comparison, total) {
  const { project } = comparison;
  const usual = Object.keys(project.edits).filter((kind) => kind !== "library");
  // Each of these starts a JVM or two, so they take turns.
  const rare = {
    library: () => comparison.edit("library", 4),
    "kill while writing": () => comparison.killWhileWriting(),
    "fresh jdtls": () => comparison.renewOracle().then(() => comparison.edit("body", 10)),
    "damaged store": () => comparison.restart(() => damageStore(comparison.daemon.home, random)),
    "edit while stopped": () => comparison.restart(() => project.edit(random.pick(usual))),
  };
  const rareKinds = Object.keys(rare);
  await untilStored(comparison.daemon);
  for (let done = 1; done <= total && performance.now() < endMs; done++) {
    const kind = done % 100 === 50 ? rareKinds[(seed + (done - 50) / 100) % rareKinds.length] : random.pick(usual);
    await (rare[kind] ? rare[kind]() : comparison.edit(kind, 2, done % 3 === 0));
    kinds[kind] = (kinds[kind] ?? 0) + 1;
    show(comparison);
    if (done % 50 === 0) console.error(`${done} edits, ${shown} differences`);
  }
}

async function places(comparison, total) {
  const { root } = comparison.project;
  const files = javaFiles(root).filter((path) => !/(^|\/)(target|build)\//.test(path));
  await untilStored(comparison.daemon);
  const others = [
    ["java_references", { limit: 1000 }],
    ["java_implementation", {}],
    ["java_call_hierarchy", { direction: "callees", depth: 1 }],
    ["java_type_hierarchy", { direction: "supertypes" }],
  ];
  for (let done = 0; done < total;) {
    const file = random.pick(files);
    const lines = read(root, file).split(/\r?\n/);
    const line = random.below(lines.length);
    const word = random.pick([...lines[line].replace(/^\s*\/?\*.*|\/\/.*/, "").matchAll(/[A-Za-z_]\w*/g)]);
    if (!word) continue;
    const place = { file, line: line + 1, character: word.index + 1 };
    await comparison.compare("java_definition", place);
    const [tool, args] = random.pick(others);
    if (done++ % 4 === 0) await comparison.compare(tool, { ...place, ...args });
    show(comparison);
  }
  await comparison.compare("java_unused", { limit: 1000 });
  show(comparison);
}

useScratch("java-lsp-mcp-stored");
const folders = process.argv.slice(2);
const lombok = process.env.LOMBOK && existsSync(vendoredLombok) ? vendoredLombok : undefined;
for (const folder of folders.length > 0 ? folders : [undefined]) {
  const comparison = await Comparison.start(folder ? { root: copyOf(folder) } : new ShiftingProject(random, lombok));
  shown = 0;
  try {
    await (folder
      ? places(comparison, Number(process.env.PLACES ?? 400))
      : edits(comparison, Number(process.env.EDITS ?? 2000)));
  } finally {
    await comparison.stop();
  }
  console.log(
    folder ?? kinds,
    { edits: Object.values(kinds).reduce((sum, each) => sum + each, 0), ...comparison.tally },
    `${shown} differences`,
  );
  if (shown > 0) process.exitCode = 1;
}
