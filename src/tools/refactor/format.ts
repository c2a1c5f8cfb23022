import { format as formatFiles } from "../../java/refactor/operations/format.js";
import { defineTool } from "../kit/define.js";
import { change, changeShape, changing, fileScope } from "./change.js";

export const format = defineTool({
  name: "java_format",
  description:
    "Format with the project's Eclipse formatter profile, else in Eclipse's style with the file's own indentation.",
  effect: "change",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
  input: { ...fileScope, ...changing },
  output: changeShape,
  run: (args, draft) => change(draft, args, (rewrite) => formatFiles(rewrite, args.file)),
});
