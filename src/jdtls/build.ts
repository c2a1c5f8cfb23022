import { settlesWithin } from "../base/abort.js";
import { Failure } from "../base/errors.js";
import type { JdtlsClient } from "./client.js";

const succeeded = 1;
const withErrors = 2;

/**
 * Compiles what changed. Afterwards `client.diagnostics` is the state of the whole workspace. After a cancelled build,
 * the next one starts from scratch.
 */
export async function build(client: JdtlsClient, signal?: AbortSignal): Promise<void> {
  const run = (clean: boolean): Promise<number> => client.request<number>("java/buildWorkspace", clean, signal);
  const agrees = (result: number): boolean => {
    const holdsErrors = [...client.diagnostics.values()].some((all) => all.some(({ severity }) => severity === 1));
    return result === (holdsErrors ? withErrors : succeeded);
  };
  await run(false);
  // A build can respond before it has published everything; the second one, which has no work, delivers the rest.
  if (agrees(await run(false))) return;
  // Just after the start, jdtls may not be publishing yet. It then sends all that it has.
  await settlesWithin(
    client.until("published", () => true),
    2000,
  );
  if (agrees(await run(false))) return;
  await run(true);
  const result = await run(false);
  if (agrees(result)) return;
  throw new Failure(
    "language_server_failed",
    `jdtls's build (result ${result}) disagrees with the errors that it reported. Call java_restart with clean=true.`,
  );
}
