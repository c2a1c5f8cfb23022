import { format as formatFiles } from "../../java/refactor/operations/format.js";
import { fileScope } from "./change.js";
import { defineChange } from "./define.js";

export const format = defineChange({
  name: "java_format",
  description:
    "Format with the project's Eclipse formatter profile, else in Eclipse's style with the file's own indentation. If the build has another formatter, names its command.",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
  input: { ...fileScope },
  step: (args) => (rewrite) => formatFiles(rewrite, args.file),
});
