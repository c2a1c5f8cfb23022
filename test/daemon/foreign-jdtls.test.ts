import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { unpack } from "../../src/jdtls/install.js";
import { vendoredArchive } from "../../src/jdtls/pin.js";
import { startDaemon } from "../support/daemon.js";
import { project, scratch } from "../support/files.js";

test("a jdtls that cannot take our bundle fails to start, says why, and is not started again", async () => {
  const home = join(scratch("foreign"), "jdtls");
  await unpack(vendoredArchive, home);
  // jdtls does not load this jar, and our bundle cannot be compiled against it.
  writeFileSync(join(home, "plugins", "org.eclipse.core.other_1.jar"), "no archive");
  const root = project({ "src/A.java": "interface A { void f(); }\n" });
  const daemon = await startDaemon(root, { env: { JDTLS_HOME: home } });
  onTestFinished(() => daemon.stop());

  const failure = await daemon.failure("java_references", { symbol: "A#f" });
  expect(failure.type).toBe("project_startup_failed");
  expect(failure.message).toContain("The jdtls of JDTLS_HOME cannot compile or load");
  expect(failure.message).toContain("Unset JDTLS_HOME to use the version that ships");
  expect(failure.message).toMatch(/Cause: .*org\.eclipse\.core\.other_1\.jar/s);
  expect(await daemon.failure("java_rename", { symbol: "A#f", newName: "run" })).toEqual(failure);
  expect(await daemon.json("java_status")).toMatchObject({ state: "failed", restarts: 0, lastError: failure.message });
});
