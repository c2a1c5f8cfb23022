import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { Failure, messageOf } from "../base/errors.js";
import { isWindows, programsOnPath } from "../base/processes.js";
import { download, saveChecked } from "./fetch.js";
import type { LombokPin } from "./pin.js";

/** Puts the pinned Lombok at `jar`. Maven goes before a plain download, as it knows the user's mirror and proxy. */
export async function fetchLombok(pin: LombokPin, jar: string, env: NodeJS.ProcessEnv = process.env): Promise<void> {
  if (existsSync(jar)) return;
  const name = `lombok-${pin.version}.jar`;
  const local = join(env.HOME ?? homedir(), ".m2", "repository", "org", "projectlombok", "lombok", pin.version, name);
  const [maven] = programsOnPath("mvn", env);
  const scratch = mkdtempSync(join(dirname(jar), "lombok-"));
  const draft = join(scratch, "checked.jar");
  const copy = (file: string): void => saveChecked(readFileSync(file), pin.sha256, draft);
  const byMaven = async (program: string): Promise<void> => {
    const args = ["-B", "-q", "dependency:copy", `-Dartifact=org.projectlombok:lombok:${pin.version}`];
    // Windows runs a .cmd file only through its shell.
    const options = { env, cwd: scratch, shell: isWindows, timeout: 180_000 };
    await promisify(execFile)(isWindows ? `"${program}"` : program, [...args, "-DoutputDirectory=."], options);
    copy(join(scratch, name));
  };
  const sources = {
    ...(existsSync(local) && { [local]: () => Promise.resolve().then(() => copy(local)) }),
    ...(maven && { Maven: () => byMaven(maven) }),
    [pin.url]: () => download(pin, draft),
  };
  const faults: string[] = [];
  try {
    for (const [source, save] of Object.entries(sources)) {
      try {
        await save();
        return renameSync(draft, jar);
      } catch (error) {
        faults.push(`${source}: ${messageOf(error).split("\n", 1)[0]}`);
      }
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  throw new Failure("io_error", `Could not fetch Lombok ${pin.version}. ${faults.join("; ")}`);
}
