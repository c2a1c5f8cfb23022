import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { uniqueBy } from "./collections.js";
import type { Config } from "./config.js";
import { Failure } from "./errors.js";
import { childrenOf } from "./folders.js";
import { isWindows, programsOnPath } from "./processes.js";

export interface Jdk {
  home: string;
  /** 8, 17, 21 and so on. */
  major: number;
}

export interface Jdks {
  /** Runs jdtls. */
  server: Jdk;
  /** Set by JAVA_EXECUTABLE. */
  project?: Jdk;
  /** The JDK that a build would get from JAVA_HOME or PATH. */
  usual?: Jdk;
  installed: Jdk[];
}

const oldestForServer = 21;

/** The newest Java that the pinned jdtls compiles. */
export const newestLevel = 25;

export function javaOf(home: string): string {
  return join(home, "bin", isWindows ? "java.exe" : "java");
}

export function javacOf(home: string): string {
  return join(home, "bin", isWindows ? "javac.exe" : "javac");
}

export function jdkAt(home: string): Jdk | undefined {
  const major = existsSync(javaOf(home)) && /^(?:1\.)?(\d+)/.exec(versionAt(home) ?? "")?.[1];
  return major ? { home: realpathSync(home), major: Number(major) } : undefined;
}

/**
 * Reading the `release` file avoids starting a JVM. Some builds of Java 8, and conda-forge's of 11, have no such file.
 */
function versionAt(home: string): string | undefined {
  const release = join(home, "release");
  if (existsSync(release)) return /^JAVA_VERSION="(.*)/m.exec(readFileSync(release, "utf8"))?.[1];
  if (existsSync(join(home, "jre", "lib", "rt.jar"))) return "8";
  if (!existsSync(join(home, "lib", "modules")) || !existsSync(join(home, "lib", "jrt-fs.jar"))) return undefined;
  return spawnSync(javaOf(home), ["-fullversion"], { encoding: "utf8", windowsHide: true }).stderr?.split('"')[1];
}

/** The JDK that a folder is, or holds as macOS, Homebrew, conda or Scoop lay it out. */
function jdkIn(folder: string): Jdk | undefined {
  const layouts = ["", "Contents/Home", "libexec/openjdk.jdk/Contents/Home", "lib/jvm", "Library/lib/jvm", "current"];
  return layouts.map((layout) => jdkAt(join(folder, layout))).find(Boolean);
}

/** Java 8 keeps a second `java` in jre/bin, one level deeper. */
export function jdkOfProgram(java: string): Jdk | undefined {
  const home = dirname(dirname(realpathSync(java)));
  return jdkAt(home) ?? jdkAt(dirname(home)) ?? jdkBehindStub(home);
}

/** macOS's /usr/bin/java is a stub for the JDK that /usr/libexec/java_home names. */
function jdkBehindStub(prefix: string): Jdk | undefined {
  const chooser = join(prefix, "libexec", "java_home");
  const home = existsSync(chooser) && spawnSync(chooser, { encoding: "utf8", timeout: 5000 }).stdout?.trim();
  return home ? jdkAt(home) : undefined;
}

/** Folders whose children are JDKs. */
export function jdkFolders(env: NodeJS.ProcessEnv = process.env): string[] {
  const user = [".sdkman/candidates/java", ".jdks", ".gradle/jdks", ".asdf/installs/java", ".jabba/jdk"];
  user.push(".local/share/mise/installs/java", ".jenv/versions", "Library/Java/JavaVirtualMachines", "scoop/apps");
  const vendors = ["Java", "Eclipse Adoptium", "Microsoft", "Amazon Corretto", "Zulu", "BellSoft"];
  const system = isWindows
    ? vendors.map((vendor) => join(env.ProgramFiles ?? "C:\\Program Files", vendor))
    : ["/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/usr/local", "/opt", "/opt/java", "/opt/homebrew/opt"];
  const mac = process.platform === "darwin" ? ["/Library/Java/JavaVirtualMachines", "/usr/local/opt"] : [];
  return [...system, ...mac, ...user.map((folder) => join(homedir(), folder))];
}

/** Every installed JDK, those that the environment names first. */
export function installedJdks(env: NodeJS.ProcessEnv = process.env, folders = jdkFolders(env)): Jdk[] {
  const named = Object.keys(env).filter((name) => /^(JAVA_HOME_\w+|JDK_HOME|CONDA_PREFIX)$/.test(name));
  const found = [
    env.JAVA_HOME ? jdkIn(env.JAVA_HOME) : undefined,
    ...programsOnPath("java", env).map(jdkOfProgram),
    ...named.sort().map((name) => (env[name] ? jdkIn(env[name]) : undefined)),
    ...folders.flatMap(childrenOf).map(jdkIn),
  ];
  return uniqueBy(
    found.filter((jdk) => jdk !== undefined),
    (jdk) => jdk.home,
  );
}

export function chooseJdks(
  settings: Pick<Config["settings"], "JDTLS_JAVA_HOME" | "JAVA_EXECUTABLE">,
  env: NodeJS.ProcessEnv = process.env,
  folders = jdkFolders(env),
): Jdks {
  const found = installedJdks(env, folders);
  const server = settings.JDTLS_JAVA_HOME ? configuredServer(settings.JDTLS_JAVA_HOME) : bestServer(found, folders);
  const project = settings.JAVA_EXECUTABLE ? configuredProject(settings.JAVA_EXECUTABLE, env) : undefined;
  return {
    server,
    project,
    usual: found[0],
    installed: uniqueBy([project ?? server, server, ...found], (jdk) => jdk.home),
  };
}

function configuredServer(home: string): Jdk {
  const jdk = jdkIn(home);
  if (jdk && jdk.major >= oldestForServer) return jdk;
  const fault = jdk ? `is Java ${jdk.major}` : "is not a JDK (it lacks bin/java or the class library)";
  throw new Failure(
    "invalid_config",
    `JDTLS_JAVA_HOME ${home} ${fault}; jdtls needs a JDK ${oldestForServer} or later.`,
  );
}

/** The JDK to run jdtls on: the newest version that jdtls supports, else the oldest of the later ones. */
function bestServer(found: Jdk[], folders: string[]): Jdk {
  const rank = ({ major }: Jdk): number => (major <= newestLevel ? newestLevel - major : major);
  const [best] = found.filter((jdk) => jdk.major >= oldestForServer).sort((a, b) => rank(a) - rank(b));
  if (best) return best;
  const tooOld = found.map((jdk) => `  ${jdk.home} (Java ${jdk.major})`);
  const lines = [
    `jdtls needs a JDK ${oldestForServer} or later, and none was found. Install one, or set JDTLS_JAVA_HOME.`,
    ...(tooOld.length > 0 ? ["Too old:", ...tooOld] : []),
    `Tried: ${["JAVA_HOME", "PATH", ...folders].join(", ")}`,
  ];
  throw new Failure("invalid_config", lines.join("\n"));
}

function configuredProject(java: string, env: NodeJS.ProcessEnv): Jdk {
  const program = existsSync(java) ? java : programsOnPath(java, env)[0];
  const jdk = program && (jdkAt(program) ?? jdkOfProgram(program));
  if (jdk) return jdk;
  throw new Failure("invalid_config", `JAVA_EXECUTABLE ${java} is not the java program of a JDK.`);
}
