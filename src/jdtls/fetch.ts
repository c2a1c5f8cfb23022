import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { create } from "tar";
import { Failure, messageOf } from "../base/errors.js";
import { remove, rename } from "../base/files.js";
import { programsOnPath } from "../base/processes.js";
import { outputOf } from "../base/run-program.js";
import type { Pin } from "./pin.js";

export interface FetchOptions {
  pin: Pin;
  archive: string;
  report: (line: string) => void;
  env?: NodeJS.ProcessEnv;
}

/** Puts the pinned jdtls at `archive`, whole or not at all: from conda-forge if a client is on PATH, else from Eclipse. */
export async function fetchJdtls({ pin, archive, report, env = process.env }: FetchOptions): Promise<void> {
  if (existsSync(archive)) return;
  const [conda] = ["micromamba", "mamba", "conda"].flatMap((name) => programsOnPath(name, env));
  const sources = [
    ...(conda ? [{ name: "conda-forge", save: (file: string) => packFromConda(conda, pin, file, env) }] : []),
    { name: pin.url, save: (file: string) => download(pin, file, env) },
  ];
  const draft = `${archive}.${process.pid}.part`;
  const faults: string[] = [];
  for (const { name, save } of sources) {
    report(`Fetching jdtls ${pin.version} from ${name}`);
    try {
      await save(draft);
      return rename(draft, archive);
    } catch (error) {
      faults.push(`${name}: ${messageOf(error)}`);
    } finally {
      remove(draft);
    }
  }
  throw new Failure("io_error", `Could not fetch jdtls ${pin.version}.\n${faults.join("\n")}`);
}

async function packFromConda(conda: string, pin: Pin, file: string, env: NodeJS.ProcessEnv): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "jdtls-conda-"));
  try {
    const prefix = join(scratch, "env");
    // Its dependencies are a JDK and Python, for a launcher that we do not use.
    const args = ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", "--no-deps"];
    await outputOf(conda, [...args, pin.conda], { env });
    const home = [join(prefix, "libexec", "jdtls"), join(prefix, "Library", "libexec", "jdtls")].find(existsSync);
    if (!home) throw new Error("the package has no libexec/jdtls");
    await create({ file, cwd: home, gzip: true, portable: true, follow: true }, readdirSync(home));
  } finally {
    remove(scratch);
  }
}

/** Saves the file at `url` if it has the given checksum. */
export async function download(
  { url, sha256 }: { url: string; sha256: string },
  file: string,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  // Node's own fetch ignores the proxy variables.
  const { EnvHttpProxyAgent, fetch } = await import("undici");
  const variable = (name: string): string => env[name] || env[name.toUpperCase()] || "";
  const [httpProxy, httpsProxy, noProxy] = ["http_proxy", "https_proxy", "no_proxy"].map(variable);
  const dispatcher = new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy });
  try {
    const response = await fetch(url, { dispatcher });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    saveChecked(Buffer.from(await response.arrayBuffer()), sha256, file);
  } catch (error) {
    let cause = error as Error;
    while (cause.cause instanceof Error) cause = cause.cause;
    throw cause;
  } finally {
    await dispatcher.destroy();
  }
}

export function saveChecked(bytes: Buffer, sha256: string, file: string): void {
  const actual = createHash("sha256").update(bytes).digest("hex");
  if (actual !== sha256) throw new Error(`its SHA-256 is ${actual}, but ${sha256} is pinned`);
  writeFileSync(file, bytes);
}
