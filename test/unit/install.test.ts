import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { create } from "tar";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { slashed } from "../../dist/base/folders.js";
import { chooseJdks, javaOf } from "../../src/base/jdks.js";
import { fetchJdtls } from "../../src/jdtls/fetch.js";
import { unpack } from "../../src/jdtls/install.js";
import { project, scratch, write } from "../support/files.js";

describe("fetching jdtls without a conda client", () => {
  const source = project({ "plugins/org.eclipse.equinox.launcher_1.jar": "jar" });
  let server, pin;
  beforeAll(async () => {
    await create({ file: `${source}.tgz`, cwd: source, gzip: true }, ["plugins"]);
    const bytes = readFileSync(`${source}.tgz`);
    server = createServer((request, response) => response.writeHead(request.url === "/jdtls" ? 200 : 404).end(bytes));
    await once(server.listen(0, "127.0.0.1"), "listening");
    const sha256 = createHash("sha256").update(bytes).digest("hex");
    pin = { version: "1", conda: "", url: `http://127.0.0.1:${server.address().port}/jdtls`, sha256 };
  });
  afterAll(() => server.close());

  const fetchInto = (folder, changes = {}, env = {}) =>
    fetchJdtls({
      pin: { ...pin, ...changes },
      archive: join(folder, "jdtls.tgz"),
      report: () => {},
      env: { PATH: "", ...env },
    });

  test("gives an archive that several daemons can unpack at once", async () => {
    const [vendor, cache] = [scratch(), scratch()];
    await fetchInto(vendor);
    await Promise.all([1, 2, 3].map(() => unpack(join(vendor, "jdtls.tgz"), join(cache, "home"))));
    expect(readdirSync(cache, { recursive: true }).map(slashed).sort()).toEqual([
      "home",
      "home/plugins",
      "home/plugins/org.eclipse.equinox.launcher_1.jar",
    ]);
  });

  test("leaves nothing after a wrong checksum or a failed request", async () => {
    const vendor = scratch();
    await expect(fetchInto(vendor, { sha256: "0".repeat(64) })).rejects.toThrow(`its SHA-256 is ${pin.sha256}`);
    await expect(fetchInto(vendor, { url: `${pin.url}-gone` })).rejects.toThrow("HTTP 404");
    expect(readdirSync(vendor)).toEqual([]);
  });

  test("goes through HTTPS_PROXY, unless NO_PROXY names the host", async () => {
    const asked = [];
    const proxy = createServer().on("connect", ({ url }, socket) => {
      asked.push(url);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    const address = `http://127.0.0.1:${proxy.address().port}`;
    const url = pin.url.replace("http:", "https:");
    await expect(fetchInto(scratch(), { url }, { HTTPS_PROXY: address })).rejects.toThrow("Proxy response (403)");
    await fetchInto(scratch(), {}, { http_proxy: address, NO_PROXY: "127.0.0.1" });
    expect(asked).toEqual([new URL(url).host]);
  });

  test("a damaged archive unpacks to nothing", async () => {
    const folder = write(scratch(), { "cut.tgz": readFileSync(`${source}.tgz`).subarray(0, 60) });
    await expect(unpack(join(folder, "cut.tgz"), join(folder, "home"))).rejects.toThrow();
    expect(existsSync(join(folder, "home"))).toBe(false);
  });
});

describe("choosing a JDK", () => {
  const shelfOf = (...versions) =>
    project(
      Object.fromEntries(
        versions.flatMap((version) => [
          [javaOf(version), ""],
          [`${version}/release`, `JAVA_VERSION="${version}"`],
        ]),
      ),
    );

  test("finds one of 21 or later when JAVA_HOME and PATH give 17", () => {
    const shelf = shelfOf("1.8.0_402", "17.0.2", "21.0.1");
    const env = { JAVA_HOME: join(shelf, "17.0.2"), PATH: join(shelf, "17.0.2/bin") };
    const { server, project: forProject } = chooseJdks({ JAVA_EXECUTABLE: javaOf(join(shelf, "1.8.0_402")) }, env, [
      shelf,
    ]);
    expect([server.major, forProject.major]).toEqual([21, 8]);
  });

  test("with none, lists what was tried", () => {
    const shelf = shelfOf("17.0.2");
    expect(() => chooseJdks({}, {}, [shelf])).toThrow(`17.0.2 (Java 17)\nTried: JAVA_HOME, PATH, ${shelf}`);
    expect(() => chooseJdks({ JDTLS_JAVA_HOME: join(shelf, "17.0.2") }, {}, [])).toThrow("is Java 17");
  });
});
