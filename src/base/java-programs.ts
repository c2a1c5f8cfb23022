import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdtempSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { remove, rename } from "./files.js";
import { childrenOf, privateFolder } from "./folders.js";
import { javacOf, type Jdk } from "./jdks.js";
import { packageFolder } from "./package.js";

/**
 * One of our Java programs. They ship as source, since each must fit a JDK or a tool that is known only at run time.
 */
export interface Program {
  /** Its folder in src/jvm. */
  name: string;
  jdk: Jdk;
  options: string[];
  /** Names of the sources that this JDK cannot compile. */
  without?: string[];
}

export function sourcesOf({ name, without = [] }: Pick<Program, "name" | "without">): string[] {
  return ["shared", name]
    .flatMap((folder) => childrenOf(join(packageFolder, "src", "jvm", folder)))
    .filter((file) => file.endsWith(".java") && !without.includes(basename(file)));
}

export function digestOf(program: Pick<Program, "name" | "without">): string {
  const texts = sourcesOf(program).map((file) => readFileSync(file, "utf8"));
  return createHash("sha256")
    .update(JSON.stringify([program, texts]))
    .digest("hex")
    .slice(0, 16);
}

/** The folder of the program's classes, compiled on first use. It is created atomically, so daemons can share it. */
export async function compiled(program: Program, cacheFolder: string): Promise<string> {
  const { name, jdk, options } = program;
  const shelf = privateFolder(join(cacheFolder, "classes"));
  const folder = join(shelf, `${name}-${digestOf(program)}`);
  if (existsSync(folder)) return folder;
  const draft = mkdtempSync(join(shelf, "compiling-"));
  try {
    const quick = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-nowarn"];
    const args = [...quick, ...options, "-d", draft, ...sourcesOf(program)];
    await promisify(execFile)(javacOf(jdk.home), args, { windowsHide: true }).catch(
      (error: Error & { stderr?: string }) => {
        throw new Error(`${javacOf(jdk.home)} could not compile our ${name} program: ${error.stderr || error.message}`);
      },
    );
    cpSync(join(packageFolder, "src", "jvm", name), draft, {
      recursive: true,
      filter: (file) => !file.endsWith(".java"),
    });
    rename(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    remove(draft);
  }
  return folder;
}

/** The same as a jar, for a program that has a manifest. */
export async function packed(program: Program, cacheFolder: string): Promise<string> {
  const folder = await compiled(program, cacheFolder);
  const [jar, draft] = [`${folder}.jar`, `${folder}.${randomUUID()}`];
  if (existsSync(jar)) return jar;
  const args = ["-J-XX:TieredStopAtLevel=1", "cfm", draft, join(folder, "META-INF", "MANIFEST.MF"), "-C", folder, "."];
  await promisify(execFile)(join(program.jdk.home, "bin", "jar"), args, { windowsHide: true });
  rename(draft, jar);
  return jar;
}
