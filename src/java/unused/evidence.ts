import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { groupBy } from "../../base/collections.js";
import { isJar, isJava } from "../../workspace/mirror/exclusions.js";
import type { Resolver } from "../../workspace/resolver.js";
import type { Sources } from "../../workspace/sources.js";
import { tokenize } from "../syntax/tokens.js";
import { readClassFile, type MethodReference } from "./class-file.js";

export interface CompiledCall extends MethodReference {
  /** The source of the calling class, if its name gives that away. */
  from: string | undefined;
}

/** What one pass over the workspace tells about every name at once. */
export interface Evidence {
  /** By method name. */
  calls: Map<string, CompiledCall[]>;
  /** Files with compile errors, whose calls the class files and jdtls's search may both lack. */
  broken: string[];
  /** For each word in a resource or an uncompiled source, the first such file. */
  inResources: Map<string, string>;
  inStrings: Map<string, string>;
}

const words = /[\p{L}_$][\p{L}\p{N}_]*/gu;
const prose =
  /\.(md|txt|adoc|rst|apt|csv|svg|css|lock)$|(^|\/)(LICENSE|NOTICE|mvnw|gradlew)[^/]*$|(^|\/)src\/(site|changes)\//i;

export async function gatherEvidence(view: Resolver): Promise<Evidence> {
  const errors = (await view.problems()).filter(({ severity, path }) => severity === "error" && view.files.has(path));
  const evidence: Evidence = {
    calls: groupBy(compiledCalls(view, view.project.outputFolders), ({ name }) => name),
    broken: [...new Set(errors.map(({ path }) => path))].filter(isJava),
    inResources: new Map(),
    inStrings: new Map(),
  };
  const note = (found: Map<string, string>, text: string, path: string): void => {
    for (const word of new Set(text.match(words))) if (!found.has(word)) found.set(structuredClone(word), path);
  };
  const sources = new Set(view.sources);
  for (const path of [...view.files.keys()].sort()) {
    if (sources.has(path)) note(evidence.inStrings, view.perFile(path, namesInStrings), path);
    // The file's own name counts too: that is where a service file names its interface.
    else if (!isJar(path) && !prose.test(path))
      note(evidence.inResources, `${posix.basename(path)} ${view.text(path)}`, path);
  }
  return evidence;
}

/** Reflection takes a name or a dotted one, never a sentence. */
function namesInStrings(text: string): string {
  return tokenize(text)
    .texts.filter((token) => /^"[\p{L}\p{N}_$.#]+"$/u.test(token))
    .join(" ");
}

function compiledCalls(view: Sources, outputFolders: string[]): CompiledCall[] {
  const byType = groupBy(view.sources, (path) => {
    return [view.files.get(path)!.packageName, posix.basename(path, ".java")].filter(Boolean).join(".");
  });
  return outputFolders.filter(existsSync).flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".class"))
      .flatMap((file) => {
        const { name, references } = readClassFile(readFileSync(join(folder, file)));
        const paths = byType.get(name.replace(/\$.*/, ""));
        const from = paths?.length === 1 ? paths[0] : undefined;
        return references.map((reference) => ({ ...reference, from }));
      }),
  );
}
