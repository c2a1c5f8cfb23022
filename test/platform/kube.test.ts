import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { user, withoutJvm } from "../cli/support.js";
import { main, startDaemon } from "../support/daemon.js";
import { project, read, write } from "../support/files.js";
import { isRunning } from "../support/processes.js";
import { fetchUnderWine } from "../support/platform.js";

const standIn = `"${process.execPath}" "${join(import.meta.dirname, "kubectl.mjs")}"`;
const cluster = project({
  kubectl: `#!/bin/sh\nexec ${standIn} "$@"\n`,
  "kubectl.cmd": `@${standIn} %*\r\n`,
  // Each tool notes that it ran, and its first run never ends.
  "tools.mjs": `import { appendFileSync, existsSync } from "node:fs";
    export default ({ addTool }) => { for (const name of ["reads", "writes"]) addTool({
      name, description: name, readOnly: name === "reads",
      run: async (_, { progress }) => {
        const log = new URL(name, import.meta.url), isFirst = !existsSync(log);
        appendFileSync(log, "x");
        if (isFirst) await new Promise(() => progress("at work"));
        return "done";
      } }); };`,
});
chmodSync(join(cluster, "kubectl"), 0o755);
const someone = user(undefined, {
  ...fetchUnderWine,
  CLUSTER: cluster,
  PATH: `${cluster}${delimiter}${process.env.PATH}`,
});
const [root, client, patient] = [
  project({ "A.java": "" }),
  new Client({ name: "test", version: "1" }),
  { timeout: 300_000 },
];
let pod;

async function startPod(token) {
  const env = {
    ...withoutJvm,
    JAVA_LSP_MCP_TOKEN: token,
    JAVA_LSP_MCP_EXTENSIONS: JSON.stringify([join(cluster, "tools.mjs")]),
  };
  pod = await startDaemon(root, { env });
  write(cluster, { secret: token, port: new URL(pod.url).port });
}

const forwards = () =>
  read(cluster, "runs")
    .match(/^\d+(?= port-forward service\/java :8092 --namespace team$)/gm)
    .map(Number);
const killForward = () => process.kill(forwards().at(-1), "SIGKILL");
const call = async (name, onprogress = undefined) =>
  (await client.callTool({ name }, undefined, { ...patient, onprogress })).content[0].text;

beforeAll(async () => {
  await startPod("first");
  const args = [main, "stdio", "--kube", "java", "--namespace", "team"];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: someone.environment() }),
    patient,
  );
});
afterAll(() => pod.stop());

test("a change is not repeated when the forward dies over it, and a read is", async () => {
  expect(await call("writes", killForward)).toContain("may have been carried out");
  expect(read(cluster, "writes")).toBe("x");
  expect(await call("reads", killForward)).toBe("done");
  expect(read(cluster, "reads")).toBe("xx");
});

test("after the pod's death a change reaches the new pod once, with the Secret's new token", async () => {
  await pod.stop("SIGKILL");
  const answer = call("writes");
  await startPod("second");
  expect(await answer).toBe("done");
  expect(read(cluster, "writes")).toBe("xx");
  expect(existsSync(join(someone.home, "token"))).toBe(false);
});

test("no kubectl outlives the bridge", async () => {
  await client.close();
  await expect.poll(() => forwards().filter(isRunning), patient).toEqual([]);
});

test.each([
  [["--kube", "other"], {}, "service/other not found"],
  [["--kube", "java"], { JAVA_LSP_MCP_TOKEN: "wrong" }, "another token than JAVA_LSP_MCP_TOKEN"],
  [["--kube", "java"], { PATH: root }, "kubectl is not on the PATH"],
  [["--kube=--address=x"], {}, "expected the name of a Service"],
])("a failure names its cause (%#)", async (args, env, cause) => {
  const input = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const { stdout, stderr } = await someone.run(["stdio", ...args], { input, env });
  expect(stdout + stderr).toContain(cause);
});
