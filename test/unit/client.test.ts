import { tmpdir } from "node:os";
import pino from "pino";
import { expect, onTestFinished, test } from "vitest";
import { Interrupted, JdtlsClient } from "../../src/jdtls/client.js";
import { JdtlsProcess } from "../../src/jdtls/process.js";

/** Answers as jdtls does when a search throws, which no input makes a real one do at will. */
const standIn = `
const send = (message) => {
  const text = JSON.stringify({ jsonrpc: "2.0", ...message });
  process.stdout.write("Content-Length: " + text.length + "\\r\\n\\r\\n" + text);
};
process.stdin.on("data", (data) => {
  const [, id] = /"id":(\\d+)/.exec(data) ?? [];
  if (String(data).includes("failing")) {
    send({ method: "window/logMessage", params: { type: 1, message: "Problem getting search result\\nindex is gone" } });
  }
  if (id) send({ id: Number(id), result: [] });
});`;

function clientOfStandIn() {
  const server = new JdtlsProcess({ program: process.execPath, args: ["-e", standIn], env: process.env }, tmpdir());
  onTestFinished(() => server.kill("was stopped"));
  return new JdtlsClient(server, 60_000, pino({ level: "silent" }));
}

test("an empty list that comes after a stop has begun is an interruption", async () => {
  const client = clientOfStandIn();
  const asking = client.ask("types", { query: "cut", sourceOnly: true });
  void client.stop(60_000);
  await expect(asking).rejects.toThrow(Interrupted);
});

test("an empty list after a failure that jdtls only logs is an error", async () => {
  const client = clientOfStandIn();
  await expect(client.ask("types", { query: "failing", sourceOnly: true })).rejects.toThrow("index is gone");
  expect(await client.ask("types", { query: "absent", sourceOnly: true })).toEqual([]);
});
