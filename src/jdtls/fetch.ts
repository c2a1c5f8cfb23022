import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { create } from "tar";
import { Failure, messageOf } from "../base/errors.js";
import { programsOnPath } from "../base/processes.js";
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
    { name: pin.url, save: (file: string) => download(pin, file) },
  ];
  const draft = `${archive}.${process.pid}.part`;
  const faults: string[] = [];
  for (const { name, save } of sources) {
    report(`Fetching jdtls ${pin.version} from ${name}`);
    try {
      await save(draft);
      return renameSync(draft, archive);
    } catch (error) {
      faults.push(`${name}: ${messageOf(error)}`);
    } finally {
      rmSync(draft, { force: true });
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
    await promisify(execFile)(conda, [...args, pin.conda], { env });
    const home = [join(prefix, "libexec", "jdtls"), join(prefix, "Library", "libexec", "jdtls")].find(existsSync);
    if (!home) throw new Error("the package has no libexec/jdtls");
    await create({ file, cwd: home, gzip: true, portable: true, follow: true }, readdirSync(home));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Saves the file at `url` if it has the given checksum. */
export async function download({ url, sha256 }: { url: string; sha256: string }, file: string): Promise<void> {
  const response = await fetch(url).catch((error: Error) => Promise.reject(new Error(messageOf(error.cause ?? error))));
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  saveChecked(Buffer.from(await response.arrayBuffer()), sha256, file);
}

export function saveChecked(bytes: Buffer, sha256: string, file: string): void {
  const actual = createHash("sha256").update(bytes).digest("hex");
  if (actual !== sha256) throw new Error(`its SHA-256 is ${actual}, but ${sha256} is pinned`);
  writeFileSync(file, bytes);
}
