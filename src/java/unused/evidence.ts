import { posix } from "node:path";
import { isJar } from "../../files/exclusions.js";
import type { Sources } from "../../session/sources.js";
import { Codebase } from "../conventions/codebase.js";
import { tokenize } from "../syntax/tokens.js";
import type { Census } from "./census.js";

/** What one pass over the workspace tells about every name at once. */
export interface Evidence {
  census: Census;
  code: Codebase;
  /** For each word in a resource or an uncompiled source, the first such file. */
  inResources: Map<string, string>;
  inStrings: Map<string, string>;
}

const words = /[\p{L}_$][\p{L}\p{N}_]*/gu;
const prose =
  /\.(md|txt|adoc|rst|apt|csv|svg|css|lock)$|(^|\/)(LICENSE|NOTICE|mvnw|gradlew)[^/]*$|(^|\/)src\/(site|changes)\//i;

export function gatherEvidence(view: Sources, census: Census): Evidence {
  const evidence: Evidence = { census, code: new Codebase(view), inResources: new Map(), inStrings: new Map() };
  const note = (found: Map<string, string>, text: string, path: string): void => {
    for (const word of new Set(text.match(words))) if (!found.has(word)) found.set(structuredClone(word), path);
  };
  const [sources, others] = [new Set(view.sources), new Set(view.otherSources)];
  for (const path of [...view.files.keys()].sort()) {
    if (sources.has(path)) note(evidence.inStrings, view.perFile(path, namesInStrings), path);
    else if (others.has(path)) note(evidence.inStrings, view.perFile(path, namesInStrings), path);
    // The file's own name counts too: that is where a service file names its interface.
    else if (!isJar(path) && !path.endsWith(".class") && !prose.test(path))
      note(evidence.inResources, `${posix.basename(path)} ${view.text(path)}`, path);
  }
  return evidence;
}

/** The string literals that could be names for reflection: simple or dotted names, never sentences. */
function namesInStrings(text: string): string {
  return tokenize(text)
    .texts.filter((token) => /^"[\p{L}\p{N}_$.#]+"$/u.test(token))
    .join(" ");
}
