import type { Tool } from "../kit/define.js";
import { changeSignature } from "./change-signature.js";
import { codeAction } from "./code-action.js";
import { format } from "./format.js";
import { move } from "./move.js";
import { organizeImports } from "./organize-imports.js";
import { rename } from "./rename.js";
import { rewrite } from "./rewrite.js";
import { safeDelete } from "./safe-delete.js";
import { upgrade } from "./upgrade.js";

export const refactorings: Tool[] = [
  rename,
  move,
  changeSignature,
  safeDelete,
  organizeImports,
  codeAction,
  format,
  rewrite,
  upgrade,
];
