// A field that becomes final compiles as long as no code assigns it. Frameworks, reflection and deserialization assign
// fields without code. And if its value is a constant, the compiler copies that to its uses, which then ignore the field.
import {
  classOf,
  initializersOf,
  is,
  isAnnotation,
  isCall,
  labelOf,
  part,
  within,
  type Code,
} from "../../flow/code.js";
import type { Finding, Pairing } from "./pairing.js";

export function finalityHazards(pairing: Pairing, textsWith: (word: string) => string[]): Finding[] {
  return pairing.members.before.flatMap(({ code, partners: [now] }) => {
    const { referent } = code;
    if (referent?.kind !== "field" || is("final", referent) || !is("final", now?.code.referent)) return [];
    // A record's components are final by nature, and its conversion names its own hazards.
    if (now!.code.role === "recordComponents") return [];
    const cause = whySet(code, now!.code.constant !== undefined, textsWith);
    return cause ? { hazard: `${labelOf(referent)} would become final, although ${cause}.`, altered: code } : [];
  });
}

function whySet(field: Code, isConstant: boolean, textsWith: (word: string) => string[]): string | undefined {
  const type = classOf(field)!;
  const [{ name }, typeName] = [field.referent!, type.referent!.name];
  const isStatic = is("static", field.referent);
  const mark = annotationOn(field.parent!) ?? (isStatic ? undefined : annotationOn(type));
  if (mark) return `a framework may set it because of @${mark}`;
  if (textsWith(name).some((text) => text.includes(`"${name}"`))) return "a string names it, as reflection would";
  if (!isConstant || isStatic) return undefined;
  const ignored = "its uses would then see only its initial value";
  if (type.supertypes?.includes("java.io.Serializable")) return `deserialization sets it, and ${ignored}`;
  if (textsWith(typeName).some((text) => text.includes(`${typeName}.class`)))
    return `reflection may set it, and ${ignored}`;
  const earlier = initializersOf(type, false).filter(({ start }) => start < field.start);
  const usesThis = (code: Code): boolean =>
    code.kind === "ThisExpression" ||
    (isCall(code) && code.referent?.kind === "method" && !is("static", code.referent) && !part(code, "expression"));
  const isReadEarly = part(type, "superclassType") !== undefined && overridesAny(type);
  return isReadEarly || earlier.some((each) => within(each).some(usesThis))
    ? `code may read it before it is initialized, and ${ignored}`
    : undefined;
}

/** A superclass's constructor can call such a method. */
function overridesAny(type: Code): boolean {
  return type.parts.some(({ referent }) => referent?.overrides.some((each) => each.type !== "java.lang.Object"));
}

/** The first annotation that is not one of the language's own. */
function annotationOn(declaration: Code): string | undefined {
  const names = declaration.parts.filter(isAnnotation).map((each) => within(part(each, "typeName")!).at(-1)!);
  return names.find(({ referent }) => !referent?.type?.startsWith("java.lang."))?.text;
}
