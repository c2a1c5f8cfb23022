import { messageOf } from "../../base/errors.js";
import { withWarningFields } from "../../base/warnings.js";
import type { Answer } from "../kit/define.js";

/** Once the files are written, the caller must learn so and get the id to undo them, whatever else fails. */
export function evenIfUnrendered<Data>(
  { title, changeId, files }: { title: string; changeId: string; files: string[] },
  answer: Answer<Data>,
): Answer<Data> {
  const caveat = (error: unknown): string => `The change is written, but could not be described: ${messageOf(error)}`;
  return {
    data: () => {
      try {
        return answer.data();
      } catch (error) {
        const data: object = { applied: true, files, totalEdits: files.length, diff: "", newErrors: [], changeId };
        return withWarningFields(data, [{ code: "partial_answer", message: caveat(error) }]) as Data;
      }
    },
    text: () => {
      try {
        return answer.text();
      } catch (error) {
        return `Warning: ${caveat(error)}\n${title}: applied as changeId ${changeId}.`;
      }
    },
  };
}
