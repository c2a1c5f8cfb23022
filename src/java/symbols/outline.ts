import { Failure } from "../../base/errors.js";
import type { Document } from "../../files/document.js";
import type { TextView } from "../../session/text-view.js";
import { isType, lineage, type Declaration } from "../syntax/declaration.js";
import { summaryOf, type SymbolSummary } from "./findings.js";
import { targetOf } from "./locate.js";
import { generatedMembers, type Generated } from "./lombok-members.js";
import { lookUp } from "./lookup.js";
import { symbolOf } from "./naming.js";
import { outlineOf } from "./source.js";

export interface OutlineEntry extends SymbolSummary {
  name: string;
  /** 0 for the outermost. */
  depth: number;
}

export interface Listing {
  document: Document;
  /** The type that was asked for, if it was not a file. */
  symbol?: string;
  entries: OutlineEntry[];
}

/** The types and members of a file or of one type, in source order. Classes inside code are left out. */
export async function listMembers(
  view: TextView,
  file: string | undefined,
  symbol: string | undefined,
): Promise<Listing> {
  const named = file === undefined ? undefined : view.javaFile(file);
  const declared = symbol === undefined ? undefined : await lookUp(view, symbol, named);
  const document = declared?.document ?? named;
  if (!document) throw new Failure("invalid_arguments", "Give file or symbol.");
  const outline = outlineOf(document);
  if (outline.damaged)
    view.warn("code_has_errors", `${document.path} has syntax errors, so its outline may be incomplete.`);
  if (!view.covers(document))
    view.warn("not_analysed", `${document.path} is outside every source root, so it is not compiled.`);
  const generated = new Map<Declaration, Generated[]>();
  for (const declaration of outline.all.filter(isType)) {
    generated.set(declaration, await generatedMembers(view, { document, declaration }));
  }
  const entryOf = (declaration: Declaration, depth: number): OutlineEntry => ({
    ...summaryOf(targetOf({ document, declaration })),
    name: declaration.name,
    depth,
  });
  const generatedEntries = ({ declaration, signature, members }: Generated, depth: number): OutlineEntry[] => [
    { ...entryOf(declaration, depth), signature, annotations: undefined, generated: true },
    ...members.flatMap((member) => generatedEntries(member, depth + 1)),
  ];
  const entriesOf = (declaration: Declaration, depth: number): OutlineEntry[] => [
    entryOf(declaration, depth),
    ...(isType(declaration) ? declaration.children.flatMap((child) => entriesOf(child, depth + 1)) : []),
    ...(generated.get(declaration) ?? []).flatMap((member) => generatedEntries(member, depth + 1)),
  ];
  const type = lineage(declared?.declaration).find(isType);
  const entries = (type ? [type] : outline.types).flatMap((each) => entriesOf(each, 0));
  return { document, symbol: type && symbolOf({ document, declaration: type }), entries };
}
