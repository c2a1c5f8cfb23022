// `npm run bench:tests -- <folder of checkouts> [name ...]`. docs/performance.md describes the method.
// BENCH_PARTS names what to do, with commas:
// - `outcomes` and `selection` (the default) and `speed` measure the product, and each gives a table.
// - `builds` only runs each project's own tests, and `edits` only finds the breaking edits that `selection` needs.
// - `tables` measures nothing, and prints the stored rows.
// Rows are stored in the folder of checkouts, so the tables at the end also have the projects that were measured earlier.
import { useScratch } from "../measure.js";
import { checkouts } from "../verdicts/checkouts.js";
import { store } from "../verdicts/store.js";
import { breakingEdits, findBreakingEdits } from "./breaking-edits.js";
import { buildOutcomes } from "./build-tool.js";
import { outcomes, outcomesSummary } from "./outcomes.js";
import { selection, selectionSummary } from "./selection.js";
import { speed } from "./speed.js";

async function builds(corpus, checkout) {
  const { tests, ms } = await buildOutcomes(corpus, checkout);
  return { cells: { JDK: checkout.jdk, Tests: tests.length, Time: `${Math.round(ms / 1000)} s` } };
}

async function edits(corpus, checkout) {
  await findBreakingEdits(corpus, checkout);
  return { cells: { "Edits that broke a test": breakingEdits(corpus, checkout).length } };
}

const parts = {
  builds: { measure: builds },
  edits: { measure: edits, needsEdits: true },
  outcomes: { measure: outcomes, summary: outcomesSummary },
  selection: { measure: selection, summary: selectionSummary, needsEdits: true },
  speed: { measure: speed },
};

const asked = (process.env.BENCH_PARTS ?? "outcomes,selection").split(",");
const wanted = asked.filter((name) => name !== "tables");
const [corpus, ...names] = process.argv.slice(2);
if (!corpus || wanted.some((name) => !Object.hasOwn(parts, name)))
  throw new Error(`Name a folder of checkouts. BENCH_PARTS takes ${Object.keys(parts).join(", ")} and tables.`);

const rowsOf = (part) => store(corpus, "tests", "rows", part);
const keyOf = ({ name, commit }) => `${name}-${commit}`;

/** A project that cannot be measured gets a row that says why, in place of any earlier row. */
async function measureRow(part, checkout) {
  console.error(`${checkout.name}: ${part}`);
  const row = await parts[part].measure(corpus, checkout).catch((error) => {
    console.error(`  ${error.message}`);
    return { cells: { Error: error.message.split("\n")[0] }, isWrong: true };
  });
  row.cells = { Project: `${checkout.name} ${checkout.version}`, Tool: checkout.tool, ...row.cells };
  rowsOf(part).set(keyOf(checkout), row);
  console.log(JSON.stringify(row.cells));
  if (row.isWrong) process.exitCode = 1;
}

function printTable(part, all) {
  const rows = all.flatMap((checkout) => rowsOf(part).get(keyOf(checkout)) ?? []);
  if (rows.length === 0) return;
  const head = [...new Set(rows.flatMap(({ cells }) => Object.keys(cells)))];
  const body = rows.map(({ cells }) => head.map((name) => String(cells[name] ?? "").replaceAll("|", "\\|")));
  const lines = [head, head.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(["", ...lines, "", parts[part].summary?.(rows) ?? ""].join("\n").trimEnd());
}

useScratch("java-lsp-mcp-tests");
const all = checkouts(corpus, []);
for (const checkout of names.length > 0 ? checkouts(corpus, names) : all) {
  for (const part of wanted) if (checkout.edits > 0 || !parts[part].needsEdits) await measureRow(part, checkout);
}
for (const part of asked.includes("tables") ? Object.keys(parts) : wanted) printTable(part, all);
