// A daemon on a fresh copy of a checkout, and the test runs that the measurements ask of it.
import { startDaemon } from "../../test/support/daemon.js";
import { freshCopy } from "../verdicts/checkouts.js";

/** Runs `work` with a new daemon, which has the same environment as the checkout's build and no records. */
export async function withDaemon(checkout, work) {
  const variables = Object.entries(checkout.env).filter(([name]) => !name.startsWith("JAVA_LSP_"));
  const env = { ...Object.fromEntries(variables), JAVA_LSP_MCP_WAIT_SECONDS: "100" };
  const daemon = await startDaemon(freshCopy(checkout), { env });
  try {
    return await work(daemon);
  } finally {
    await daemon.stop();
  }
}

/** The data of a test run or of its failure, however long it takes. */
export async function runTests(daemon, args) {
  let run = await daemon.ask("java_test", { ...args, each: true });
  while (run.state === "running" || run.error?.type === "initializing")
    run = await daemon.ask("java_test", { ...(run.runId ? { runId: run.runId } : args), each: true });
  return run;
}

/** Runs every test, and throws if the run gives no results. */
export async function runAllTests(daemon, args = {}) {
  const run = await runTests(daemon, { all: true, ...args });
  if (run.error) throw new Error(`${run.error.type}: ${run.error.message}`);
  return run;
}

export function topLevelClass(className) {
  return className.replace(/\$.*/, "");
}
