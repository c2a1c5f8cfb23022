import { setVersion } from "../../java/refactor/operations/upgrade.js";
import { text } from "../kit/arguments.js";
import { defineChange } from "./define.js";

export const upgrade = defineChange({
  name: "java_upgrade",
  description: "Set a library's version, and list what that breaks.",
  needs: "buildDraft",
  input: { library: text, to: text },
  step:
    ({ library, to }) =>
    (edits) =>
      setVersion(edits, library, to),
});
