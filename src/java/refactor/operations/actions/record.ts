import { groupBy } from "../../../../base/collections.js";
import { Failure } from "../../../../base/errors.js";
import { some } from "../../../../base/words.js";
import type { Span } from "../../../../files/document.js";
import { placeText } from "../../../symbols/identifiers.js";
import { targetOf } from "../../../symbols/locate.js";
import { erasedParameters, symbolOf } from "../../../symbols/naming.js";
import { isInComment, type Declared } from "../../../symbols/source.js";
import { lineage, type Declaration } from "../../../syntax/declaration.js";
import { findMentions, spellings } from "../../../uses/mentions.js";
import { useSpans } from "../../../uses/references.js";
import type { Rewrite } from "../../engine/rewrite.js";
import type { Proposal } from "../../steps/step.js";
import type { Action } from "./action.js";
import { restructuring } from "./members.js";
import { recordPartsOf, type RecordParts } from "./record-parts.js";
import { recordText } from "./record-text.js";

/** JDT's own conversion is not used, since it silently drops a constructor that copies or converts a parameter. */
export function recordConversion(type: Declared): Action[] {
  const { kind, name } = type.declaration;
  if (kind !== "class" || name === "") return [];
  return [{ name: "convert_to_record", group: restructuring, run: (rewrite) => convert(rewrite, type) }];
}

async function convert(rewrite: Rewrite, type: Declared): Promise<Proposal> {
  const { draft } = rewrite;
  const { document, declaration } = type;
  const parts = await recordPartsOf(draft, type);
  const targetFor = (member: Declaration): ReturnType<typeof targetOf> => targetOf({ document, declaration: member });
  const isWithin = (use: Span, { start, end }: Declaration): boolean =>
    use.document.path === document.path && start <= use.start && use.start < end;
  const uses: (Span & { text: string })[] = [];
  for (const { field, getter } of parts.components) {
    for (const use of await useSpans(draft, targetFor(field))) {
      if (use.writes && !isWithin(use, parts.canonical)) {
        const cause = `${field.name} is written at ${placeText(use)}, outside the constructor that takes all fields`;
        throw new Failure("refused", `${symbolOf(type)} cannot be a record: ${cause}.`);
      }
      if (!isWithin(use, lineage(declaration).at(-1)!) && !isInComment(use))
        uses.push({ ...use, text: `${field.name}()` });
    }
    const calls = getter && getter.name !== field.name ? await useSpans(draft, targetFor(getter)) : [];
    uses.push(...calls.map((call) => ({ ...call, text: field.name })));
  }
  const byFile = groupBy(uses, (use) => use.document.path);
  for (const [path, found] of byFile) {
    const edits = found.map(({ start, end, text }) => ({ start, end, text }));
    if (path !== document.path) rewrite.edit(path, edits);
  }
  const text = recordText(type, parts, byFile.get(document.path) ?? []);
  rewrite.edit(document.path, [{ start: 0, end: document.text.length, text }]);
  const renamed = parts.components.flatMap(({ field, getter }) => (getter && getter.name !== field.name ? getter : []));
  if (renamed.length > 0)
    draft.warn(
      "check_behaviour",
      `Gone: ${some(renamed.map(({ name }) => name))}. A framework that reads bean properties may miss them.`,
    );
  return {
    title: `Convert ${symbolOf(type)} to a record`,
    hazards: () => hazardsOf(type, parts),
    mentions: () =>
      findMentions(
        draft,
        renamed.flatMap((getter) => [...spellings(targetFor(getter)), getter.name]),
      ),
  };
}

function hazardsOf(type: Declared, { components }: RecordParts): string[] {
  const { children, supertypes } = type.declaration;
  const label = symbolOf(type);
  const declared = children.map((each) => each.parameters && `${each.name}(${erasedParameters(each).join()})`);
  const gained = ["equals(Object)", "hashCode()", "toString()"].filter(
    (method) => !declared.some((each) => each?.replace("java.lang.", "") === method),
  );
  const hazards =
    gained.length > 0 ? [`${label} will get a record's ${gained.join(", ")}, which go by its components.`] : [];
  const isSerializable = supertypes.some((name) => /(^|\.)(Serializable|Externalizable)$/.test(name));
  if (isSerializable)
    hazards.push(`${label} will be serialized as a record: through its constructor, and without hooks.`);
  for (const { field } of components) {
    if (field.modifiers.includes("transient")) hazards.push(`${field.name} will no longer be transient.`);
  }
  return hazards;
}
