import { expect, test } from "vitest";
import { ReadWriteLock } from "../../src/session/read-write-lock.js";

test("a reader that keeps a writer waiting is asked to give way, and later readers wait their turn", async () => {
  const [lock, order] = [new ReadWriteLock(), []];
  const reader = await lock.enter("shared", undefined, () => (order.push("gives way"), reader.release()));
  await Promise.all(["exclusive", "shared"].map((access) => lock.run(access, async () => order.push(access))));
  expect(order).toEqual(["gives way", "exclusive", "shared"]);
});

test("a writer that is cancelled in the queue holds up nobody", async () => {
  const [lock, giveUp] = [new ReadWriteLock(), new AbortController()];
  await lock.enter("shared");
  const [writer, reader] = [lock.enter("exclusive", giveUp.signal), lock.run("shared", async () => "read")];
  giveUp.abort(new Error("cancelled"));
  await expect(writer).rejects.toThrow("cancelled");
  expect(await reader).toBe("read");
});
