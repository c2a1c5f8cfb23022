// Paths in the expression languages that templates, Spring and MyBatis use, such as `owner.pets[0]?.name`.
import type { TypeText } from "../../../jdtls/declaration-facts.js";
import { contentOf } from "../model/type-text.js";
import { blanked, type MentionKind, type Segment, type Subject, type Text } from "./subject.js";

export interface Scope {
  /** The type of a variable, which is given with its `#` or `@`. Null if it is one, but of an unknown type. */
  variable(name: string): TypeText | null | undefined;
  /** What a name that is no variable is a property of. */
  root?: TypeText | undefined;
}

const name = "[\\p{L}_][\\p{L}\\p{N}_]*";
const suffix = "(?:\\([^()]*\\))?(?:\\[[^[\\]]*\\])?";
const path = new RegExp(`(?<![\\p{L}\\p{N}_.#@])(?=([#@]?${name}${suffix}(?:\\??\\.${name}${suffix})*))`, "gu");
const step = new RegExp(`([#@]?${name})(\\([^()]*\\))?(\\[[^[\\]]*\\])?`, "gu");

/** Claims the property in every path of an expression, and gives the type of the first path. */
export function readExpression(subject: Subject, text: Text, scope: Scope, kind: MentionKind): TypeText | undefined {
  const code = blanked(text.text, /'[^']*'/g);
  const types = [...code.matchAll(path)].map(({ 1: written = "", index }) => {
    const segments = [...written.matchAll(step)].map((each): Segment => ({
      name: each[1]!,
      index: index + each.index,
      isCall: !!each[2],
      isIndexed: !!each[3],
    }));
    const head = segments[0]!;
    // Inside a selection such as `pets.?[name == 'a']`, a name is a property of the element.
    const isInSelection = /\.[?!^$]\[[^\]]*$/.test(code.slice(0, index));
    const variable = isInSelection && !/^[#@]/.test(head.name) ? undefined : scope.variable(head.name);
    const options = { entersCollections: false };
    if (variable === undefined && !/^[#@]/.test(head.name))
      return subject.follow(text, isInSelection ? undefined : scope.root, segments, kind, options);
    const sign = Number(/^[#@]/.test(head.name));
    if (subject.names.includes(head.name.slice(sign)))
      subject.claim(text, { name: head.name.slice(sign), index: head.index + sign }, kind, "other");
    const type = variable && head.isIndexed ? contentOf(variable) : (variable ?? undefined);
    return subject.follow(text, type, segments.slice(1), kind, options);
  });
  return types[0];
}
