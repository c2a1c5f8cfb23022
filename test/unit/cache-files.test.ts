import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadState, makeOnce, saveState } from "../../dist/base/files.js";
import { RepositoryCache } from "../../dist/files/repository-cache.js";
import { project, read, scratch, write } from "../support/files.js";

test("a folder that several callers make at once is one caller's, and a failure leaves nothing", async () => {
  const parent = scratch();
  const make = (text) => makeOnce(join(parent, "made"), (draft) => void write(draft, { a: text, b: text }));
  await Promise.all(["1", "2", "3"].map(make));
  expect(read(parent, "made/a")).toBe(read(parent, "made/b"));
  const failing = (draft) => Promise.reject(new Error(`half of ${write(draft, { a: "" })}`));
  await expect(makeOnce(join(parent, "failed"), failing)).rejects.toThrow("half of");
  expect(readdirSync(parent)).toEqual(["made"]);
});

test("a saved state is loaded only if it is whole and of the same format", () => {
  const [file, state] = [join(scratch(), "new", "state"), new Map([["a", Buffer.from("b")]])];
  expect(loadState(file, "1")).toBeUndefined();
  saveState(file, "1", state);
  expect([loadState(file, "1"), loadState(file, "2")]).toEqual([state, undefined]);
  writeFileSync(file, "damaged");
  expect(loadState(file, "1")).toBeUndefined();
});

test("a repository's cache keeps the newest entries of a kind", async () => {
  const cache = new RepositoryCache({ root: project({}), folders: { cache: scratch() } });
  write(cache.pathOf("models"), { "1-1/name": "oldest", "1-2/name": "older" });
  await cache.publish("models", 2, (folder) => void write(folder, { name: "new" }));
  expect(cache.entries("models").map((folder) => read(folder, "name"))).toEqual(["new", "older"]);
});
