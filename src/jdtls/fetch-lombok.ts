import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { Failure, messageOf } from "../base/errors.js";
import { remove, rename } from "../base/files.js";
import { programsOnPath } from "../base/processes.js";
import { outputOf } from "../base/run-program.js";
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
    await outputOf(program, [...args, "-DoutputDirectory=."], { env, cwd: scratch, timeout: 180_000 });
    copy(join(scratch, name));
  };
  const sources = {
    ...(existsSync(local) && { [local]: () => Promise.resolve().then(() => copy(local)) }),
    ...(maven && { Maven: () => byMaven(maven) }),
    [pin.url]: () => download(pin, draft, env),
  };
  const faults: string[] = [];
  try {
    for (const [source, save] of Object.entries(sources)) {
      try {
        await save();
        return rename(draft, jar);
      } catch (error) {
        faults.push(`${source}: ${messageOf(error).split("\n", 1)[0]}`);
      }
    }
  } finally {
    remove(scratch);
  }
  throw new Failure("io_error", `Could not fetch Lombok ${pin.version}. ${faults.join("; ")}`);
}
