import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { isHeldFromAfar, lockHolder, tryLock } from "../../dist/base/lock.js";
import { startDaemon } from "../support/daemon.js";
import { project, read, repository, scratch, write } from "../support/files.js";
import { noModes, onWindows } from "../support/platform.js";
import { user, withoutJvm } from "./support.js";

describe("the token", () => {
  test("is made once, for its owner only, even by many at once", async () => {
    const { home, run } = user();
    const printed = await Promise.all(Array.from({ length: 6 }, async () => (await run(["token"])).stdout));
    expect(new Set(printed)).toEqual(new Set([`${read(home, "token")}\n`]));
    expect(printed[0]).toMatch(/^[\w-]{43}\n$/);
    if (!onWindows(noModes)) expect(statSync(join(home, "token")).mode & 0o777).toBe(0o600);
    expect(readdirSync(home)).toEqual(["token"]);
  });

  test("may be saved by an editor, but not left empty", async () => {
    const { home, run } = user();
    write(home, { token: "\uFEFFmine\r\n" });
    expect((await run(["token"])).stdout).toBe("mine\n");
    write(home, { token: "\n" });
    expect(await run(["token"])).toMatchObject({ code: 1, stderr: expect.stringContaining("token --rotate") });
    expect((await run(["token", "--rotate"])).code).toBe(0);
  });

  test("from a setting is neither stored nor rotated", async () => {
    const { home, run } = user(undefined, { JAVA_LSP_MCP_TOKEN: "mine" });
    expect((await run(["token"])).stdout).toBe("mine\n");
    expect(await run(["token", "--rotate"])).toMatchObject({ code: 1, stdout: "" });
    expect(readdirSync(home)).toEqual([]);
  });

  test("is rotated under a running daemon, which never prints it", async () => {
    const daemon = await startDaemon(project({}), { env: withoutJvm });
    onTestFinished(() => daemon.stop());
    const { run, discoveryFiles } = user(daemon.home);
    const rotated = (await run(["token", "--rotate"])).stdout.trim();
    const status = async (token) =>
      (await daemon.post({ jsonrpc: "2.0", id: 1, method: "ping" }, { headers: { authorization: `Bearer ${token}` } }))
        .status;
    expect([await status(daemon.token), await status(rotated)]).toEqual([401, 200]);
    if (!onWindows(noModes)) expect(statSync(join(daemon.home, "token")).mode & 0o777).toBe(0o600);
    const written = daemon.output.stdout + daemon.output.stderr + read("", discoveryFiles()[0]);
    expect([daemon.token, rotated].filter((token) => written.includes(token))).toEqual([]);
  });
});

describe("the lock", () => {
  /** A process that tries the lock, says how that went, and stays. */
  async function contender(folder, wrapper = []) {
    const script = `const { tryLock } = await import(process.argv[1]);
      console.log("holder" in (await tryLock(process.argv[2])) ? "lost" : "won");
      process.stdin.resume();`;
    const module = pathToFileURL(join(repository, "dist/base/lock.js")).href;
    const [program, ...args] = [...wrapper, process.execPath, "--input-type=module", "-e", script, module, folder];
    const child = spawn(program, args);
    onTestFinished(() => void child.kill("SIGKILL"));
    return { child, won: String((await once(child.stdout, "data"))[0]).trim() === "won" };
  }

  test("goes to exactly one of many, and is free once its holder is killed", async () => {
    const folder = join(scratch("lock"), "lock");
    const all = await Promise.all(Array.from({ length: 8 }, () => contender(folder)));
    const winners = all.filter(({ won }) => won).map(({ child }) => child);
    expect(winners).toHaveLength(1);
    expect(await tryLock(folder)).toEqual({ holder: winners[0].pid });
    winners[0].kill("SIGKILL");
    await once(winners[0], "close");
    const lock = await tryLock(folder);
    expect((await contender(folder)).won).toBe(false);
    lock.release();
    expect((await contender(folder)).won).toBe(true);
  });

  const container = ["unshare", "-rpf", "--mount-proc", "--kill-child", "env", "LC_ALL=C"];

  test.runIf(spawnSync("unshare", [...container.slice(1), "true"]).status === 0)(
    "holds across PID namespaces, both ways",
    async () => {
      const [ours, theirs] = [scratch("lock"), scratch("lock")];
      expect((await contender(ours)).won).toBe(true);
      expect((await contender(ours, container)).won).toBe(false);
      expect((await contender(theirs, container)).won).toBe(true);
      expect((await contender(theirs)).won).toBe(false);
      expect([isHeldFromAfar(ours), isHeldFromAfar(theirs)]).toEqual([false, true]);
    },
  );

  test("ignores a claim whose pid now belongs to another program", () => {
    const folder = write(scratch("lock"), { [`${process.ppid}-0-dead`]: "" });
    expect(lockHolder(folder)).toBeUndefined();
    expect(readdirSync(folder)).toEqual([]);
  });
});
