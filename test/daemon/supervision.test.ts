import { cpSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { newHome, startDaemon, symbols } from "../support/daemon.js";
import { fixture, scratch } from "../support/files.js";
import { isLong } from "../support/long.js";
import { noSignals, onWindows } from "../support/platform.js";
import { isRunning } from "../support/processes.js";

let daemon;
afterEach(() => daemon.stop());

const uses = async () => (await daemon.json("java_references", { symbol: "Order#total" })).totalItems;
const hover = async () => (await daemon.json("java_hover", { symbol: "Order#total" })).signature;
const status = () => daemon.json("java_status");
const starts = () => daemon.output.stderr.match(/"msg":"starting jdtls"/g).length;

function rootFolder(kind) {
  const roots = join(daemon.home, kind, "roots");
  return join(roots, readdirSync(roots)[0]);
}

test.skipIf(onWindows(noSignals))(
  "one JVM serves any number of first calls, and is replaced after a crash, a freeze or a cleared cache",
  async () => {
    daemon = await startDaemon(fixture("sample"), { env: { JDTLS_HANG_SECONDS: "6" } });
    expect(await Promise.all(Array.from({ length: 20 }, uses))).toEqual(Array(20).fill(3));
    // A hover waits for the end of the start. Only a jdtls that dies after that counts as restarted.
    await hover();
    expect(starts()).toBe(1);

    for (const signal of ["SIGKILL", "SIGSTOP"]) {
      const { jdtlsPid } = await status();
      process.kill(jdtlsPid, signal);
      expect(await Promise.all([hover(), hover()])).toEqual(Array(2).fill("int com.acme.Order.total()"));
      expect(isRunning(jdtlsPid)).toBe(false);
    }
    expect(await status()).toMatchObject({ restarts: 2, lastError: expect.stringContaining("stopped responding") });

    rmSync(rootFolder("cache"), { recursive: true, maxRetries: 5 });
    expect(await uses()).toBe(3);
    expect((await daemon.json("java_diagnostics")).items).toEqual([]);
    expect(starts()).toBe(4);

    const { jdtlsPid } = await status();
    await daemon.stop("SIGINT");
    expect(isRunning(jdtlsPid)).toBe(false);
  },
);

test.runIf(isLong && !onWindows(noSignals))(
  "a damaged data folder is rebuilt, java_restart works, and an orphan is ended only if it is ours",
  async () => {
    const root = fixture("sample");
    daemon = await startDaemon(root);
    const { home } = daemon;
    expect(await uses()).toBe(3);
    const first = await status();
    await daemon.stop("SIGTERM");
    expect(isRunning(first.jdtlsPid)).toBe(false);

    const cache = rootFolder("cache");
    for (const path of readdirSync(cache, { recursive: true }).map((each) => join(cache, each))) {
      if (path.includes(".metadata") && statSync(path).isFile())
        writeFileSync(path, readFileSync(path).subarray(0, 40).reverse());
    }
    const bystander = spawn(process.execPath, ["-e", "setTimeout(() => {}, 5e5)"], { detached: true });
    writeFileSync(join(rootFolder("state"), "jdtls.pid"), String(bystander.pid));
    daemon = await startDaemon(root, { home });
    expect([await hover(), await uses()]).toEqual(["int com.acme.Order.total()", 3]);
    expect(isRunning(bystander.pid)).toBe(true);
    bystander.kill();

    await daemon.json("java_restart", { clean: true });
    expect(await uses()).toBe(3);

    const { jdtlsPid: orphan } = await status();
    process.kill(orphan, "SIGSTOP");
    await daemon.stop("SIGKILL");
    daemon = await startDaemon(root, { home });
    expect(isRunning(orphan)).toBe(false);
  },
);

test.runIf(isLong)("a shared index that is damaged, before the start or during the run, is built again", async () => {
  const home = newHome();
  const index = join(home, "cache/index");
  daemon = await startDaemon(fixture("sample"), { home });
  expect(await uses()).toBe(3);
  await daemon.stop();
  // Other tests use the folder behind the link.
  const shared = realpathSync(index);
  rmSync(index);
  cpSync(shared, index, { recursive: true, preserveTimestamps: true, filter: (path) => !/\.index\./.test(path) });
  const damage = () => {
    const files = readdirSync(index, { recursive: true }).filter((name) => name.endsWith(".index"));
    expect(files).not.toEqual([]);
    for (const name of files) writeFileSync(join(index, name), Buffer.alloc(1 << 20, 7), { flag: "r+" });
  };
  const found = async (query) =>
    symbols(await daemon.json("java_workspace_symbols", { query, includeLibraries: true }));

  damage();
  daemon = await startDaemon(fixture("sample"), { home });
  expect(await found("ConcurrentSkipListSet")).toContain("java.util.concurrent.ConcurrentSkipListSet");
  expect(starts()).toBe(1);
  damage();
  expect(await found("AbstractSequentialList")).toContain("java.util.AbstractSequentialList");
  expect(starts()).toBe(2);
});

test.runIf(isLong)(
  "a full cache disk fails calls with the cause, and a new jdtls answers once there is room",
  async () => {
    const flag = join(scratch("disk"), "full");
    const env = { FULL_DISK_FLAG: flag, NODE_OPTIONS: `--import=${new URL("full-disk.mjs", import.meta.url)}` };
    daemon = await startDaemon(fixture("sample"), { env });
    expect(await uses()).toBe(3);
    const { jdtlsPid } = await status();

    writeFileSync(flag, "");
    for (const name of ["java_diagnostics", "java_restart"]) {
      expect((await daemon.failure(name)).message).toContain("has 0 MB free");
    }
    expect(isRunning(jdtlsPid)).toBe(false);

    rmSync(flag);
    await expect.poll(uses, { timeout: 120_000 }).toBe(3);
  },
);

test("two roots cannot share one data folder", async () => {
  const env = { JDTLS_DATA_DIR: scratch("data") };
  daemon = await startDaemon(fixture("sample"), { env });
  await expect(startDaemon(fixture("sample"), { env })).rejects.toThrow("is using the jdtls data folder");
});

test.each([
  ["-XX:+NoSuchOption", "Unrecognized VM option 'NoSuchOption'"],
  ["-Xms8m -Xmx12m", "ran out of memory"],
])("a start that keeps failing with %s reports the JVM's own error", async (args, cause) => {
  daemon = await startDaemon(fixture("sample"), { env: { JDTLS_JVM_ARGS: args } });
  expect(await daemon.failure("java_type_hierarchy", { symbol: "java.util.List" })).toEqual({
    type: "project_startup_failed",
    message: expect.stringContaining(cause),
  });
  expect(await status()).toMatchObject({ state: "failed", lastError: expect.stringContaining(cause) });
});

test("a call that outwaits the start gets `initializing`, while tools/list and the status answer", async () => {
  // This JVM waits for a debugger, and so never starts.
  const env = {
    JAVA_LSP_MCP_WAIT_SECONDS: "1",
    JDTLS_JVM_ARGS: "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address=127.0.0.1:0",
  };
  daemon = await startDaemon(fixture("sample"), { env });
  expect(await daemon.failure("java_references", { symbol: "Order" })).toMatchObject({
    type: "initializing",
    phase: expect.any(String),
  });
  expect((await daemon.rpc("tools/list")).tools).not.toEqual([]);
  expect((await status()).state).toBe("starting");
});
