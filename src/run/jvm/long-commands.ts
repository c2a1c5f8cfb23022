/** Ways to give a JVM more than fits on a command line, which Windows limits to 32 KB and Linux to 128 KB a word. */
import iconv from "iconv-lite";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { remembered } from "../../base/collections.js";
import { makeOnce } from "../../base/files.js";
import { javaOf, type Jdk } from "../../base/jdks.js";
import { isWindows } from "../../base/processes.js";
import { outputOf } from "../../base/run-program.js";
import { shortHash } from "./fingerprints.js";

/** This leaves room for the other options. */
const longestClassPath = 20_000;
const encodings = new Map<string, string>();

/** The JVM reads its arguments in this encoding. On Windows it is the system's code page. */
function encodingOf({ home }: Jdk): string {
  return remembered(encodings, home, () => {
    const { stderr } = spawnSync(javaOf(home), ["-XshowSettings:properties", "-version"], { windowsHide: true });
    const name = /sun\.jnu\.encoding = (\S+)/.exec(String(stderr))?.[1] ?? "";
    return iconv.encodingExists(name) ? name : "UTF-8";
  });
}

/** The content of a file for `java @file`. Bytes are escaped, since one within a Japanese letter may be a backslash. */
export function argumentFile(options: string[], encoding: string): Buffer {
  const escapes: Record<string, string> = { "\n": "n", "\r": "r", "\t": "t", "\f": "f" };
  const quoted = (option: string): string => {
    const bytes = iconv.encode(option, encoding).toString("latin1");
    return `"${bytes.replace(/[\\"\n\r\t\f]/g, (byte) => `\\${escapes[byte] ?? byte}`)}"`;
  };
  return Buffer.from(options.map(quoted).join("\n"), "latin1");
}

/** The arguments that give a JVM these options. From Java 9 on, they go through `file`. */
export function argumentsFor(jdk: Jdk, options: string[], file: string): string[] {
  if (jdk.major <= 8) return options;
  const needsCodePage = isWindows && /[^\0-\x7f]/.test(options.join());
  writeFileSync(file, argumentFile(options, needsCodePage ? encodingOf(jdk) : "UTF-8"), { mode: 0o600 });
  return [`@${file}`];
}

/**
 * The options for a class path. Java 8 reads no argument files, so a long one goes into the manifest of a jar in
 * `folder`. Our runner then puts the real entries into java.class.path.
 */
export async function classPathOptions(jdk: Jdk, entries: string[], folder: string): Promise<string[]> {
  const path = entries.join(delimiter);
  if (jdk.major > 8 || path.length <= longestClassPath) return ["-cp", path];
  const name = join(folder, shortHash(path));
  const urls = entries.map((entry) => pathToFileURL(/\.(jar|zip)$/i.test(entry) ? entry : `${entry}/`).href);
  const jar = await makeOnce(`${name}.jar`, async (draft) => {
    writeFileSync(`${name}.entries`, path);
    writeFileSync(`${draft}.mf`, `${`Class-Path: ${urls.join(" ")}`.match(/.{1,70}/g)!.join("\n ")}\n`);
    await outputOf(join(jdk.home, "bin", "jar"), ["cfm", draft, `${draft}.mf`]);
  });
  return [`-Djavalspmcp.entries=${name}.entries`, "-cp", jar];
}
