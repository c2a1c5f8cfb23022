import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { makeOnce } from "./files.js";
import { childrenOf, privateFolder } from "./folders.js";
import { hashOfJson } from "./hash.js";
import { javacOf, type Jdk } from "./jdks.js";
import { packageFolder } from "./package.js";
import { outputOf } from "./run-program.js";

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
  return hashOfJson([program, texts]).slice(0, 16);
}

/** The folder of the program's classes, which are compiled on first use. Daemons share it. */
export function compiled(program: Program, cacheFolder: string): Promise<string> {
  const { name, jdk, options } = program;
  return makeOnce(join(cacheFolder, "classes", `${name}-${digestOf(program)}`), async (draft) => {
    const quick = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-nowarn"];
    const args = [...quick, ...options, "-d", privateFolder(draft), ...sourcesOf(program)];
    await outputOf(javacOf(jdk.home), args).catch((error: Error) => {
      throw new Error(`Could not compile our ${name} program. ${error.message}`);
    });
    const isResource = (file: string): boolean => !file.endsWith(".java");
    cpSync(join(packageFolder, "src", "jvm", name), draft, { recursive: true, filter: isResource });
  });
}

/** The same as a jar, for a program that has a manifest. */
export async function packed(program: Program, cacheFolder: string): Promise<string> {
  const folder = await compiled(program, cacheFolder);
  const content = [join(folder, "META-INF", "MANIFEST.MF"), "-C", folder, "."];
  return makeOnce(`${folder}.jar`, (draft) =>
    outputOf(join(program.jdk.home, "bin", "jar"), ["-J-XX:TieredStopAtLevel=1", "cfm", draft, ...content]),
  );
}
