// Takes the Dockerfile's steps in fresh Debian roots, for machines without a container engine. Needs root and debootstrap.
// IMAGE_NODE is the folder of an installation of the image's version of Node, which stands in for that of the base image.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { repository, scratch, trial } from "./support.js";

const host = (...words) => execFileSync(words[0], words.slice(1), { stdio: ["ignore", "ignore", "inherit"] });
const steps = readFileSync(join(repository, "Dockerfile"), "utf8")
  .replace(/^#.*\n|\\\n/gm, "")
  .split("\n")
  .filter(Boolean)
  .map((line) => /^(\w+) (.*)/.exec(line).slice(1));

/** Behind a proxy that ends TLS, the root must trust what this machine trusts. */
const certificates = process.env.NODE_EXTRA_CA_CERTS;
const bases = new Map();

function newStage(image) {
  const [, version, suite] = /^node:(\d+)-(\w+)-slim/.exec(image);
  const node = process.env.IMAGE_NODE ?? join(process.execPath, "../..");
  assert.match(
    String(execFileSync(join(node, "bin/node"), ["--version"])),
    new RegExp(`^v${version}\\.`),
    "set IMAGE_NODE",
  );
  if (!bases.has(suite)) {
    bases.set(suite, scratch("base"));
    host("debootstrap", "--variant=minbase", suite, bases.get(suite));
    host("cp", "-a", `${node}/.`, join(bases.get(suite), "usr/local"));
  }
  const root = scratch("stage");
  host("cp", "-a", `${bases.get(suite)}/.`, root);
  host("chmod", "755", root);
  for (const file of ["/etc/hosts", "/etc/resolv.conf"]) cpSync(file, root + file, { dereference: true });
  if (certificates) cpSync(certificates, join(root, "trusted.pem"), { dereference: true });
  const env = { PATH: "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", HOME: "/root" };
  return { root, env: { ...env, ...(certificates && { NODE_EXTRA_CA_CERTS: "/trusted.pem" }) }, user: "0:0", cwd: "/" };
}

/** The words that run a command in a stage, with mounts that end when it does. */
function inside({ root, env, user, cwd }, words, { isSealed = false } = {}) {
  const sealing = ["data", "work", "tmp"].map((name) => `mount --bind "$0/${name}" "$0/${name}"`);
  const mounts = [
    'mount --bind "$0" "$0"',
    ...(isSealed ? [...sealing, 'mount -o remount,bind,ro "$0"'] : []),
    'mount -t proc proc "$0/proc"',
    'mount --rbind /dev "$0/dev"',
  ];
  const variables = Object.entries(env).map((pair) => pair.join("="));
  const entering = ["chroot", `--userspec=${user}`, root, "/usr/bin/env", "-i", "-C", cwd, ...variables, ...words];
  return ["unshare", "--mount", "sh", "-c", `${mounts.join(" && ")} && exec "$@"`, root, ...entering];
}

const stages = new Map();
let stage;
for (const [verb, rest] of steps) {
  console.log(`${verb} ${rest}`);
  if (verb === "FROM") stages.set(rest.split(" AS ")[1], (stage = newStage(rest)));
  else if (verb === "RUN") host(...inside(stage, ["/bin/sh", "-c", rest]));
  else if (verb === "WORKDIR") mkdirSync(stage.root + (stage.cwd = rest), { recursive: true });
  else if (verb === "ENV") Object.assign(stage.env, Object.fromEntries(rest.split(" ").map((pair) => pair.split("="))));
  else if (verb === "USER") stage.user = rest;
  else if (verb === "COPY" && rest === ". .") {
    const ignored = readFileSync(join(repository, ".dockerignore"), "utf8").trim().split("\n");
    const excludes = ignored.map((name) => `--exclude=./${name.replace(/^\//, "")}`).join(" ");
    host("sh", "-c", `set -f; tar -C "$0" ${excludes} -c . | tar -C "$1" -x`, repository, stage.root + stage.cwd);
  } else if (verb === "COPY") {
    const [, from, source, target] = /^--from=(\w+) (\S+) (\S+)$/.exec(rest);
    host("cp", "-a", stages.get(from).root + source, stage.root + target);
  } else stage[verb] = rest;
}

await trial(
  "the image serves a project as its own user, from a read-only root, and passes its health check",
  async () => {
    cpSync(join(repository, "fixtures/sample"), join(stage.root, "work/shop"), { recursive: true });
    host("chown", "-R", stage.user, join(stage.root, "work"));
    Object.assign(stage.env, { JAVA_LSP_MCP_TOKEN: "secret", JAVA_LSP_MCP_HOST: "127.0.0.1" });
    const healthCheck = () =>
      host(...inside(stage, ["/bin/sh", "-c", `${stage.HEALTHCHECK.split(" CMD ")[1]} 2>/dev/null`]));
    assert.throws(healthCheck);
    const [program, ...args] = inside(
      stage,
      [stage.ENTRYPOINT, stage.CMD].flatMap((list) => JSON.parse(list)),
      { isSealed: true },
    );
    const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
    const closed = once(child, "close");
    try {
      await Promise.race([once(child.stdout, "data"), closed]);
      healthCheck();
      assert.match(readFileSync(`/proc/${child.pid}/status`, "utf8"), /^Uid:\s+10001/m);
      const call = async (name, args) => {
        const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } });
        const headers = { authorization: "Bearer secret" };
        const { result } = await (await fetch("http://127.0.0.1:8092/mcp", { method: "POST", headers, body })).json();
        return result.content[0].text.startsWith("initializing") ? call(name, args) : result.content[0].text;
      };
      assert.match(await call("java_references", { root: "shop", symbol: "Order#total" }), /3 uses in 2 files/);
      assert.match(await call("java_diagnostics", { root: "shop" }), /^0 errors/);
      assert.match(
        await call("java_rename", { root: "shop", symbol: "Order#total", newName: "sum", apply: true }),
        /Applied/,
      );
      assert.match(
        execFileSync(inside(stage, [])[0], inside(stage, ["mvn", "--version"]).slice(1)).toString(),
        /Java version: 21/,
      );
    } finally {
      child.kill();
    }
    assert.deepEqual(await closed, [0, null]);
    assert.ok(existsSync(join(stage.root, "data/java-lsp-mcp/cache/roots")));
  },
);
