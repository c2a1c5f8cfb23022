import type { Tool } from "../kit/define.js";
import { rename } from "./rename.js";
import { undo } from "./undo.js";

export const refactorings: Tool[] = [rename, undo];
