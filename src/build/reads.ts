/**
 * Records what a build tool really reads. A Java agent (src/jvm/reads) in each of the tool's JVMs appends every use of
 * a file, a variable or a process to one log. This module starts that log, and afterwards drops from it what is no
 * input of the build: the tool's own output, its caches, the JDKs, and what every start of a JVM looks at.
 */
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve, sep } from "node:path";
import type { Config } from "../base/config.js";
import { packed, type Program } from "../base/java-programs.js";
import type { Jdk, Jdks } from "../base/jdks.js";
import { asmJars } from "../jdtls/install.js";
import { gradleUserHome } from "./invocation/gradle-launchers.js";
import { isIncidental } from "./variables.js";

/** Paths are absolute. None of them is something that the tool had written before it looked. */
export interface Reads {
  /** Opened for reading, whether or not they exist. */
  files: string[];
  /** Only asked whether they exist, or what they are. */
  probed: string[];
  listed: string[];
  /** Names, set or not. "*" stands for all, when the build's own code goes through the whole environment. */
  variables: string[];
  /** The programs that it started, whose reads are unknown, and their arguments taken as paths. Most of those name no file. */
  programs: string[];
  passed: string[];
  written: string[];
}

export interface Recording {
  jvmOptions: string[];
  /** For when the tool has ended. Undefined if recording failed, or no JVM started. */
  finish(): Reads | undefined;
}

/** Programs that read nothing of a project. The build tools run them to learn about the machine. */
const harmlessPrograms = new Set(["uname", "stty", "tty", "getconf", "ldd", "java_home", "sw_vers", "sysctl", "chmod"]);

/** What Gradle and its Kotlin plugin keep for themselves in its user home. */
const gradleStores = "caches daemon native wrapper notifications workers jdks .tmp kotlin-profile".split(" ");

/** The system's pseudo files, Gradle's state beside a build, and Maven's notes on its downloads. */
const bookkeeping =
  /^\/(proc|sys|dev)(\/|$)|[\\/](_remote\.repositories|resolver-status\.properties|jansi-[^\\/]*|\.locks([\\/].*)?)$|\.(lastUpdated|part|part\.lock)$|\.(pom|jar|xml)\.(sha1|md5)$/;

export function recorderProgram(jdk: Jdk, asm: string[]): Program {
  // On the boot class path, the shared classes would hide those of our Maven extension.
  const without = ["Json.java", "Request.java", "Resident.java"];
  return { name: "reads", jdk, options: ["--release", "8", "-cp", asm.join(delimiter)], without };
}

/**
 * Nothing in `scratch` is recorded.
 *
 * Gradle does not read a task's input again if it remembers the file's hash. Where the tasks that it runs matter, it
 * must start without its `fileHashes`.
 */
export async function recordReads(config: Config, jdks: Jdks, scratch: string): Promise<Recording> {
  const asm = await asmJars(config);
  const agent = await packed(recorderProgram(jdks.server, asm), config.folders.cache);
  // The JVM's options have no way to escape these characters in a path.
  if (agent.includes("=") || agent.includes(delimiter)) return { jvmOptions: [], finish: () => undefined };
  const folder = mkdtempSync(join(scratch, "reads-"));
  writeFileSync(join(folder, "tools"), [agent, ...asm].join("\n"));
  writeFileSync(join(folder, "log"), "");
  const ignored = [
    scratch,
    dirname(agent),
    dirname(dirname(asm[0]!)),
    ...jdks.installed.map(({ home }) => home),
    ...gradleStores.map((name) => join(gradleUserHome(), name)),
  ];
  return {
    jvmOptions: [`-Xbootclasspath/a:${agent}`, `-javaagent:${agent}=${folder}`],
    finish: () => readsIn(readFileSync(join(folder, "log"), "utf8"), ignored),
  };
}

/** What a log says of the paths that lie outside the `ignored` folders. */
export function readsIn(log: string, ignored: string[]): Reads | undefined {
  const entries = log.split("\0").map((entry) => /^(\w*) ?([^]*)/.exec(entry)!.slice(1) as [string, string]);
  const textsOf = (wanted: string): string[] => entries.flatMap(([kind, text]) => (kind === wanted ? text : []));
  if (textsOf("started").length === 0 || textsOf("failed").length > 0) return undefined;
  const written = new Set<string>();
  const isWritten = (path: string): boolean =>
    written.has(path) || (dirname(path) !== path && isWritten(dirname(path)));
  const isIgnored = (path: string): boolean =>
    path === tmpdir() || bookkeeping.test(path) || ignored.some((folder) => (path + sep).startsWith(folder + sep));
  const paths = new Map(["read", "probe", "list", "argument"].map((kind) => [kind, new Set<string>()]));
  for (const [kind, text] of entries) {
    const path = resolve(text);
    if (isIgnored(path)) continue;
    if (kind === "write" || kind === "create") written.add(path);
    else if (!isWritten(path)) paths.get(kind)?.add(path);
  }
  const [files, probed, listed, passed] = [...paths.values()] as [Set<string>, Set<string>, Set<string>, Set<string>];
  const variables = [...textsOf("variable"), ...textsOf("toolVariable").filter((name) => name !== "PATH")];
  const programs = [...new Set(textsOf("spawn"))].filter((program) => !harmlessPrograms.has(program));
  return {
    files: [...files],
    probed: [...probed].filter((path) => !files.has(path) && !listed.has(path)),
    listed: [...listed],
    variables: [...new Set(variables)].filter((name) => /^([\w.-]+|\*)$/.test(name) && !isIncidental(name)).sort(),
    programs,
    passed: [...passed],
    written: [...written],
  };
}
