import { spawnSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";
import { codeOf, Failure } from "./errors.js";
import { isWindows } from "./processes.js";

/** Flags of `open` that Node passes on and does not name: libuv's on Windows, and those of macOS and the BSDs. */
const lockFlags = isWindows
  ? { exclusive: 0x10000000, shared: 0 }
  : { exclusive: 0x20 | constants.O_NONBLOCK, shared: 0x10 | constants.O_NONBLOCK };

/**
 * Opens a file with a lock that the operating system holds until the descriptor is closed or the process ends. Undefined
 * if another process has locked it. An exclusive lock creates the file.
 */
export function openLocked(file: string, kind: "exclusive" | "shared"): number | undefined {
  const flags = kind === "exclusive" ? constants.O_RDWR | constants.O_CREAT : constants.O_RDONLY;
  if (process.platform === "linux") return flocked(openSync(file, flags, 0o600), kind);
  try {
    return openSync(file, flags | lockFlags[kind], 0o600);
  } catch (error) {
    if (codeOf(error) === "EAGAIN" || codeOf(error) === "EBUSY") return undefined;
    throw error;
  }
}

/**
 * Node has no flock call, so the flock program takes the lock. The lock belongs to the open file, and so outlasts that
 * program.
 */
function flocked(descriptor: number, kind: "exclusive" | "shared"): number | undefined {
  const { status, error, stderr } = spawnSync("flock", [kind === "shared" ? "-s" : "-x", "-n", "3"], {
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    stdio: ["ignore", "ignore", "pipe", descriptor],
  });
  if (status === 0) return descriptor;
  closeSync(descriptor);
  if (status === 1 && stderr.length === 0) return undefined;
  throw new Failure("io_error", `Cannot lock a file with flock, of util-linux: ${error?.message ?? String(stderr)}`);
}
