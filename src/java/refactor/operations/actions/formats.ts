import type { Document } from "../../../../files/document.js";
import { parts, readCode, within, type Code } from "../../../flow/code.js";
import { stringType } from "../../../flow/types.js";
import { textOf } from "../../../symbols/source.js";
import type { Edit } from "../../engine/edits.js";
import type { Rewrite } from "../../engine/rewrite.js";

/**
 * Makes the format that JDT has put in place of a concatenation print the same. `%f` prints six decimals, and
 * `MessageFormat` groups the digits of a number. Returns false if there is nothing to repair.
 */
export async function formatPlainly(rewrite: Rewrite, old: Document): Promise<boolean> {
  await rewrite.stage();
  const isNew = (text: string): boolean => !old.text.includes(text);
  const types = await readCode(rewrite.draft, [old.path], isNew);
  const isNewFormat = (code: Code): boolean =>
    code.kind === "MethodInvocation" && code.referent?.name === "format" && isNew(textOf(code));
  const edits = types
    .flatMap((type) => within(type).filter(isNewFormat))
    .flatMap((call): Edit[] => {
      const [pattern, ...given] = parts(call, "arguments") as [Code, ...Code[]];
      const replace = ({ start, end }: Code, text: string): Edit => ({ start, end, text });
      if (call.referent!.type === stringType)
        return [
          replace(
            pattern,
            textOf(pattern).replace(/%./g, (each) => (each === "%f" ? "%s" : each)),
          ),
        ];
      const isFormatted = ({ type }: Code): boolean => ![stringType, "char", "boolean"].includes(type!);
      const isMessage = call.referent!.type === "java.text.MessageFormat";
      return isMessage ? given.filter(isFormatted).map((each) => replace(each, `String.valueOf(${textOf(each)})`)) : [];
    });
  rewrite.edit(old.path, edits);
  return edits.length > 0;
}
