import type { Config } from "../../base/config.js";
import { clip } from "../../base/words.js";
import { RemoteRun } from "../daemons/remote-run.js";

/** The time for the tests, and the longer one that the client gives the whole hook. */
export const [testSeconds, stopHookSeconds] = [480, 600];

/** Runs the tests that the uncommitted changes affect. Returns their report if any fails. */
export async function failingTests(config: Config): Promise<string | undefined> {
  const run = new RemoteRun(config, new AbortController().signal);
  const { state } = await run.complete({ timeoutSeconds: testSeconds }, false);
  if (state !== "failed") return undefined;
  return `Tests that your changes affect fail. Fix that, or say why it stays:\n${clip(await run.text(), 3000)}`;
}
