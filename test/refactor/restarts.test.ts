import { expect, onTestFinished, test } from "vitest";
import { newHome, startDaemon } from "../support/daemon.js";
import { fixture, snapshot } from "../support/files.js";

test("a kill between two writes loses nothing, and the history outlives restarts", async () => {
  const [root, home] = [fixture("sample"), newHome()];
  const start = async (options = {}) => {
    const daemon = await startDaemon(root, { home, ...options });
    onTestFinished(() => daemon.stop());
    return daemon;
  };
  const rename = { symbol: "com.acme.pricing", newName: "com.acme.money", apply: true };
  const original = snapshot(root);

  const doomed = await start({ env: { NODE_OPTIONS: `--import=${new URL("kill-at-write.mjs", import.meta.url)}` } });
  const { changeId } = await doomed.json("java_rename", { symbol: "Invoice#isFree", newName: "isGratis", apply: true });
  const renamed = snapshot(root);
  await expect(doomed.ask("java_rename", rename)).rejects.toThrow();
  expect(snapshot(root)).not.toEqual(renamed);

  const next = await start();
  expect((await next.json("java_diagnostics")).totalItems).toBe(0);
  expect(snapshot(root)).toEqual(renamed);
  await next.json("java_restart", { clean: true });
  await next.json("java_undo", { changeId });
  expect(snapshot(root)).toEqual(original);
  await next.stop();

  const readOnly = await start({ args: ["--read-only"] });
  expect(await readOnly.json("java_rename", { ...rename, apply: false })).toMatchObject({
    applied: false,
    totalEdits: 4,
  });
  expect((await readOnly.failure("java_rename", { ...rename, force: true })).type).toBe("read_only");
  expect((await readOnly.failure("java_undo")).type).toBe("read_only");
  expect(snapshot(root)).toEqual(original);
});
