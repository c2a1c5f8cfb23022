import { dirname } from "node:path";
import { jdkAt } from "../../base/jdks.js";
import type { Document } from "../../files/document.js";
import { enclosing } from "../syntax/declaration.js";
import { summaryOf, type SymbolSummary } from "./findings.js";
import { targetOf, type Target } from "./locate.js";
import { outlineOf } from "./source.js";

export interface Excerpt {
  found: SymbolSummary;
  /** For a library's symbol: its jar or JDK, and where the text comes from. */
  origin?: string;
  decompiled: boolean;
  /** Zero-based. */
  firstLine: number;
  lines: string[];
}

/** The whole lines of a declaration, with its Javadoc. For a variable, those of the member around it. */
export function excerptOf(target: Target, isWholeFile = false): Excerpt {
  const { document, start } = target.place;
  const declaration = target.declared?.declaration ?? enclosing(outlineOf(document), start);
  const firstLine = document.positionAt(isWholeFile ? 0 : (declaration?.docStart ?? start)).line;
  const lastLine = document.positionAt(isWholeFile ? document.text.trimEnd().length : (declaration?.end ?? start)).line;
  const decompiled = isDecompiled(document);
  return {
    found: summaryOf(declaration ? targetOf({ document, declaration }) : target),
    origin: document.library && `${libraryName(document)}, ${decompiled ? "decompiled" : "attached source"}`,
    decompiled,
    firstLine,
    lines: Array.from({ length: lastLine - firstLine + 1 }, (_, index) => document.line(firstLine + index)),
  };
}

export function isDecompiled({ library, text }: Document): boolean {
  return library !== undefined && text.startsWith("// Source code is decompiled");
}

/** A jar's name holds its version. A JDK's is read from the folder that the class's handle names. */
function libraryName({ uri, library = "" }: Document): string {
  const handle = decodeURIComponent(new URL(uri).search).replace(/\\(.)/g, "$1");
  const runtime = /^[^/]*\/(.*?[\\/](?:jrt-fs|rt)\.jar)/.exec(handle)?.[1];
  const home = runtime && dirname(dirname(runtime));
  const jdk = home && (jdkAt(home) ?? jdkAt(dirname(home)));
  return jdk ? `${library} of JDK ${jdk.major}` : library;
}
