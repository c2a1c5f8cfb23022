// Finds annotations on declarations as a framework does, through meta-annotations too, and prints them by value.
import { withBindings } from "../../session/resolver.js";
import type { TextView } from "../../session/text-view.js";
import type { Declared } from "../symbols/source.js";
import { abbreviates, lastSegment } from "../symbols/symbol-name.js";
import { matcher, writtenAnnotations } from "../symbols/symbol-search.js";
import { annotationText } from "./model/merged.js";
import { programOf } from "./model/program.js";

/** These mean nothing on another annotation's type, so the text of the sources is enough. */
const forCompiler = /^(java\.lang\.)?(Override|Deprecated|SafeVarargs|FunctionalInterface)$/;

/** Gives the annotations of a declaration that are the wanted one, or are made of it. It may be a pattern with `*`. */
export async function annotationFinder(view: TextView, given: string): Promise<(declared: Declared) => string[]> {
  const wanted = given.replace(/^@/, "");
  if (forCompiler.test(wanted)) return (declared) => writtenAnnotations(declared, wanted);
  const program = await programOf(withBindings(view));
  const fit = matcher(lastSegment(wanted));
  const isWanted = (type: string): boolean =>
    wanted.includes("*")
      ? fit(lastSegment(type)) !== undefined && abbreviates(wanted.replace(/[^.]*$/, lastSegment(type)), type)
      : abbreviates(wanted, type);
  return (declared) => {
    const described = program.find(declared);
    // What lies in a method's body, or does not compile, is not described.
    if (!described) return writtenAnnotations(declared, wanted);
    const all = program.merged(described);
    const matching = all.filter(({ declaration, root, type }) =>
      isWanted(declaration?.name ?? (type.includes(".") ? type : root.type)),
    );
    const texts = [...new Set(matching.map(({ root }) => root))].map((root) => {
      const { depth, type } = matching.find((each) => each.root === root)!;
      return `${annotationText(root)}${depth > 0 ? ` (a @${lastSegment(type)})` : ""}`;
    });
    const containers = described.annotations.filter(
      (each) => isWanted(each.type) && !all.some(({ root }) => root === each),
    );
    return [...texts, ...containers.map(annotationText)];
  };
}
