import { posix } from "node:path";
import { Failure } from "../../base/errors.js";
import { clip } from "../../base/words.js";
import type { Document } from "../../files/document.js";
import type { TextView } from "../../session/text-view.js";
import { isType, type Declaration } from "../syntax/declaration.js";
import { ambiguity, lookUp } from "./lookup.js";
import { outlineOf, type Declared } from "./source.js";

/** A class loader and a module may come first, and a logger may add the jar. */
const framePattern = /^\s*(?:at\s+)?(?:\S*\/)?([^\s(/]+)\.([^\s.(]+)\(([^:)]*)(?::(\d+))?\)/;

/** The member in which a line of a stack trace ran. A lambda gives the member around it. */
export async function memberOfFrame(view: TextView, frame: string): Promise<Declared> {
  const [, type = "", method = "", file = "", line] = framePattern.exec(frame) ?? [];
  if (!type)
    throw new Failure("invalid_arguments", `${clip(frame, 200)} is no stack frame, such as "at a.B.run(B.java:12)".`);
  const packageName = type.slice(0, Math.max(type.lastIndexOf("."), 0));
  const own = view.sources.filter(
    (path) => posix.basename(path) === file && view.files.get(path)!.packageName === packageName,
  );
  const documents =
    own.length > 0
      ? own.map((path) => view.document(path))
      : [(await lookUp(view, type.replace(/\$\d.*|\$\$.*/, ""))).document];
  const name = /^lambda\$(.+)\$[\da-f$]+$/.exec(method)?.[1] ?? method;
  const isNamed = ({ kind, name: declared }: Declaration): boolean =>
    /^(<(cl)?init>|new|static)$/.test(name) ? kind !== "method" : kind === "method" && declared === name;
  const named = documents.flatMap((document) =>
    outlineOf(document)
      .all.filter(isNamed)
      .map((declaration) => ({ document, declaration })),
  );
  const linesOf = (document: Document, { start, end }: Declaration): number[] =>
    [start, end].map((offset) => document.positionAt(offset).line + 1);
  const atLine = named.findLast(({ document, declaration }) => {
    const [first, last] = linesOf(document, declaration);
    return first! <= Number(line) && Number(line) <= last! && !document.text.startsWith("// Source code is decompiled");
  });
  if (atLine) return atLine;
  const inType = named.filter(
    ({ declaration }) =>
      !isType(declaration) &&
      `.${type.replaceAll("$", ".")}`.endsWith(`.${declaration.parent?.typeName?.replaceAll("$", ".")}`),
  );
  if (inType.length > 1) throw ambiguity(frame.trim(), inType);
  if (!inType[0])
    throw new Failure("symbol_not_found", `${documents[0]!.path} has no ${name}. The trace may be of other code.`);
  if (line && own.length > 0)
    view.warn("out_of_date", `Line ${line} is not in ${name}, so the file has changed since this trace.`);
  return inType[0];
}
