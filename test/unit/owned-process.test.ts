import { afterEach, expect, test, vi } from "vitest";
import { OwnedProcess } from "../../src/base/owned-process.js";
import { commandLineOf } from "../../src/base/processes.js";
import { onWindows } from "../support/platform.js";

afterEach(() => vi.unstubAllEnvs());

const env = { PATH: process.env.PATH };

/** A shell that leaves a process in a session of its own, and then waits for its input to end. */
async function startServer() {
  const owner = new OwnedProcess("/bin/sh", ["-c", "setsid sh -c 'echo $$; exec sleep 600' & read end; exit 3"], {
    env,
  });
  const pid = Number(await new Promise((resolve) => owner.onOutput(resolve)));
  return { owner, pid };
}

test.runIf(!onWindows("nothing marks the descendants of a process") && process.platform === "linux").each([
  ["with prlimit", env.PATH],
  ["without prlimit", ""],
])("%s, a detached process ends with its owner, and another's does not", async (_, path) => {
  vi.stubEnv("PATH", path);
  const [first, second] = [await startServer(), await startServer()];
  first.owner.child.stdin.end();
  expect(await first.owner.ended).toBe(3);
  await expect.poll(() => commandLineOf(first.pid), { timeout: 60_000 }).toBe(undefined);
  expect(commandLineOf(second.pid)).toContain("sleep 600");
  second.owner.kill();
  expect(await second.owner.ended).toBe("SIGKILL");
  await expect.poll(() => commandLineOf(second.pid), { timeout: 60_000 }).toBe(undefined);
});

test("a program that does not exist ends with that error", async () => {
  expect(await new OwnedProcess("/no/such/program", []).ended).toMatchObject({ code: "ENOENT" });
});
