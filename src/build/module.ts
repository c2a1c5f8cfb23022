import { remembered } from "../base/collections.js";
import type { WarningCode } from "../base/warnings.js";
import type { BuildKind } from "../files/builds.js";
import { isUnder } from "../files/source-roots.js";

export interface SourceRoot {
  folder: string;
  test: boolean;
  /** Java's name for it. */
  encoding: string;
  /** Ant patterns, relative to the folder. */
  including?: string[];
  excluding?: string[];
  /** Patterns for what javac compiles but this project of jdtls must not. */
  hidden?: string[];
}

/** A unit with one class path, which jdtls holds as one project. Folders are relative to the root, which is ".". */
export interface Module {
  name: string;
  folder: string;
  kind: BuildKind | "plain";
  /** The outermost build that holds it. */
  buildFolder: string;
  /** Such as ":app", or ":tools:lint" in an included build. */
  gradlePath?: string;
  /** Names of other modules. */
  dependsOn: string[];
  sources: SourceRoot[];
  /** The Java version of its sources. */
  level: number;
  /** The home of the JDK that it is compiled against. */
  jdk: string | undefined;
  /** These two hold absolute paths. */
  libraries: string[];
  processors: string[];
}

/** A module whose Eclipse project we write, rather than leave to an importer of jdtls. */
export interface OwnModule extends Module {
  /** The folder of its project files. */
  location: string;
  /** The Java version whose syntax jdtls accepts in it. */
  syntaxLevel: number;
  /** The libraries and module names that only its tests see. */
  testOnly: string[];
  /** The modules whose test code it sees. */
  seesTestsOf: string[];
  /** Another module's main code uses its tests. */
  sharesTests?: boolean;
  /** It has a module-info.java, so what it depends on goes on the module path. */
  modular?: boolean;
  /** Where the build has processors write, so that the paths in answers are those of the user's own build. */
  processorOutput: { main?: string; test?: string };
  /** It uses a processor that is a module of the build, which only javac can run. */
  hasOwnProcessor: boolean;
  /** As given to javac. */
  compilerArgs: string[];
}

/** A cause that makes answers incomplete. */
export interface ImportFault {
  /** The code of its warning, where one says more than "import_incomplete". */
  code?: WarningCode;
  message: string;
  /** The title for the errors that follow from it, and the folder in which they may. */
  cause?: { title: string; folder: string; hidesAnyName?: boolean };
  /** What the user's own build fails on. `line` is one-based. */
  errors?: { path: string; line?: number; message: string }[];
  /** The fault concerns only jdtls, so javac's result is still complete. */
  affectsOnlyJdtls?: boolean;
  /** It shows only in the status, and as the cause of errors. */
  isQuiet?: boolean;
}

export const defaultEncoding = "UTF-8";

/** Guesses from the folder's name, for when no build says which roots hold tests. */
export function looksLikeTests(folder: string): boolean {
  return /(^|\/)(tests?|it|\w+Tests?|testFixtures|[\w-]*test-sources|(src|integration|unit)[-_]tests?)(\/|$)/.test(
    folder,
  );
}

/** The item with the deepest folder that holds the path. */
export function innermost<T extends { folder: string }>(items: readonly T[], path: string): T | undefined {
  const holders = items.filter(({ folder }) => isUnder(folder, path));
  return holders.find((item) => holders.every(({ folder }) => isUnder(folder, item.folder)));
}

const compiledPatterns = new Map<string, RegExp>();

/** An Ant pattern as the source of a regular expression. */
export function antPattern(pattern: string): string {
  const parts: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
  return pattern.replace(/\/$/, "/**").replace(/\*\*\/?|\W/g, (part) => parts[part] ?? `\\${part}`);
}

function matches(pattern: string, path: string): boolean {
  return remembered(compiledPatterns, pattern, () => new RegExp(`^${antPattern(pattern)}$`)).test(path);
}

/** Whether a source root's patterns let in a file that lies under it. */
export function admits(
  { folder, including = [], excluding = [] }: Pick<SourceRoot, "folder" | "including" | "excluding">,
  path: string,
): boolean {
  const rest = path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;
  const isNamed = (pattern: string): boolean => matches(pattern, rest);
  return (including.length === 0 || including.some(isNamed)) && !excluding.some(isNamed);
}
