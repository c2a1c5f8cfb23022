import { some } from "../../../../base/words.js";
import { annotationAmong, annotationsOn } from "../../../conventions/annotations.js";
import { overriddenBy } from "../../../symbols/bindings.js";
import { frameworkAnnotation, isVirtual } from "../../../symbols/roles.js";
import { tokenize } from "../../../syntax/tokens.js";
import type { Split } from "./split.js";

const readsFields =
  "Data Value Getter Setter With ToString EqualsAndHashCode Builder SuperBuilder AllArgsConstructor RequiredArgsConstructor";

/** What depends on the fields being in the object itself. */
export function delegateHazards(split: Split): string[] {
  const { type, moved, newName, names } = split;
  const label = split.label(type);
  const fields = moved.filter(({ kind }) => kind === "field");
  const supertypes = names.find(({ member, kind }) => kind === "declaration" && split.isMoved(member))?.receiver ?? [];
  const lombok = fields.length > 0 && annotationAmong(annotationsOn(split.source), readsFields, /^lombok/);
  return [
    supertypes.includes("java.io.Serializable") &&
      `${label} is serializable. It would get a field of the type ${newName}, which is not.`,
    supertypes.includes("java.lang.Cloneable") &&
      `${label} can be cloned. A clone would share the ${newName} with its original.`,
    lombok &&
      `Lombok's @${lombok.name} on ${label} would see ${split.delegate} in place of ${some(fields.map(({ name }) => name))}.`,
    ...fields.map((field) => {
      const mark = frameworkAnnotation(field);
      return (
        mark && `${split.label(field)} carries @${mark}, and no framework would manage the ${newName} that holds it.`
      );
    }),
    mayBeCalledEarly(split) &&
      `A constructor of a superclass may call a method of ${label} before its ${split.delegate} is made.`,
  ].filter((hazard) => typeof hazard === "string");
}

/** A superclass's constructor runs before the delegate exists. */
function mayBeCalledEarly(split: Split): boolean {
  const { code, source, type, names, document } = split;
  if (
    !tokenize(document.text.slice(type.nameEnd, type.headerEnd))
      .texts.join(" ")
      .replace(/^<.*?> (?=extends|implements|$)/, "")
      .startsWith("extends")
  )
    return false;
  const overrides = names.filter(
    (name) =>
      name.kind === "declaration" &&
      name.member?.parent === type &&
      overriddenBy(name).some((each) => each.type !== "java.lang.Object"),
  );
  const reaching = new Set(split.moved);
  for (const member of reaching) {
    for (const each of type.children)
      if (split.usesIn(each.start, each.end).some((name) => name.member === member)) reaching.add(each);
  }
  const exposed = overrides.filter(({ member }) => reaching.has(member!));
  if (exposed.length === 0) return false;
  const above = code.withSupertypes(source).slice(1);
  const methods = new Set(
    above.flatMap(({ declaration }) =>
      declaration.children.filter((each) => isVirtual(each) || each.kind === "method").map(({ name }) => name),
    ),
  );
  const callsMethods = above.some(({ document: { text }, declaration }) =>
    declaration.children
      .filter(
        ({ kind, modifiers }) =>
          ["constructor", "field", "initializer"].includes(kind) && !modifiers.includes("static"),
      )
      .some(({ headerEnd, end }) =>
        tokenize(text.slice(headerEnd, end)).texts.some(
          (word, at, all) =>
            (methods.has(word) && all[at + 1] === "(") || (word === "this" && ![".", "("].includes(all[at + 1]!)),
        ),
      ),
  );
  // What the constructor of a library's class calls is not known.
  const abstractFlag = 1024;
  const overridesLibrary = exposed.some((name) =>
    overriddenBy(name).some(
      ({ uri = "", type: owner, modifiers }) =>
        code.view.pathOf(uri) === undefined && owner !== "java.lang.Object" && (modifiers & abstractFlag) === 0,
    ),
  );
  return callsMethods || overridesLibrary;
}
