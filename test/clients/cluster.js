// Applies deploy/ to a real API server on loopback. Needs etcd, kube-apiserver and kubectl on the PATH. No pod runs.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { isolate, repository, scratch, sh, trial } from "./support.js";

isolate();
const folder = scratch("cluster");
const file = (name, content) => (writeFileSync(join(folder, name), content), join(folder, name));
const key = file(
  "key.pem",
  generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" }),
);
const serverOptions = {
  "etcd-servers": "http://127.0.0.1:2379",
  "cert-dir": folder,
  "bind-address": "127.0.0.1",
  "advertise-address": "10.9.0.1",
  "service-cluster-ip-range": "10.8.0.0/24",
  "service-account-issuer": "https://localhost",
  "service-account-key-file": key,
  "service-account-signing-key-file": key,
  "token-auth-file": file("users.csv", 'admin,admin,1,"system:masters"\n'),
  "authorization-mode": "RBAC",
};
const servers = [
  spawn("etcd", ["--data-dir", join(folder, "etcd")], { stdio: "ignore" }),
  spawn(
    "kube-apiserver",
    Object.entries(serverOptions).map(([name, value]) => `--${name}=${value}`),
    { stdio: "ignore" },
  ),
];
const config = {
  clusters: [
    {
      name: "c",
      cluster: { server: "https://127.0.0.1:6443", "certificate-authority": join(folder, "apiserver.crt") },
    },
  ],
  users: [{ name: "u", user: { token: "admin" } }],
  contexts: [{ name: "x", context: { cluster: "c", user: "u" } }],
  "current-context": "x",
};
const where = {
  cwd: repository,
  env: { ...process.env, HOME: folder, KUBECONFIG: file("config", JSON.stringify(config)) },
};
const get = async (what) => JSON.parse((await sh(`kubectl -n java get ${what} -o json`, where)).stdout);

try {
  for (
    let tries = 1;
    await sh("kubectl get --raw /readyz", where).then(
      () => false,
      (error) => tries < 120 || Promise.reject(error),
    );
    tries++
  )
    await delay(1000);

  await trial("the manual's commands apply the manifests, with strict validation", async () => {
    const manual = readFileSync(join(repository, "docs/deploying.md"), "utf8");
    for (const line of manual.match(/^kubectl (create|-n java (create|apply)) .*/gm)) await sh(line, where);
    const { both } = await sh("kubectl -n java apply -k deploy --validate=strict --warnings-as-errors", where);
    assert.equal(both.match(/unchanged|configured/g).length, 5);
  });

  await trial("the pod passes the restricted security standard, and the rest selects it", async () => {
    const { metadata, spec } = (await get("deployment java-lsp-mcp")).spec.template;
    await sh("kubectl label namespace java pod-security.kubernetes.io/enforce=restricted", where);
    await sh("kubectl -n java create serviceaccount default", where);
    const pod = { apiVersion: "v1", kind: "Pod", metadata: { ...metadata, name: "trial" }, spec };
    await sh(`kubectl -n java create --warnings-as-errors -f ${file("pod.json", JSON.stringify(pod))}`, where);
    assert.deepEqual((await get("service java-lsp-mcp")).spec.selector, metadata.labels);
    const policy = (await get("networkpolicy java-lsp-mcp")).spec;
    assert.deepEqual(policy.podSelector.matchLabels, metadata.labels);
    assert.deepEqual(policy.ingress[0].from, [{ podSelector: { matchLabels: { "java-lsp-mcp/client": "true" } } }]);
    assert.equal(policy.egress[0].to[0].podSelector, undefined);
    assert.ok((await get("secret java-lsp-mcp")).data.token);
  });
} finally {
  for (const server of servers.reverse()) {
    const closed = server.exitCode === null && once(server, "close");
    server.kill("SIGKILL");
    await closed;
  }
}
