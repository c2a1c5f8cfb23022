import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import spawn from "cross-spawn";
import { codeOf, Failure, messageOf } from "../../base/errors.js";
import { isWindows, killGroup } from "../../base/processes.js";
import { outputOf } from "../../base/run-program.js";
import { secret } from "../../base/setting-kinds.js";
import type { Address, Route } from "./route.js";

export interface KubeTarget {
  /** A Service, or `kind/name`. */
  name: string;
  namespace?: string;
  port: number;
  /** If unset, the token is read from the Secret that has the Service's name. */
  token?: string;
}

/** How long a pod may take to come back. */
const healMs = 120_000;
const probeMs = 10_000;
const kubectlMs = 70_000;

interface Forward {
  child: ChildProcess;
  origin: string;
}

/** Leads to an endpoint in a cluster through `kubectl port-forward`, which is started anew whenever it stops working. */
export class KubeRoute implements Route {
  readonly loss: Route["loss"];
  private readonly resource: string;
  private readonly scope: string[];
  private child: ChildProcess | undefined;
  private forward: Forward | undefined;
  private opening: Promise<Address> | undefined;
  private token: string | undefined;
  private refusedToken: string | undefined;
  private hasWorked = false;

  constructor(private readonly target: KubeTarget) {
    const { name, namespace } = target;
    if (!/^([a-z.]+\/)?[a-z\d][a-z\d.-]*$/.test(name))
      throw new Failure("invalid_arguments", "--kube: expected the name of a Service, or kind/name.");
    if (namespace !== undefined && !/^[a-z\d][a-z\d-]*$/.test(namespace))
      throw new Failure("invalid_arguments", "--namespace: expected lower-case letters, digits and '-'.");
    this.resource = name.includes("/") ? name : `service/${name}`;
    this.scope = namespace === undefined ? [] : ["--namespace", namespace];
    this.loss = { what: `The connection to ${this.resource}`, hint: "The next call connects again." };
    process.once("exit", () => this.close());
  }

  open(): Promise<Address> {
    return (this.opening ??= this.connect().finally(() => (this.opening = undefined)));
  }

  /** Called when the pod rejects the token. The Secret may have been changed, so it is read once more. */
  refusesToken(): Failure | undefined {
    const isFinal = this.target.token !== undefined || this.refusedToken === this.token;
    [this.refusedToken, this.token] = [this.token ?? this.refusedToken, undefined];
    const source = this.target.token ? "JAVA_LSP_MCP_TOKEN" : "the Secret. A pod reads that only when it starts";
    return isFinal ? new Failure("invalid_config", `${this.resource} has another token than ${source}.`) : undefined;
  }

  private async connect(): Promise<Address> {
    for (const deadline = Date.now() + healMs; ; await delay(500)) {
      let isForwarding = false;
      try {
        const { origin } = (this.forward ??= await this.startForward());
        isForwarding = true;
        // A forward to a dead pod still accepts connections. Without this probe, a write that never arrived would be
        // reported as possibly made.
        const response = await fetch(`${origin}/healthz`, { signal: AbortSignal.timeout(probeMs) });
        if (!response.ok) throw new Error(`/healthz answers ${response.status}: ${await response.text()}`);
        await response.arrayBuffer();
        this.hasWorked = true;
        return { url: `${origin}/mcp`, token: (this.token ??= this.target.token ?? (await this.readSecret())) };
      } catch (error) {
        if (error instanceof Failure) throw error;
        this.close();
        // If kubectl fails the first time, the name is wrong or a permission is missing, and waiting will not help.
        if ((this.hasWorked || isForwarding) && Date.now() < deadline) continue;
        const cause = codeOf(error) === "ENOENT" ? "kubectl is not on the PATH" : messageOf(error);
        throw new Failure("io_error", `Cannot reach ${this.resource}: ${cause}`);
      }
    }
  }

  private async startForward(): Promise<Forward> {
    const args = ["port-forward", this.resource, `:${this.target.port}`, ...this.scope];
    const child = (this.child = spawn("kubectl", args, { stdio: ["ignore", "pipe", "pipe"], windowsHide: true }));
    let said = "";
    child.stderr!.on("data", (text: Buffer) => (said = `${said}${text.toString()}`.slice(-2000)));
    child.once("exit", () => void (this.forward?.child === child && (this.forward = undefined)));
    let timer: NodeJS.Timeout | undefined;
    const origin = await new Promise<string>((resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`kubectl did not forward a port. ${said}`.trim())), kubectlMs);
      child
        .once("error", reject)
        .once("close", (code) => reject(new Error(said.trim() || `kubectl exited with ${code}`)));
      createInterface(child.stdout!).on("line", (line) => {
        const address = /^Forwarding from (127\.0\.0\.1:\d+)/.exec(line)?.[1];
        if (address) resolve(`http://${address}`);
      });
    }).finally(() => clearTimeout(timer));
    // kubectl must not keep this process alive, since the bridge ends when its input does.
    for (const handle of [child, child.stdout as Socket, child.stderr as Socket]) handle.unref();
    return { child, origin };
  }

  private close(): void {
    const { child } = this;
    // On Windows a launcher may stand between us and kubectl.
    if (isWindows && child?.pid && child.exitCode === null) killGroup(child.pid);
    else child?.kill("SIGKILL");
    this.child = this.forward = undefined;
  }

  private async readSecret(): Promise<string> {
    const name = this.resource.replace(/.*\//, "");
    try {
      const args = ["get", "secret", name, "--output", "jsonpath={.data.token}", ...this.scope];
      const token = secret.read(
        Buffer.from(await outputOf("kubectl", args, { timeout: kubectlMs }), "base64").toString(),
      );
      if (token) return token;
      throw new Error("it has no key token");
    } catch (error) {
      const message = `Cannot read the token from the Secret ${name}: ${messageOf(error)}. Or set JAVA_LSP_MCP_TOKEN.`;
      throw new Failure("invalid_config", message);
    }
  }
}
