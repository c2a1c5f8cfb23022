// `npm run bench:tests -- <folder of checkouts> [name ...]`. docs/testing.md describes the method.
import { startDaemon } from "../../test/support/daemon.js";
import { median, useScratch } from "../measure.js";
import { checkouts, freshCopy } from "../verdicts/checkouts.js";
import { buildTool } from "./build-tool.js";
import { outcomes, prepare, selection, speed } from "./parts.js";

const parts = { outcomes, selection, speed };
const wanted = (process.env.BENCH_PARTS ?? Object.keys(parts).join()).split(",");
const [folder, ...names] = process.argv.slice(2);
if (!folder || wanted.some((name) => !Object.hasOwn(parts, name)))
  throw new Error(`Name a folder of checkouts. BENCH_PARTS takes ${Object.keys(parts).join(", ")}.`);

useScratch("java-lsp-mcp-tests");
const [rows, shares] = [[], []];
for (const checkout of checkouts(folder, names)) {
  const daemon = await startDaemon(freshCopy(checkout), {
    env: { JAVA_HOME: checkout.env.JAVA_HOME, JAVA_LSP_MCP_WAIT_SECONDS: "100" },
  });
  const build = buildTool(checkout);
  try {
    const trial = { checkout, daemon, build, shares, ...(await prepare(daemon)) };
    const row = { Project: `${checkout.name} ${checkout.version}`, Tool: checkout.tool };
    for (const name of wanted) {
      console.error(`${checkout.name}: ${name}`);
      Object.assign(row, await parts[name](trial));
    }
    console.error(JSON.stringify(row));
    rows.push(row);
  } finally {
    await Promise.all([daemon.stop(), wanted.some((name) => name !== "selection") && build.stop()]);
  }
}
const head = Object.keys(rows[0]);
for (const cells of [head, head.map(() => "---"), ...rows.map(Object.values)]) console.log(`| ${cells.join(" | ")} |`);
if (shares.length > 0)
  console.log(`\nOver all ${shares.length} edits, the median selection is ${Math.round(median(shares) * 100)}%.`);
