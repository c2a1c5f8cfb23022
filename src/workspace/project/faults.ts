import { posix } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { groupBy, uniqueBy } from "../../base/collections.js";
import { clip, count, some } from "../../base/words.js";
import { newestLevel, type Jdks } from "../../jdtls/jdks.js";
import { isJava } from "../exclusions.js";
import type { Mirror } from "../mirror.js";
import { nameOf } from "./builds.js";
import type { Pom } from "./maven/pom.js";
import { innermost, type Fault, type Module } from "./module.js";

/** A plugin that failed inside jdtls, where it has neither git nor the rest of the build. Maven itself may well run it. */
export function isPluginFailure(message: string): boolean {
  return /\([\w.-]+:[\w.-]+:[\w.-]+:[\w.-]+:[\w.-]+:[\w-]+\)/.test(message);
}

/** Says again, of a module's folder, what its pom's error says. */
export function isEcho(message: string): boolean {
  return /^The container '.*' references non existing library/.test(message);
}

/** The errors that jdtls reports on build files and on projects as a whole. */
export function reportedFaults(mirror: Mirror, held: Map<string, Diagnostic[]>): Fault[] {
  return [...held].flatMap(([absolute, diagnostics]) => {
    const path = isJava(absolute) ? undefined : mirror.pathOf(absolute);
    if (path === undefined) return [];
    const folder = nameOf(path) === "pom.xml" ? posix.dirname(path) : /^[./]*$/.test(path) ? "." : path;
    const where = nameOf(path) === "pom.xml" ? path : folder === "." ? "The project" : folder;
    const errors = diagnostics.filter(({ severity }) => severity === 1);
    const messages = errors.map(({ message }) =>
      mirror.translate(typeof message === "string" ? message : message.value),
    );
    const missing = messages.flatMap(
      (text) => /^Missing artifact ([^\s:]+:[^\s:]+):\S*?([^\s:]+)$/.exec(text)?.slice(1).join(":") ?? [],
    );
    const saysMissing =
      /^Missing artifact|could not be resolved|Failed to read artifact|(not|Failure to|not be) (find|found|transfer)/i;
    const others = messages.filter((text) => !isEcho(text) && !(missing.length > 0 && saysMissing.test(text)));
    return [
      ...missing.map((name) => ({
        message: `Missing dependency ${name}`,
        cause: { title: `missing dependency ${name}`, folder },
      })),
      ...others.map((text): Fault => {
        const message = `${where}: ${clip(text.split("\n", 1)[0]!, 400)}`;
        if (isPluginFailure(text))
          return { message: `A Maven plugin failed, so sources that it generates may be missing. ${message}` };
        return { message, cause: { title: `${where} could not be imported`, folder } };
      }),
    ];
  });
}

export function malformedPoms(poms: Pom[]): Fault[] {
  return poms
    .filter(({ malformed }) => malformed)
    .map(({ file, folder, malformed }) => ({
      message: `${file} is malformed, so its dependencies are unknown: ${malformed}`,
      cause: { title: `${file} is malformed`, folder },
    }));
}

export const otherLanguages: Record<string, string> = { kt: "Kotlin", scala: "Scala", groovy: "Groovy" };

/** Sources for the JVM that jdtls cannot read. Build logic does not count. */
export function foreignSources(mirror: Mirror, modules: Module[]): string[] {
  return [...mirror.files.keys()].filter((path) => {
    if (!/\.(kt|scala|groovy)$/.test(path) || /(^|\/)(buildSrc|build-logic|resources|src\/it)\//.test(path))
      return false;
    return (
      /(^|\/)src\//.test(path) ||
      innermost(
        modules.flatMap(({ sources }) => sources),
        path,
      ) !== undefined
    );
  });
}

export function languageFaults(foreign: string[]): Fault[] {
  return [...groupBy(foreign, (path) => otherLanguages[posix.extname(path).slice(1)]!)].map(([language, paths]) => ({
    message: `${count(paths.length, `${language} file`)} (${some(paths.map(nameOf).sort(), 2)}) cannot be read: uses in them are not found, and Java code that uses their types shows errors.`,
  }));
}

/** One message for each Java version that is wanted and cannot be had. */
export function jdkFaults(modules: Module[], jdks: Jdks): Fault[] {
  const newest = Math.min(Math.max(...jdks.installed.map(({ major }) => major)), newestLevel);
  const wanting = modules.filter(({ level }) => level > newest);
  return [...groupBy(wanting, ({ level }) => level)].map(([level, group]) => {
    const remedy =
      level > newestLevel
        ? `jdtls knows none past ${newestLevel}`
        : "it is not installed. Install it, or set JAVA_EXECUTABLE";
    return {
      message: `Java ${level} is needed by ${some(group.map(({ name }) => name))}, but ${remedy}. Java ${newest} stands in, so newer syntax and API show as errors.`,
    };
  });
}

/** The faults as a few lines for the head of every answer. */
export function warningsOf(faults: Fault[]): string[] {
  const messages = uniqueBy(faults, ({ message }) => message).map(({ message }) => message);
  const missing = messages.filter((message) => message.startsWith("Missing dependency "));
  const names = missing.map((message) => message.split(" ")[2]!.replace(/:$/, ""));
  const head =
    missing.length > 1 ? `${missing.length} missing dependencies: ${some(names, 4)}` : missing[0]?.replace(/\.$/, "");
  const lines = [
    ...(head
      ? [`${head}. Code that uses ${missing.length > 1 ? "them" : "it"} shows errors and may be missed by searches.`]
      : []),
    ...messages.filter((message) => !missing.includes(message)),
  ];
  return lines.length > 4
    ? [...lines.slice(0, 3), `${lines.length - 3} more import problems; java_status lists them.`]
    : lines;
}
