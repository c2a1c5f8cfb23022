import { format as formatFiles } from "../../java/refactor/operations/format.js";
import { fileScope } from "./change.js";
import { defineChange } from "./define.js";

export const format = defineChange({
  name: "java_format",
  description:
    "Format by the project's Eclipse profile, else in Eclipse's style. If the build has another formatter, names its command.",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
  input: { ...fileScope },
  step: (args) => (rewrite) => formatFiles(rewrite, args.file),
});
