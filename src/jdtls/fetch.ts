import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Failure, messageOf } from "../base/errors.js";
import { makeOnce, withScratch } from "../base/files.js";
import { programsOnPath } from "../base/processes.js";
import { outputOf } from "../base/run-program.js";
import { clip } from "../base/words.js";
import type { LombokPin, Pin } from "./pin.js";

export interface FetchOptions {
  pin: Pin;
  archive: string;
  report: (line: string) => void;
  env?: NodeJS.ProcessEnv;
}

/** Puts the pinned jdtls at `archive`, whole or not at all: from conda-forge if a client is on PATH, else from Eclipse. */
export async function fetchJdtls({ pin, archive, report, env = process.env }: FetchOptions): Promise<void> {
  const [conda] = ["micromamba", "mamba", "conda"].flatMap((name) => programsOnPath(name, env));
  const sources: Sources = {
    ...(conda && { "conda-forge": (file) => packFromConda(conda, pin, file, env) }),
    [pin.url]: (file) => download(pin, file, env),
  };
  await fetchFromFirst(`jdtls ${pin.version}`, sources, archive, report);
}

/** Puts the pinned Lombok at `jar`. Maven goes before a plain download, as it knows the user's mirror and proxy. */
export async function fetchLombok(pin: LombokPin, jar: string, env: NodeJS.ProcessEnv = process.env): Promise<void> {
  const name = `lombok-${pin.version}.jar`;
  const local = join(env.HOME ?? homedir(), ".m2", "repository", "org", "projectlombok", "lombok", pin.version, name);
  const [maven] = programsOnPath("mvn", env);
  const byMaven = async (file: string): Promise<void> => {
    const args = ["-B", "-q", "dependency:copy", `-Dartifact=org.projectlombok:lombok:${pin.version}`];
    await outputOf(maven!, [...args, "-DoutputDirectory=."], { env, cwd: dirname(file), timeout: 180_000 });
    saveChecked(readFileSync(join(dirname(file), name)), pin.sha256, file);
  };
  const sources: Sources = {
    ...(existsSync(local) && { [local]: (file) => saveChecked(readFileSync(local), pin.sha256, file) }),
    ...(maven && { Maven: byMaven }),
    [pin.url]: (file) => download(pin, file, env),
  };
  await fetchFromFirst(`Lombok ${pin.version}`, sources, jar);
}

/** By name, the ways to save a file, in the order in which they are tried. */
type Sources = Record<string, (file: string) => Promise<void> | void>;

async function fetchFromFirst(
  what: string,
  sources: Sources,
  file: string,
  report?: FetchOptions["report"],
): Promise<void> {
  const faults: string[] = [];
  for (const [name, save] of Object.entries(sources)) {
    if (existsSync(file)) break;
    report?.(`Fetching ${what} from ${name}`);
    await makeOnce(file, save).catch((error: unknown) => faults.push(`${name}: ${clip(messageOf(error), 400)}`));
  }
  if (!existsSync(file)) throw new Failure("io_error", `Could not fetch ${what}.\n${faults.join("\n")}`);
}

function packFromConda(conda: string, pin: Pin, file: string, env: NodeJS.ProcessEnv): Promise<void> {
  return withScratch(tmpdir(), async (scratch) => {
    const prefix = join(scratch, "env");
    // Its dependencies are a JDK and Python, for a launcher that we do not use.
    const args = ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", "--no-deps"];
    await outputOf(conda, [...args, pin.conda], { env });
    const home = [join(prefix, "libexec", "jdtls"), join(prefix, "Library", "libexec", "jdtls")].find(existsSync);
    if (!home) throw new Error("the package has no libexec/jdtls");
    const { create } = await import("tar");
    await create({ file, cwd: home, gzip: true, portable: true, follow: true }, readdirSync(home));
  });
}

/** Saves the file at `url` if it has the given checksum. */
async function download(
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

function saveChecked(bytes: Buffer, sha256: string, file: string): void {
  const actual = createHash("sha256").update(bytes).digest("hex");
  if (actual !== sha256) throw new Error(`its SHA-256 is ${actual}, but ${sha256} is pinned`);
  writeFileSync(file, bytes);
}
