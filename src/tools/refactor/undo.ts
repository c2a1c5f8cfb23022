import { limits } from "../../base/limits.js";
import { count, some } from "../../base/words.js";
import { undoChange } from "../../java/refactor/engine/undo.js";
import { text } from "../kit/arguments.js";
import { defineTool } from "../kit/define.js";
import { changeShape, errorsData, errorsText } from "./change.js";
import { diffOf, diffPage } from "./diff.js";
import { evenIfUnrendered } from "./written.js";

export const undo = defineTool({
  name: "java_undo",
  description: "Revert an applied refactoring to the exact bytes, at once. Refuses to overwrite a later edit.",
  needs: "draft",
  input: { changeId: text.optional().describe("Default: the latest") },
  output: changeShape,
  run: async (args, draft) => {
    const { title, changeId, fileEdits, newErrors } = await undoChange(draft, args.changeId);
    const files = fileEdits.map(({ from, to }) => (to ?? from)!).sort();
    return evenIfUnrendered(
      { title, changeId, files },
      {
        data: () => {
          const { lines, edits } = diffOf(fileEdits);
          const { diff } = diffPage(lines, 0, limits.pageBytes);
          return { applied: true, files, totalEdits: edits, diff, newErrors: errorsData(draft, newErrors), changeId };
        },
        text: () => {
          const outcome = `${count(files.length, "file")} restored, ${count(newErrors.length, "new error")}`;
          return [
            `${title}: ${outcome}. This is change ${changeId}, and can be undone too.`,
            some(files, 20),
            ...errorsText(newErrors),
          ].join("\n");
        },
      },
    );
  },
});
